"""The error index: every recorded failure, and where a page shows it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from asrun.page.evidence import Evidence
from asrun.record import Record
from series.article import Article
from series.contents import Contents

_SHOWN = re.compile(r'<div class="asrun-case" id="([^"]+)"| data-record="([^"]+)"')
_PANIC = re.compile(r"^.*thread '.*' panicked at .*:\n((?:(?!note: |stack back).+\n){1,4})", re.M)
_COMPILER = re.compile(r"^error(?:\[E\d+\])?: (?!aborting|could not compile).*", re.M)
# An error that a program caught and printed under a key, or that ended it.
_ERROR = re.compile(
    r"^[^:\n]*\b(?:raised|raises|error|Err|refused)\b[^:\n]*: (.+)"
    r"|^(?:[^:\n]+: )?((?:[\w.]*(?:Error|Exception): |Err\().+)"
    r"|^[^:\n]+: (.*\b(?:invalid|mismatch|unsupported|not supported|cannot)\b.*)",
    re.M,
)


@dataclass
class Failure:
    outcome: str
    message: str
    places: dict[str, tuple[Article, str]] = field(default_factory=dict)  # by page, with an anchor


def shown(content: str) -> dict[str, str]:
    """The records that a rendered page shows, each with its block's id."""
    found: dict[str, str] = {}
    block = ""
    for id, record in _SHOWN.findall(content):
        block = id or block
        if record:
            found.setdefault(record, block)
    return found


def failures(
    evidence: Evidence, contents: Contents, blocks: Mapping[str, dict[str, str]]
) -> list[Failure]:
    """`blocks` holds what `shown` found, by page. The manual's examples are no explanations."""
    series = [a for name, a in contents.articles.items() if not name.startswith("manual/")]
    found: dict[tuple[str, str], Failure] = {}
    for cell in evidence.site.cells:
        if cell.quote or not (record := evidence.status(cell).record):
            continue
        places = [(a, id) for a in series if (id := blocks.get(a.name, {}).get(cell.file))]
        if not places and record.outcome != "ok" and (page := contents.about(cell.experiment)):
            places = [(page, "")]
        for key in _messages(record) if places else ():
            failure = found.setdefault(key, Failure(*key))
            for article, id in places:
                if not failure.places.get(article.name, (article, ""))[1]:
                    failure.places[article.name] = (article, id)
    return sorted(found.values(), key=lambda failure: failure.message.lower())


def _messages(record: Record) -> Iterator[tuple[str, str]]:
    if record.outcome == "compile-error":
        found = [("compile-error", line) for line in _COMPILER.findall(record.output)]
    else:
        found = [("panic", text) for text in _PANIC.findall(record.output)]
        rest = _PANIC.sub("", record.output)
        found += [("error", "".join(groups)) for groups in _ERROR.findall(rest)]
    if not found and record.outcome != "ok":
        found = [(record.outcome, record.output.strip().rpartition("\n")[2] or str(record.exit))]
    return ((outcome, " ".join(message.split())) for outcome, message in found)
