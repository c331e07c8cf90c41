"""Excerpts of a program's dependencies."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, cast

import msgspec

from asrun.base.files import MISSING, digest, digest_of, normal
from asrun.kinds.kind import Kind
from asrun.kinds.python import Python
from asrun.kinds.python.pins import Pins
from asrun.kinds.quote.origin import is_on_crates_io, local_copy
from asrun.kinds.rust import Rust, package
from asrun.kinds.rust.crate import Crate
from asrun.kinds.rust.lock import identity
from asrun.kinds.versions import VersionSet
from asrun.model import Cell, Input, Quote

if TYPE_CHECKING:  # `status` runs nothing, and should start quickly
    from asrun.kinds.artifact import Builder, Run, Workshop
    from asrun.kinds.parcel import Packer, Receipt


class Quotes(Kind):
    def source(self, cell: Cell) -> Path:
        return self.site.part(Rust if cell.settings.crate else Python).source(cell)

    def declared(self, cell: Cell) -> dict[Input, str]:
        excerpt, relative = cast(Quote, cell).excerpt, self.site.relative
        found = {
            Input("settings", relative(cell.manifest)): digest_of(msgspec.to_builtins(excerpt))
        }
        if crate := self._crate(cell):
            locked = crate.lock.find(_package(cell))
            now = digest_of(identity(locked)) if locked else MISSING
            found[Input("lock", relative(crate.lock.path))] = now
        return found | (versions.inputs if (versions := VersionSet.of(self.site, cell)) else {})

    def implied(self, cell: Cell) -> dict[Input, str]:
        """The lock file has no checksum of a crate in a folder, and does not say which folder."""
        if not (crate := self._crate(cell)):
            return {}
        relative, origin = self.site.relative, Input("origin", self.site.relative(crate.path))
        if not (local := local_copy(crate, _package(cell))):
            return {origin: digest_of(None)}
        path = normal(local.folder / cast(Quote, cell).excerpt.file.partition("/")[2])
        licence = package.variables(local)["CARGO_PKG_LICENSE"]
        return {
            origin: digest_of(relative(local.folder)),
            Input("licence", relative(local.path)): digest_of(licence),
            Input("file", relative(path)): digest(path),
        }

    def batch(self, cell: Cell) -> tuple[str, ...]:
        return (cell.settings.crate or "",)

    def build(self, batch: list[Cell], workshop: Workshop) -> Builder:
        from asrun.kinds.quote.dependency import CrateSources, quote_python
        from asrun.kinds.rust.cargo import Cargo

        if not batch[0].settings.crate:
            return lambda cell: quote_python(cast(Quote, cell).excerpt, self.site.part(Pins))

        def build(crate: Crate, _: list[Path]) -> Builder:
            sources = CrateSources(Cargo(crate, workshop, self.site.config.limits.build_timeout))
            return lambda cell: sources.quote(cast(Quote, cell).excerpt)

        return self.site.part(Rust).building(batch[0], build)

    def pack(self, batch: list[Cell], workshop: Workshop) -> Packer:
        return cast("Packer", self.build(batch, workshop))  # a quote needs no process

    def conclude(self, cell: Cell, receipt: Receipt) -> Run:
        return receipt.built

    def command(self, cell: Cell) -> tuple[Path, list[str]]:
        return self.site.root, ["asrun", "check", cell.address]

    def is_published(self, quote: Cell) -> bool:
        """Whether docs.rs shows its source."""
        crate = self._crate(quote)
        return bool(crate and is_on_crates_io(crate, _package(quote)))

    def _crate(self, cell: Cell) -> Crate | None:
        return self.site.part(Rust).crate(cell) if cell.settings.crate else None


def _package(quote: Cell) -> str:
    return cast(Quote, quote).excerpt.file.partition("/")[0]
