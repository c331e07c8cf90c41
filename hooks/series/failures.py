"""The error index: every recorded failure, and where a page shows it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from asrun import api
from asrun.api import (
    Cell,
    Evidence,
    Record,
)
from series.article import Article
from series.contents import Contents
from series.messages import gist, messages


@dataclass
class Failure:
    outcome: str
    message: str
    record: Record
    cells: list[Cell] = field(default_factory=list)  # all that print it
    shown: bool = False  # in a block of its own, and not only in a table
    places: dict[str, tuple[Article, str]] = field(default_factory=dict)  # by page, with an anchor


def failures(
    evidence: Evidence, contents: Contents, pages: Mapping[str, api.Page]
) -> list[Failure]:
    """The manual's examples explain no failure, so only dated articles count."""
    articles = [a for a in contents.articles.values() if a.meta.date and a.name in pages]
    found: dict[tuple[str, str], Failure] = {}
    for cell in evidence.site.of_programs():
        if not (record := evidence.status(cell).record):
            continue
        blocks = [(a, id) for a in articles if (id := pages[a.name].blocks.get(cell.file))]
        about = [page] if (page := contents.about(cell.experiment)) and page.meta.date else []
        for outcome, message, key in messages(record.output, record.outcome):
            rows = [(a, pages[a.name].rows.get(key, "")) for a in about]
            failure = found.setdefault((outcome, gist(message)), Failure(outcome, message, record))
            failure.cells.append(cell)
            for article, id in blocks or rows:
                if not failure.places.get(article.name, (article, ""))[1]:
                    failure.places[article.name] = (article, id)
                failure.shown |= bool(blocks)
    placed = (failure for failure in found.values() if failure.places)
    return sorted(placed, key=lambda failure: failure.message.lower().lstrip("= "))
