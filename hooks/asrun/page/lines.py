"""Lines as a page chooses them: by number, as in `hl_lines="1 3-4"`, or by what they hold."""

import re
from collections.abc import Sequence

from asrun.base.errors import AsrunError

Lines = str | int | list[int]
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")


def marked_lines(given: Lines, text: str) -> tuple[int, ...]:
    count = text.count("\n") + 1
    words = (
        given.split() if isinstance(given, str) else given if isinstance(given, list) else [given]
    )
    numbers: set[int] = set()
    for word in map(str, words):
        found = _RANGE.fullmatch(word)
        if not found or (first := int(found[1])) > (last := int(found[2] or first)):
            raise AsrunError(f'hl_lines must be lines, such as "1 3-4", but holds {word!r}.')
        if first < 1 or last > count:
            raise AsrunError(f"hl_lines names {word}, but the code shown has lines 1 to {count}.")
        numbers.update(range(first, last + 1))
    return tuple(sorted(numbers))


def between(lines: Sequence[str], start: str | None, end: str | None, of: str | None) -> range:
    """From the first line that holds `start` to the next that holds `end`. A text that is missing
    is an error that names `of`; without that, it cuts nothing."""

    def holding(key: str, text: str, order: Sequence[int], otherwise: int) -> int:
        found = next((n for n in order if text in f"\n{lines[n]}\n"), None)
        if found is None and of:
            shown = "\n".join(f"    {line}" for line in lines[:12]).rstrip()
            below = " from start= on" if key == "end" and start else ""
            raise AsrunError(f"{key}={text!r} is on no line of {of}{below}:\n{shown}")
        return otherwise if found is None else found

    first, last, every = 0, len(lines) - 1, range(len(lines))
    if start:
        first = holding("start", start, every, first)
    if end:
        later = [*every[first + 1 :], *every[first : first + 1]] if start else every
        last = holding("end", end, later, last)
    return range(first, last + 1)
