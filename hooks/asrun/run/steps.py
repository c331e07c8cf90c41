"""From the marks in what a script printed to the steps of its record."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate

from asrun.base.marks import MARK
from asrun.model.alignment import Alignment
from asrun.model.steps import Position, Span, Steps


def steps_of(marked: str, output: str) -> Steps:
    """`output` is the same text without its marks, and normalized."""
    pieces = MARK.split(marked)
    texts = pieces[::3]
    locate = _locator("".join(texts), output)
    spans: dict[str, list[Span]] = {}
    opened: dict[str, Position] = {}
    lost = set()
    marks = [*zip(pieces[1::3], pieces[2::3], accumulate(map(len, texts)), strict=False)]
    # A crash leaves steps open.
    marks += [("-", name, sum(map(len, texts))) for name in dict.fromkeys(pieces[2::3])]
    for sign, name, offset in marks:
        if sign == "=" or (sign == "-" and name not in opened):
            continue
        own = spans.setdefault(name, [])
        if sign == "?":
            lost.add(name)
        elif sign == "+":
            opened[name] = locate(offset)
        elif (start := opened.pop(name)) < (end := locate(offset)):
            own.append((own.pop()[0] if own and own[-1][1] >= start else start, end))
    return {name: None if name in lost else tuple(own) for name, own in spans.items()}


def _locator(printed: str, output: str) -> Callable[[int], Position]:
    """Where an offset in what was printed has come to lie."""
    old, new = (text.removesuffix("\n").split("\n") for text in (printed, output))
    starts = [0, *accumulate(len(line) + 1 for line in old)]
    line_of = (lambda line: line) if len(old) == len(new) else _mover(old, new)
    columns = cache(lambda line: _mover(old[line], new[line_of(line)]))

    def locate(offset: int) -> Position:
        line = bisect_right(starts, offset) - 1
        column, moved = offset - starts[line], line_of(line)
        if not output or moved >= len(new) or (offset and offset == len(printed)):
            return output.count("\n"), 0
        return moved, column and columns(line)(column)

    return locate


def _mover(old: Sequence[str], new: Sequence[str]) -> Callable[[int], int]:
    """From a place between two items of one sequence to that place in the other."""
    changes = Alignment(old, new).get_opcodes()
    starts = [change[1] for change in changes]

    def moved(at: int) -> int:
        if at >= len(old):
            return len(new)
        _, start, _, new_start, new_end = changes[bisect_right(starts, at) - 1]
        return min(new_start + at - start, new_end)

    return moved
