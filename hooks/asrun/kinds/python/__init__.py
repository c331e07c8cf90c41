"""Python scripts."""

from __future__ import annotations

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from asrun.base.files import digest
from asrun.kinds.kind import Kind, program_inputs, runner
from asrun.kinds.python.pins import Pins
from asrun.kinds.versions import VersionSet
from asrun.model import Cell, Input

if TYPE_CHECKING:  # `status` runs nothing, and should start quickly
    from asrun.kinds.artifact import Builder, Run, Workshop
    from asrun.kinds.parcel import Packer, Receipt


class Python(Kind):
    def source(self, cell: Cell) -> Path:
        return self.site.existing(cell, "script")

    def declared(self, cell: Cell) -> dict[Input, str]:
        python = {Input("pin", "python"): self.site.part(Pins).now("python")}
        if versions := VersionSet.of(self.site, cell):  # its environment is its lock, all of it
            lock = {Input("lock", self.site.relative(self.lock(cell))): digest(self.lock(cell))}
            python = lock if "python" in versions.packages else lock | python
        return program_inputs(self.site, cell, self.source(cell)) | python

    def lock(self, cell: Cell) -> Path:
        """The file that locks the cell's version set."""
        return VersionSet(self.site, cell.version).folder / "requirements.txt"

    def lock_text(self, versions: VersionSet, wanted: dict[str, str]) -> str:
        from asrun.kinds.python.script import Script
        from asrun.kinds.python.versions import lock_text

        cells = [cell for cell in versions.cells if cell.kind == "script"]
        modules = set()
        for path, extra in {(self.source(c), c.env.get("PYTHONPATH", "")) for c in cells}:
            search = [path.resolve().parent, *(path.parent / n for n in extra.split(os.pathsep))]
            modules |= Script.read(path, search).imports
        return lock_text(versions, self.lock(cells[0]), wanted, modules)

    def pack(self, batch: list[Cell], workshop: Workshop) -> Packer:
        from asrun.kinds.python.parcel import parcel

        return partial(parcel, self)

    def conclude(self, cell: Cell, receipt: Receipt) -> Run:
        from asrun.kinds.python.parcel import conclude

        return conclude(self, cell, receipt)

    def batch(self, cell: Cell) -> tuple[str, ...]:
        return (self.site.relative(self.source(cell)),)

    def build(self, batch: list[Cell], workshop: Workshop) -> Builder:
        from asrun.kinds.python.interpreter import prepare

        if not (versions := VersionSet.of(self.site, batch[0])):
            return partial(prepare, self, workshop)
        from asrun.kinds.python.environment import Environment

        own = Environment(versions, self.lock(batch[0]), workshop)
        return partial(prepare, self, workshop, own=own)

    def command(self, cell: Cell) -> tuple[Path, list[str]]:
        folder, script = self.source(cell).parent, self.source(cell).name
        words = [*runner(self.site, cell, folder), "python", script, *cell.args]
        if not (versions := VersionSet.of(self.site, cell)):
            return folder, words
        pinned = self.site.part(Pins).get("python")
        python = versions.packages.get("python", pinned and pinned.version)
        lock = Path(os.path.relpath(self.lock(cell), folder)).as_posix()
        uv = ["uv", "run", "-q", "--no-project", "--isolated", "--with-requirements", lock]
        return folder, [*uv, *(["--python", python] if python else []), *words]
