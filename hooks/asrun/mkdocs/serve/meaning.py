"""What a batch of changed files means."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from mkdocs.utils import is_markdown_file

from asrun.mkdocs.serve.census import Census
from asrun.mkdocs.serve.watch import Changes
from asrun.model.fences.cell import EXPERIMENT
from asrun.model.fences.pages import fences_in


@dataclass
class Meaning:
    counts: set[str] = field(default_factory=set)  # the numbers of a `Moment` that go up
    sources: set[Path] = field(default_factory=set)  # what may change which cells run
    causes: set[Path] = field(default_factory=set)  # what may cure a failure
    suspects: set[str] = field(default_factory=set)  # the cells and experiments to look at first


def meaning_of(changes: Changes, census: Census, watched: Collection[Path]) -> Meaning:
    site, meaning = census.site, Meaning()
    root = site.root.resolve()
    for path, came_or_went in changes.items():
        in_docs = path.is_relative_to(site.docs)
        is_page = in_docs and is_markdown_file(path.name)
        suspects = set(census.readers.get(path, ()))
        if is_page and site.fences and (path in site.fences.pages or fences_in(path)):
            suspects.add(EXPERIMENT)
        if path.parent == site.dir and path.suffix == ".toml":
            suspects.add(path.stem)
        meaning.suspects |= suspects
        folders = census.folders if came_or_went else {site.dir}
        if is_evidence := bool(suspects) or not folders.isdisjoint(path.parents):
            meaning.counts.add("evidence")
        if is_page:
            meaning.counts |= {"text", "layout"} if came_or_went else {"text"}
        elif in_docs or (not is_evidence and any(map(path.is_relative_to, {root, *watched}))):
            # A file beside the configuration may be a snippet, but no browser has loaded it.
            is_served = in_docs or any(map(path.is_relative_to, {*watched} - {root}))
            is_asset = is_served and not is_evidence and path.suffix not in (".md", ".yml", ".yaml")
            meaning.counts |= {"layout", "assets"} if is_asset else {"layout"}
        is_prose = is_page and not suspects and not came_or_went
        if not is_prose and not path.is_relative_to(site.records):
            meaning.sources.add(path)
            meaning.causes |= set() if is_page else {path}
    return meaning
