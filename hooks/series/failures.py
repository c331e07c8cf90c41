"""The error index: every recorded failure, and where a page shows it."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from html import unescape
from typing import NamedTuple

from asrun.api import (
    Cell,
    Evidence,
    Page,
    Record,
    group_by,
)
from series.article import Article
from series.contents import Contents
from series.messages import Message, gist, messages

_OUTPUT = re.compile(
    r'<div class="asrun-case" id="([^"]+)"|<figure [^>]*data-record="([^"]+)"(.*?)</figure>',
    re.DOTALL,
)
_ROW = re.compile(r'<tr id="([^"]+)"(.*?)</tr>', re.DOTALL)
_SECTION = re.compile(r'<h[1-6] id="([^"]+)"(.*?)(?=<h[1-6] id=|\Z)', re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")


def _text(html: str) -> str:
    return unescape(_TAG.sub("", html))


class Shown:
    """What a page prints where, since a block may show only a part of its record."""

    def __init__(self, html: str, page: Page) -> None:
        html = html.partition('<div class="asrun-evidence')[0]  # the marks' pop-ups come last
        self.blocks: dict[str, list[tuple[str, str]]] = defaultdict(list)  # id and text, by record
        id = ""
        for case, file, block in _OUTPUT.findall(html):
            id = case or id
            if file:
                self.blocks[file].append((id, _text(block)))
        self._ids = page.rows
        self._loaded = {row["id"] for row in page.listed}  # their results come when they open
        self._rows = {id: _text(row) for id, row in _ROW.findall(html)}
        self._sections = [(id, _text(section)) for id, section in _SECTION.findall(html)]

    def place(self, cell: Cell, message: Message) -> tuple[str, bool]:
        """An anchor, and whether the message is printed there: in a block, a row or a sentence."""
        blocks = self.blocks.get(cell.file, [])
        line = message.text.partition("\n")[0].strip()
        if id := next((id for id, text in blocks if line in text), ""):
            return id, True
        row = self._ids.get(message.operation, "")
        if row in self._loaded or line in self._rows.get(row, ""):
            return row, True
        # The first line of a compiler error or of a long panic is that of many others.
        alone = message.outcome != "compile-error" and "\n" not in message.text
        if alone and (id := next((id for id, text in self._sections if line in text), "")):
            return id, True
        return blocks[0][0] if blocks else row, False


class Sighting(NamedTuple):
    article: Article
    anchor: str
    printed: bool  # at that anchor
    report: str


@dataclass
class Failure:
    outcome: str
    message: str
    record: Record
    cells: list[Cell] = field(default_factory=list)  # all that print it
    shown: bool = False  # in a block of its own, and not only in a table
    sightings: list[Sighting] = field(default_factory=list)

    @property
    def places(self) -> list[Sighting]:
        """The best on each page."""
        pages = group_by(self.sightings, lambda seen: seen.article.name)
        return [max(page, key=lambda seen: (seen.printed, bool(seen.anchor))) for page in pages]


def failures(evidence: Evidence, contents: Contents, pages: Mapping[str, Shown]) -> list[Failure]:
    """`pages` are the articles that may explain one."""
    articles = [a for a in contents.articles.values() if a.name in pages]
    found: dict[tuple[str, str], Failure] = {}
    for cell in evidence.site.of_programs():
        if not (record := evidence.status(cell).record):
            continue
        showing = [a for a in articles if cell.file in pages[a.name].blocks]
        about = contents.about(cell.experiment)
        for message in messages(record.output, record.outcome):
            new = Failure(message.outcome, message.text, record)
            failure = found.setdefault((message.outcome, gist(message.text)), new)
            failure.cells.append(cell)
            failure.shown |= bool(showing)
            for article in showing or [a for a in articles if a is about]:
                place = pages[article.name].place(cell, message)
                failure.sightings.append(Sighting(article, *place, message.report))
    placed = (failure for failure in found.values() if failure.sightings)
    return sorted(placed, key=lambda failure: failure.message.lower().lstrip("= "))
