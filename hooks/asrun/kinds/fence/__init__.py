"""Fences: Python, a shell or Rust, as they stand on a page."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from asrun.kinds.fence.kind import FenceKind
from asrun.kinds.python.pins import Pins
from asrun.kinds.rust.crate import pinned_toolchain
from asrun.model import Cell, Input

if TYPE_CHECKING:  # `status` runs nothing, and should start quickly
    from asrun.kinds.artifact import Builder, Run, Workshop
    from asrun.kinds.parcel import Packer, Receipt


class PythonFence(FenceKind):
    def declared(self, cell: Cell) -> dict[Input, str]:
        return super().declared(cell) | {Input("pin", "python"): self.site.part(Pins).now("python")}

    def build(self, batch: list[Cell], workshop: Workshop) -> Builder:
        from asrun.kinds.fence import python

        return partial(python.artifact, self, workshop)

    def pack(self, batch: list[Cell], workshop: Workshop) -> Packer:
        from asrun.kinds.fence import python

        return partial(python.parcel, self, workshop)

    def conclude(self, cell: Cell, receipt: Receipt) -> Run:
        from asrun.kinds.python.parcel import conclude

        return conclude(self, cell, receipt)


class ShellFence(FenceKind):
    def build(self, batch: list[Cell], workshop: Workshop) -> Builder:
        from asrun.kinds.fence import shell

        return partial(shell.artifact, self.site)

    def pack(self, batch: list[Cell], workshop: Workshop) -> Packer:
        from asrun.kinds.fence import shell

        return partial(shell.parcel, self.site)

    def conclude(self, cell: Cell, receipt: Receipt) -> Run:
        from asrun.kinds.fence import shell

        return shell.conclude(receipt.exited)


class RustFence(FenceKind):
    compiles = True

    def declared(self, cell: Cell) -> dict[Input, str]:
        inputs = super().declared(cell)
        if (pinned := pinned_toolchain(self.site.root, self.site.top)) and pinned[1]:
            inputs[Input("toolchain", self.site.relative(pinned[0]))] = pinned[1]
        return inputs

    def batch(self, cell: Cell) -> tuple[str, ...]:
        return (cell.file,)

    def build(self, batch: list[Cell], workshop: Workshop) -> Builder:
        from asrun.kinds.fence import rust

        return partial(rust.artifact, self.site, workshop)

    def pack(self, batch: list[Cell], workshop: Workshop) -> Packer:
        from asrun.kinds.rust.parcel import parcel

        builder = self.build(batch, workshop)
        return lambda cell: parcel(self.site, cell, builder(cell), workshop)

    def conclude(self, cell: Cell, receipt: Receipt) -> Run:
        from asrun.kinds.rust.parcel import conclude

        return conclude(cell, receipt)
