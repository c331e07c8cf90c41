"""The comments `ANCHOR: name` and `ANCHOR_END: name`."""

import re
from collections.abc import Iterator

ANCHOR = re.compile(r"\s*(?:#|//+|/\*)\s*(ANCHOR|ANCHOR_END):\s*([\w.@-]+)")


def regions(source: bytes) -> Iterator[tuple[str, int, int]]:
    """Each name, with the lines of its two comments."""
    opened: dict[str, int] = {}
    for number, line in enumerate(source.splitlines() if b"ANCHOR" in source else (), 1):
        if not (found := ANCHOR.match(line.decode("utf-8-sig", "replace"))):
            continue
        if found[1] == "ANCHOR":
            opened.setdefault(found[2], number)
        elif found[2] in opened:
            yield found[2], opened.pop(found[2]), number
