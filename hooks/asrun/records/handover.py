"""Files that one fence writes and another reads.

Sessions run side by side, each only when it is stale, and maybe on different machines. So the
reader would show whatever an earlier run had left, and asrun refuses that.
"""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from asrun.base.errors import AsrunError
from asrun.base.files import MISSING
from asrun.base.observation import WRITES, Touch
from asrun.model import Input, Record, Site
from asrun.model.fences.cell import FenceCell
from asrun.records.state import status_of

# A record lists these among its inputs, but they never make it stale.
WRITTEN, UNTRACKED = "written", "untracked"
_READ = ("file", "entry", UNTRACKED)


def traffic(site: Site, cell: FenceCell, touches: Iterable[Touch]) -> Iterator[Input]:
    """The files that it wrote, and those that it read although they can be no inputs.

    One that is not the repository's own counts if the code names it. Libraries' caches do not.
    """
    code, top = cell.listing.text, os.path.join(site.top, "")
    stories: dict[Path, list[str]] = {}
    for touch in touches:
        name = os.path.normpath(touch.path)
        if (name.startswith(top) or os.path.dirname(name) in code) and touch.found != "folder":
            stories.setdefault(Path(name), []).append(touch.action)
            if (touch.action, touch.found) == ("read", MISSING) and os.path.isfile(name):
                stories[Path(name)].append("create")  # as a database is, by opening it

    def is_named(path: Path) -> bool:
        names = path.name, path.name.removesuffix(".py")  # as in an import
        return any(re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", code) for name in names)

    paths = [p for p in stories if str(p).isprintable() and p.name == p.name.rstrip()]
    paths = [p for p in paths if not (p.is_dir() or site.repository.is_built(p))]
    own = set(site.repository.own(path for path in paths if path.is_relative_to(top)))
    for path in paths:
        name = site.relative(path) if path.is_relative_to(top) else str(path)
        actions = [action for action in stories[path] if action != "look"]
        wrote = not set(actions).isdisjoint(WRITES)
        if wrote and (is_named(path) or (path in own and path.exists())):
            yield Input(WRITTEN, name)
        before = actions[: actions.index("write")] if "write" in actions else actions
        if path not in own and is_named(path) and ("read" in before or not actions):
            yield Input(UNTRACKED, name)


def written(record: Record | None) -> set[str]:
    return {name for kind, name in record.inputs if kind == WRITTEN} if record else set()


class _Files(NamedTuple):
    cell: FenceCell
    written: set[str]
    read: set[str]

    @classmethod
    def of(cls, cell: FenceCell, record: Record) -> "_Files":
        return cls(cell, written(record), {name for kind, name in record.inputs if kind in _READ})


class Handovers:
    """Sets each new run against those before it, and against the current records."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._ran: dict[str, _Files] = {}

    def fault(self, cell: FenceCell, record: Record) -> str:
        own = self._ran[cell.file] = _Files.of(cell, record)
        others = self._recorded | self._ran if own.written or own.read else {}
        for other in (files for name, files in others.items() if name != cell.file):
            for writer, reader in ((other, own), (own, other)):
                if names := writer.written & reader.read:
                    return _refusal(writer.cell, reader.cell, min(names))
        return ""

    @cached_property
    def _recorded(self) -> dict[str, _Files]:
        found = {}
        for cell in self._site.fences.cells if self._site.fences else ():
            with suppress(AsrunError):  # its own run tells of that
                if (status := status_of(self._site, cell)).current and status.record:
                    found[cell.file] = _Files.of(cell, status.record)
        return found


def _refusal(writer: FenceCell, reader: FenceCell, name: str) -> str:
    repair = 'Give both fences the same session="...", on one page.'
    if writer.listing.runs_as != reader.listing.runs_as:
        repair = 'Write both in one language, and give them the same session="...", on one page.'
    return (
        f"{reader.naming(name)}: this fence reads {name}, which the fence at "
        f"{writer.naming(name)} writes. Only the fences of one session run in order.\n"
        f"{repair} Or commit the file, and let no fence write it."
    )
