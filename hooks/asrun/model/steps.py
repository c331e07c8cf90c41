"""Where in a record's output each step lies."""

import re
from itertools import accumulate

Position = tuple[int, int]  # the lines before it, and the characters before it on its line
Span = tuple[Position, Position]
Steps = dict[str, tuple[Span, ...] | None]  # the steps that ran; None for one that is lost
_POSITION = r"([0-9]{1,9})(?::([0-9]{1,9}))?"


def text_of(output: str, spans: tuple[Span, ...]) -> str:
    """As whole lines. An editor may have trimmed the output since."""
    lines = output.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]

    def offset(line: int, column: int) -> int:
        return starts[line] + min(column, len(lines[line])) if line < len(lines) else len(output)

    text = "".join(output[offset(*start) : offset(*end)] for start, end in spans)
    return text if text[-1:] in ("", "\n") else text + "\n"


def dump_steps(steps: Steps) -> str:
    """Such as `load=0-2 train=2-3,4-5:12 quiet= hot=?`, or `none`."""

    def span(ends: Span) -> str:
        return "-".join(f"{line}:{column}" if column else str(line) for line, column in ends)

    spelt = {name: "?" if at is None else ",".join(map(span, at)) for name, at in steps.items()}
    return " ".join(f"{name}={spans}" for name, spans in spelt.items()) or "none"


def load_steps(text: str) -> Steps:
    def span(text: str) -> Span:
        if not (found := re.fullmatch(f"{_POSITION}-{_POSITION}", text)):
            raise ValueError(f"its steps hold '{text[:60]}'")
        line, column, last_line, last_column = map(int, found.groups("0"))
        return (line, column), (last_line, last_column)

    words = [word.partition("=") for word in text.split() if text != "none"]
    return {
        name: None if spans == "?" else tuple(map(span, filter(None, spans.split(","))))
        for name, _, spans in words
    }
