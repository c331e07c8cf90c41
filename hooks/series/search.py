"""One search index for each language, where mkdocs-static-i18n writes one for all, and what
docs/assets/search.js knows besides the pages' text."""

import json
import re
import signal
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path

from asrun.api import read_text
from series.article import PATHS, Article
from series.contents import Contents
from series.failures import Failure, Sighting

_INDEX = "search/search_index.json"


def menu(contents: Contents) -> list[dict[str, str]]:
    """Every page as a result, with its name in the menu. Some have no text in the index."""
    return [
        {
            "name": article.short,
            "location": _location(article),
            "title": escape(article.title),
            "text": escape(article.description),
        }
        for article in contents.articles.values()
    ]


def known_errors(failures: Sequence[Failure], signals: Mapping[str, str]) -> list[object]:
    """`signals` has another word for some signals, by name."""
    known: dict[tuple[str, str, str], object] = {}
    printed = {_letters(f.message) for f in failures if any(seen.printed for seen in f.sightings)}
    sightings = [(failure, seen) for failure in failures for seen in failure.sightings]
    for failure, seen in sorted(sightings, key=lambda pair: _precedence(pair[1])):
        if not seen.printed and _letters(failure.message) in printed:
            continue  # another place has it to show
        page = _location(seen.article)
        for message in _wordings(failure, signals):
            entry = {
                "message": message,
                "report": " ".join(seen.report.split()),
                "location": f"{page}#{seen.anchor}" if seen.anchor else page,
                "boost": _boost(seen),
            }
            # Once for each page, whatever the sizes and versions.
            known.setdefault((page, _letters(message), _letters(seen.report)), entry)
    return list(known.values())


def split_index(site: Path, default: str, extras: Mapping[str, Mapping[str, object]]) -> None:
    """`extras` are by language. All but the default have folders of their own, and an index's
    locations are relative to its folder."""
    index = json.loads(read_text(site / _INDEX))
    entries: dict[str, list[object]] = {language: [] for language in extras}
    for entry in index["docs"]:
        if "manual/" in entry["location"]:  # its examples repeat the pages that readers want
            entry["boost"] = 0.5
        folder, _, rest = entry["location"].partition("/")
        if folder in entries:
            entries[folder].append(entry | {"location": rest})
        else:
            entries[default].append(entry)
    for language, docs in entries.items():
        path = site / ("" if language == default else language) / _INDEX
        path.parent.mkdir(parents=True, exist_ok=True)
        # The theme passes only `config` and `docs` on to the worker.
        own = {"config": index["config"] | extras[language], "docs": docs}
        path.write_text(json.dumps(own, ensure_ascii=False), "utf-8")


def _location(article: Article) -> str:
    return f"{article.name}/".removesuffix("index/")


def _letters(text: str) -> str:
    """And the digits of a name or a code, as in `conv2d` and `E0308`."""
    return " ".join(re.findall(r"\b[^\W\d]\w*", text))


def _boost(seen: Sighting) -> float:
    """Of equal errors, the one that an article explains comes first, then the table's."""
    return 0.9 if not seen.printed else 0.95 if seen.article.name == "ops" else 1


def _precedence(seen: Sighting) -> tuple[float, int, str]:
    """A tie goes to the earlier reading path, which has the more common cause."""
    path = min(map(list(PATHS).index, seen.article.meta.paths), default=len(PATHS))
    return -_boost(seen), path, seen.article.name


def _wordings(failure: Failure, signals: Mapping[str, str]) -> list[str]:
    """A signal prints nothing. The reader has its name from cargo, or its wording from a shell."""
    if failure.record.exit >= 0:
        return [failure.message]
    number = signal.Signals(-failure.record.exit)
    shell = (signal.strsignal(number) or "").partition(":")[0]  # macOS adds the number
    own = failure.message if failure.outcome == "panic" else ""  # otherwise just its last words
    return list(filter(None, [own, number.name, shell, signals.get(number.name)]))
