"""A cheap picture of the files behind a site's experiments, to tell when one is saved.

MkDocs is not asked to watch them: it would poll `target/`, and rebuild for each record.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import signature
from asrun.kinds import kind_of
from asrun.kinds.python.pins import Pins
from asrun.model import Cell
from asrun.model.fences.pages import pages_with_fences
from asrun.page.evidence import Evidence
from asrun.records.handover import UNTRACKED, WRITTEN

_SOURCES = (".py", ".rs", ".toml", ".lock")
_NEVER = {"target", "node_modules", "__pycache__", "site-packages"}
_UNWATCHED = ("pin", WRITTEN, UNTRACKED)
Picture = dict[str, object]


@dataclass(frozen=True)
class Watch:
    experiments: Path
    records: Path
    folders: frozenset[Path] = frozenset()
    inputs: frozenset[str] = frozenset()
    docs: Path | None = None  # where its fences run

    def widened(self, evidence: Evidence, cells: Iterable[Cell] | None = None) -> "Watch":
        """Never narrowed: a broken manifest names nothing, and its repair must be seen."""
        site, folders, inputs = evidence.site, set(self.folders), set(self.inputs)
        docs = self.docs
        with suppress(AsrunError):
            docs = site.docs if site.runs_fences else docs
            inputs.update(map(str, site.part(Pins).files))
            for cell in site.cells if cells is None else cells:
                with suppress(AsrunError):
                    folders.update(kind_of(site, cell).folders(cell))
                    names = [
                        name for kind, name in evidence.inputs_now(cell) if kind not in _UNWATCHED
                    ]
                    inputs.update(os.path.join(site.root, name) for name in names)
        return Watch(self.experiments, self.records, frozenset(folders), frozenset(inputs), docs)

    def sources(self) -> Picture:
        # For other files only the name counts, since a program may write them at each run.
        names = self._walk([self.experiments])
        picture: Picture = {
            name: signature(name) if name.endswith(_SOURCES) else None for name in names
        }
        beside = [name for name in self._walk(self.folders) if name.endswith(_SOURCES[1:])]
        # Of a page only its fences count, so that other edits cost nothing here.
        picture |= (
            {f"fences of {path}": own for path, own in pages_with_fences(self.docs)}
            if self.docs
            else {}
        )
        return picture | {name: signature(name) for name in (*beside, *self.inputs)}

    def recorded(self) -> Picture:
        return {name: signature(name) for name in self._walk([self.records])}

    def _walk(self, folders: Iterable[Path]) -> Iterator[str]:
        records = str(self.records)
        for top in folders:
            for folder, inner, names in os.walk(top):
                inner[:] = [
                    name
                    for name in inner
                    if name[0] != "."
                    and name not in _NEVER
                    and os.path.join(folder, name) != records
                ]
                yield from (os.path.join(folder, name) for name in names if name[0] != ".")
