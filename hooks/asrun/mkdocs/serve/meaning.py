"""What a batch of changed files means."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from mkdocs.utils import is_markdown_file

from asrun.mkdocs.serve.survey import Survey
from asrun.mkdocs.serve.watch import Changes
from asrun.model.fences.pages import fences_in


@dataclass
class Meaning:
    counts: set[str] = field(default_factory=set)  # the numbers of a `Moment` that go up
    sources: set[Path] = field(default_factory=set)  # what may change which cells run
    causes: set[Path] = field(default_factory=set)  # what may cure a failure
    cells: set[str] | None = field(default_factory=set)  # whose inputs those are; None if unknown


def meaning_of(changes: Changes, survey: Survey, watched: Collection[Path]) -> Meaning:
    site, meaning = survey.site, Meaning()
    for path, came_or_went in changes.items():
        in_docs = path.is_relative_to(site.docs)
        is_page = in_docs and is_markdown_file(path.name)
        fenced = is_page and bool(site.fences and (path in site.fences.pages or fences_in(path)))
        is_evidence = fenced or path in survey.readers or path.is_relative_to(site.dir)
        if is_evidence:
            meaning.counts.add("evidence")
        if is_page:
            meaning.counts |= {"text", "layout"} if came_or_went else {"text"}
        elif not is_evidence and (in_docs or any(map(path.is_relative_to, watched))):
            is_asset = path.suffix not in (".md", ".yml", ".yaml")
            meaning.counts |= {"layout", "assets"} if is_asset else {"layout"}
        if (is_page and not is_evidence and not came_or_went) or path.is_relative_to(site.records):
            continue
        meaning.sources.add(path)
        if not is_page:
            meaning.causes.add(path)
        if fenced or path not in survey.readers:
            meaning.cells = None
        elif meaning.cells is not None:
            meaning.cells |= survey.readers[path]
    return meaning
