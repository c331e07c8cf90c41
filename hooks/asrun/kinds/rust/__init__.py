"""The binaries, examples, libraries and tests of Rust crates."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from asrun.base.errors import AsrunError
from asrun.base.files import normal
from asrun.kinds.kind import Kind, program_inputs, roots
from asrun.kinds.rust.command import cargo_command, selection
from asrun.kinds.rust.crate import Crate
from asrun.kinds.rust.inputs import cargo_inputs, implied_inputs, suite_inputs
from asrun.kinds.versions import VersionSet
from asrun.model import LOCKED, Cell, Input, Site

if TYPE_CHECKING:  # `status` runs nothing, and should start quickly
    from asrun.kinds.artifact import Builder, Run, Workshop
    from asrun.kinds.parcel import Packer, Receipt


class Rust(Kind):
    compiles = True

    def __init__(self, site: Site) -> None:
        self.site = site
        self._crate_at, self._inputs = cache(Crate), cache(partial(cargo_inputs, site))
        self._implied = cache(partial(implied_inputs, site))

    @property
    def cells(self) -> list[Cell]:
        return [cell for cell in self.site.cells if cell.settings.crate]

    def crate(self, cell: Cell) -> Crate:
        """With the lock of the cell's version set."""
        own = self.own_crate(cell)
        return own if cell.version == LOCKED else self._crate_at(own.path, own.top, self.lock(cell))

    def own_crate(self, cell: Cell) -> Crate:
        return self._crate_at(self.site.existing(cell, "crate", "Cargo.toml"), self.site.top)

    def lock(self, cell: Cell) -> Path:
        """The file that locks the cell's version set."""
        workspace = self.site.relative(self.own_crate(cell).workspace[0]).replace("..", "_")
        return VersionSet(self.site, cell.version).folder / workspace / "Cargo.lock"

    def lock_text(self, versions: VersionSet, cell: Cell) -> str:
        from asrun.kinds.rust.versions import lock_text

        return lock_text(versions, self.own_crate(cell), self.lock(cell))

    def building(self, cell: Cell, build: Callable[[Crate, list[Path]], Builder]) -> Builder:
        """`build` gets the crate as cargo is to see it, and the folders of its sources."""
        crate, folders = self.crate(cell), list(roots(self, cell))
        if not (versions := VersionSet.of(self.site, cell)):
            return build(crate, folders)
        from asrun.kinds.rust.versions import in_own_words, mirror_of

        mirror = mirror_of(versions, crate)
        guard = partial(in_own_words, versions, crate, mirror)
        with guard():
            seen = Crate(mirror.at(crate.path), mirror.at(crate.top))
            builder = build(seen, [*folders, *map(mirror.at, folders)])
        return guard()(lambda cell: mirror.reflected(builder(cell)))

    def source(self, cell: Cell) -> Path:
        return self.crate(cell).target(cell).path

    def declared(self, cell: Cell) -> dict[Input, str]:
        crate = self.crate(cell)
        target = crate.target(cell)
        how = {"features": crate.features(cell), **cell.hardware.compilation}
        how |= {key: getattr(cell.settings, key) for key in ("lib", "warnings")}
        how["test"] = cell.settings.test and ["test", *selection(crate, cell)]
        own = program_inputs(self.site, cell, target.path, **how)
        own |= suite_inputs(self.site, crate) if cell.settings.test else {}
        return own | self._inputs(crate, target, cell.axes["build"])

    def implied(self, cell: Cell) -> dict[Input, str]:
        return self._implied(self.crate(cell))

    def batch(self, cell: Cell) -> tuple[str, ...]:
        """The libraries come first, since compiling them is what takes the time."""
        crate = self.crate(cell)
        libraries, features = " ".join(sorted(crate.dependencies)), " ".join(crate.features(cell))
        folder = self.site.relative(crate.folder)
        # An example brings the dev-dependencies, whose features would reach a binary beside it.
        kind = "example" if cell.settings.example else "lib" if cell.settings.lib else "bin"
        if cell.settings.test:
            kind = " ".join(["test", *selection(crate, cell)])
        return libraries, cell.axes["build"], features, folder, kind, *cell.pass_env

    def build(self, batch: list[Cell], workshop: Workshop) -> Builder:
        return self.building(batch[0], partial(self._build, batch, workshop))

    def _build(
        self,
        batch: list[Cell],
        workshop: Workshop,
        crate: Crate,
        folders: list[Path],
        packed: bool = False,
    ) -> Builder:
        from asrun.kinds.rust.binaries import binaries
        from asrun.kinds.rust.build import Build
        from asrun.kinds.rust.cargo import Cargo
        from asrun.kinds.rust.suite import Suite
        from asrun.kinds.rust.tools import require_device_tools

        first = batch[0]
        require_device_tools(crate, first)
        seconds = self.site.config.limits.build_timeout
        cargo = Cargo(crate, workshop, seconds, first.pass_env, first.hardware)
        patterns = {pattern for cell in batch for pattern in cell.settings.inputs}
        listed = [path for pattern in sorted(patterns) for path in self.site.matching(pattern)]
        what = first.axes["build"], crate.features(first)
        usual = "test" if first.settings.test else "dev"
        build = Build(cargo, *what, folders, listed, self.site.config.observe, usual)
        if first.settings.test:
            return partial(Suite(self.site, build, first).artifact, packed=packed)
        built = binaries(build, list(dict.fromkeys(map(crate.target, batch))))
        return lambda cell: built[crate.target(cell)].artifact(cell)

    def command(self, cell: Cell) -> tuple[Path, list[str]]:
        folder, words = self.crate(cell).folder, cargo_command(self.site, self.crate(cell), cell)
        if cell.version == LOCKED:
            return folder, words
        at = words.index("cargo")  # only asrun can show it the manifests of a version set
        words[at : at + 1] = ["asrun", "cargo", cell.version, self.site.relative(folder)]
        return self.site.root, words

    def pack(self, batch: list[Cell], workshop: Workshop) -> Packer:
        from asrun.kinds.rust.parcel import parcel

        builder = self.building(batch[0], partial(self._build, batch, workshop, packed=True))
        return lambda cell: parcel(self.site, cell, builder(cell), workshop)

    def conclude(self, cell: Cell, receipt: Receipt) -> Run:
        from asrun.kinds.rust.parcel import conclude

        return conclude(cell, receipt)

    def locked(self, cell: Cell) -> dict[str, str]:
        return {found["name"]: found["version"] for found in self.crate(cell).lock.closure[::-1]}

    def folders(self, cell: Cell) -> list[Path]:
        try:
            return [crate.folder for crate in self.crate(cell).local]
        except AsrunError:  # it is watched all the same, so that its repair is seen
            return [normal(self.site.dir / str(cell.settings.crate))]

    def symbol(self, cell: Cell) -> str:
        return self.crate(cell).target(cell).name.replace("-", "_")
