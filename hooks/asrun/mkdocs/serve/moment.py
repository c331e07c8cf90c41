"""What a page is rendered for, and what a whole build leaves behind."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path

from asrun.base.files import now

Folders = tuple[Path, str, str, bool]  # what opens a `Site`
EVERY_PAGE = ""


@dataclass(frozen=True)
class Moment:
    """While it stays the same, so does every page. The numbers count changes."""

    text: int = 0  # of a page
    evidence: int = 0  # manifests, inputs and records
    layout: int = 0  # what only a whole build can show: settings, assets, the list of pages
    assets: int = 0  # what a browser has to load again
    running: frozenset[str] = frozenset()
    failures: Mapping[str, str] = field(default_factory=dict)  # by record file, as `running` is


@dataclass(eq=False)
class Edition:
    """One whole build. The plugin fills it in while MkDocs works."""

    moment: Moment
    folder: Path
    began: float = field(default_factory=now)
    folders: Folders | None = None
    hooks: tuple[str, ...] = ()  # their files
    incremental: bool = False
    faults: dict[str, list[str]] = field(default_factory=dict)  # by HTML file, or EVERY_PAGE
    drafters: list[Connection] = field(default_factory=list)  # one for each language
    pages: dict[str, int] = field(default_factory=dict)  # each HTML file's drafter
    sources: dict[str, str] = field(default_factory=dict)  # of the files that are only copied
    failure: str = ""  # for the browser, with what MkDocs has logged
    cause: str = ""  # of the failure, for the log
