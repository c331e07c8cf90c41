"""The comment by which an author tells `asrun lint` that a typed fact is meant."""

import re
from collections.abc import Iterator

from asrun.page.scan import CODE_SPAN

MARK = r"(?:<!--\s*(?i:meant)[:：]\s*(.*?)\s*-->|%% *(?i:meant)[:：] *(.*))"
# Code comes first, since a mark inside it is an example of one.
_WITH_ITS_ROOM = re.compile(rf"{CODE_SPAN.pattern}|^[ \t>]*{MARK}[ \t]*\n| ?{MARK}", re.MULTILINE)


def marks_in(text: str) -> Iterator[tuple[int, str]]:
    """Each with its offset."""
    for found in _WITH_ITS_ROOM.finditer(text):
        if not found[1]:
            yield found.start(), found[found.lastindex or 0]


def without_marks(text: str) -> str:
    """Markdown takes a comment for text beside a callout's title, and for a block within a list."""
    if "meant" not in text.lower():
        return text
    return _WITH_ITS_ROOM.sub(lambda found: found[0] if found[1] else "", text)
