"""Marks around a page's own content, which tell it from the frame that the theme puts around it."""

from typing import NamedTuple

START, END = "<!--asrun-content-->", "<!--/asrun-content-->"


class Parts(NamedTuple):
    before: str
    content: str
    after: str


def marked(html: str) -> str:
    return f"{START}{html}{END}"


def split(html: str) -> Parts | None:
    """None if the template leaves the content out, or a plugin strips comments."""
    before, _, rest = html.partition(START)
    content, found, after = rest.partition(END)
    return Parts(before, content, after) if found else None
