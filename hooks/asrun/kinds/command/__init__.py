"""Any command. Its text lies in the manifest, and all else about it is observed."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from asrun.kinds.kind import Inline, Kind, program_inputs, runner
from asrun.model import Cell, Input

if TYPE_CHECKING:  # `status` runs nothing, and should start quickly
    from asrun.kinds.artifact import Builder, Run, Workshop
    from asrun.kinds.parcel import Packer, Receipt

_LANGUAGES = {"sh": "sh", "bash": "bash", "zsh": "zsh", "python": "python", "python3": "python"}


class Command(Kind):
    def source(self, cell: Cell) -> Path:
        return cell.manifest

    def inline(self, cell: Cell) -> Inline:
        """The script that it gives to an interpreter, or else the command as one types it."""
        match cell.settings.command:
            case (program, "-c", script) if program in _LANGUAGES:
                return Inline(script, _LANGUAGES[program])
        return Inline(shlex.join(cell.settings.command or ()), "sh")

    def declared(self, cell: Cell) -> dict[Input, str]:
        return program_inputs(self.site, cell, None, command=cell.settings.command)

    def batch(self, cell: Cell) -> tuple[str, ...]:
        return cell.experiment, cell.program

    def build(self, batch: list[Cell], workshop: Workshop) -> Builder:
        from asrun.kinds.command.start import artifact

        return lambda cell: artifact(cell, words_of(cell), cell.manifest.parent)

    def pack(self, batch: list[Cell], workshop: Workshop) -> Packer:
        from asrun.kinds.command.start import parcel

        return lambda cell: parcel(cell, words_of(cell), cell.manifest.parent)

    def conclude(self, cell: Cell, receipt: Receipt) -> Run:
        from asrun.kinds.command.ending import conclude

        return conclude(words_of(cell)[0], cell.manifest.parent, receipt.exited)

    def command(self, cell: Cell) -> tuple[Path, list[str]]:
        folder = cell.manifest.parent
        return folder, [*runner(self.site, cell, folder), *words_of(cell)]


def words_of(cell: Cell) -> list[str]:
    return [*(cell.settings.command or ()), *cell.args]
