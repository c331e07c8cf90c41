"""The error index: every recorded failure, and where a page shows it."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from asrun.page.evidence import Evidence
from asrun.record import Record
from series.article import Article
from series.contents import Contents
from series.messages import messages

_BLOCK = re.compile(r'<div class="asrun-case" id="([^"]+)"| data-record="([^"]+)"')
_ROW = re.compile(r'<tr id="([^"]+)"[^>]*><th scope="row"><a [^>]*>(.*?)</a>')


@dataclass(frozen=True)
class Anchors:
    """Where a rendered page shows its evidence."""

    blocks: dict[str, str]  # by record file
    rows: dict[str, str]  # of a parity table, by operation


@dataclass
class Failure:
    outcome: str
    message: str
    record: Record
    shown: bool = False  # in a block of its own, and not only in a table
    places: dict[str, tuple[Article, str]] = field(default_factory=dict)  # by page, with an anchor


def anchors(content: str) -> Anchors:
    blocks: dict[str, str] = {}
    block = ""
    for id, record in _BLOCK.findall(content):
        block = id or block
        if record:
            blocks.setdefault(record, block)
    rows = {html.unescape(name.replace("<wbr>", "")): id for id, name in _ROW.findall(content)}
    return Anchors(blocks, rows)


def failures(evidence: Evidence, contents: Contents, pages: Mapping[str, Anchors]) -> list[Failure]:
    """The manual's examples explain no failure, so only dated articles count."""
    articles = [a for a in contents.articles.values() if a.meta.date and a.name in pages]
    found: dict[tuple[str, str], Failure] = {}
    for cell in evidence.site.cells:
        if cell.quote or not (record := evidence.status(cell).record):
            continue
        blocks = [(a, id) for a in articles if (id := pages[a.name].blocks.get(cell.file))]
        about = [page] if (page := contents.about(cell.experiment)) and page.meta.date else []
        for outcome, message, key in messages(record.output, record.outcome):
            rows = [(a, pages[a.name].rows.get(key, "")) for a in about]
            for article, id in blocks or rows:
                failure = found.setdefault((outcome, message), Failure(outcome, message, record))
                if not failure.places.get(article.name, (article, ""))[1]:
                    failure.places[article.name] = (article, id)
                failure.shown |= bool(blocks)
    return sorted(found.values(), key=lambda failure: failure.message.lower().lstrip("= "))
