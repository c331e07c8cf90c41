"""Where the outputs of one case differ from each other."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

Span = tuple[int, int]
_WORD = re.compile(r"-?\w+(?:\.\w+)*|\s+|.")
_MOST = 500  # words of a line, or lines: aligning more takes quadratic time


def differing(text: str, others: Sequence[str]) -> dict[int, list[Span]]:
    """By line, the stretches of `text` that some other text lacks."""
    lines = text.split("\n")
    found: dict[int, list[Span]] = {}
    for other in others:
        theirs = other.split("\n")
        for start, end, their_start, their_end in _unequal(lines, theirs):
            instead = theirs[their_start:their_end]
            by_key = {_key(line): line for line in instead}
            for offset, line in enumerate(lines[start:end]):
                beside = instead[offset] if len(instead) == end - start else ""
                spans = _words(line, by_key.get(_key(line), beside))
                found.setdefault(start + offset, []).extend(spans)
    return {number: _joined(spans) for number, spans in found.items()}


def _key(line: str) -> str:
    return line.partition(": ")[0]


def _unequal(ours: list[str], theirs: list[str]) -> list[tuple[int, int, int, int]]:
    if max(len(ours), len(theirs)) > _MOST:
        return [(n, n + 1, n, n + 1) for n in range(len(ours)) if [ours[n]] != theirs[n : n + 1]]
    steps = SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes()
    return [step[1:] for step in steps if step[0] in ("replace", "delete")]


def _words(line: str, other: str) -> list[Span]:
    ours, theirs = _WORD.findall(line), _WORD.findall(other)
    if ours[:1] != theirs[:1]:  # another line altogether, whatever words they share
        return [(len(line) - len(line.lstrip()), len(line))]
    starts = [*(word.start() for word in _WORD.finditer(line)), len(line)]
    return [(starts[start], starts[end]) for start, end, _, _ in _unequal(ours, theirs)]


def _joined(spans: list[Span]) -> list[Span]:
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        elif start < end:
            joined.append((start, end))
    return joined
