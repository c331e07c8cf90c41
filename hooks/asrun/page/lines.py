"""Line numbers as a page writes them, such as `hl_lines="1 3-4"`."""

import re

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
