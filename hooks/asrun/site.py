"""A site's experiments, as they were when it was opened."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path

from asrun import schema
from asrun.cell import Cell
from asrun.crate import Crate
from asrun.errors import AsrunError, unknown
from asrun.files import read_toml, shown
from asrun.manifest import read_manifest
from asrun.pins import Pins
from asrun.schema import Config, Device

_NOT_MANIFESTS = {"asrun.toml", "Cargo.toml", "pyproject.toml", "rust-toolchain.toml"}


@lru_cache(maxsize=50_000)
def _relative(path: str | Path, root: Path) -> str:
    return os.path.relpath(path, root).replace(os.sep, "/")


class Site:
    """`root` holds `mkdocs.yml`; `dir` and `docs` are relative to it."""

    def __init__(self, root: Path, dir: str = "experiments", docs: str = "docs") -> None:
        self.root = root.resolve()
        self.dir = Path(os.path.normpath(self.root / dir))
        self.docs = self.root / docs
        self.records = self.dir / "records"
        self._crates: dict[str, Crate] = {}
        self._scripts: dict[str, Path] = {}

    @cached_property
    def top(self) -> Path:
        """The repository: files in it are inputs, files outside belong to the machine."""
        for folder in (self.root, *self.root.parents):
            if (folder / ".git").exists() and folder != Path.home():
                return folder
        return Path(os.path.commonpath([self.root, self.dir]))

    @cached_property
    def config(self) -> Config:
        path = self.dir / "asrun.toml"
        return schema.parse(Config, read_toml(path), path) if path.exists() else Config()

    @cached_property
    def devices(self) -> dict[str, Device]:
        return {"cpu": Device(label="CPU"), **self.config.devices}

    @cached_property
    def pins(self) -> Pins:
        return Pins([self.dir, self.docs, self.root, self.top])

    @property
    def manifests(self) -> list[Path]:
        found = sorted(self.dir.glob("[!.]*.toml"))
        return [path for path in found if path.name not in _NOT_MANIFESTS]

    @cached_property
    def _experiments(self) -> dict[str, list[Cell] | AsrunError]:
        """A faulty manifest is kept as its error, so that under `serve` the others still work."""
        found: dict[str, list[Cell] | AsrunError] = {}
        for path in self.manifests:
            try:
                found[path.stem] = read_manifest(path, self.devices)
            except AsrunError as error:
                found[path.stem] = error
        return found

    def _cells_of(self, experiment: str) -> list[Cell]:
        if isinstance(cells := self._experiments.get(experiment, []), AsrunError):
            raise AsrunError(cells.cause, cells.place)
        return cells

    @cached_property
    def cells(self) -> list[Cell]:
        return [cell for experiment in self._experiments for cell in self._cells_of(experiment)]

    @cached_property
    def _addresses(self) -> dict[str, list[Cell]]:
        found = defaultdict(list)
        for cells in self._experiments.values():
            for cell in cells if isinstance(cells, list) else ():
                for address in {cell.experiment, f"{cell.experiment}/{cell.program}", cell.address}:
                    found[address].append(cell)
        return dict(found)

    def select(self, addresses: Iterable[str]) -> list[Cell]:
        """The cells and quotes under some addresses; all of them under none."""
        chosen: dict[Cell, None] = {}
        for address in addresses:
            if not self._cells_of(address.partition("/")[0]) or address not in self._addresses:
                raise unknown("address", address, self._addresses)
            chosen |= dict.fromkeys(self._addresses[address])
        return list(chosen) or self.cells

    def orphans(self) -> list[Path]:
        """Records that no cell owns."""
        owned = {os.path.join(self.records, *cell.file.split("/")) for cell in self.cells}
        walk = os.walk(self.records)
        found = {os.path.join(folder, name) for folder, _, names in walk for name in names}
        return [Path(name) for name in sorted(found - owned) if name.endswith(".txt")]

    def relative(self, path: str | Path) -> str:
        return _relative(path, self.root)

    def crate(self, cell: Cell) -> Crate:
        name = cell.settings.crate or ""
        if name not in self._crates:
            folder = self._existing(cell, "crate", f"{name}/Cargo.toml").parent
            self._crates[name] = Crate(folder, Path(os.path.commonpath([self.top, folder])))
        return self._crates[name]

    def source(self, cell: Cell) -> Path:
        """The script, or the binary's main file."""
        if not (script := cell.settings.script):
            return self.crate(cell).target(cell).path
        if script not in self._scripts:
            self._scripts[script] = self._existing(cell, "script", script)
        return self._scripts[script]

    def _existing(self, cell: Cell, key: str, name: str) -> Path:
        path = Path(os.path.normpath(self.dir / name))
        if path.is_file():
            return path
        place = schema.place(cell.manifest, [cell.program, key])
        entry = path.parent if key == "crate" else path
        others = [other.name for other in entry.parent.glob("[!.]*") if other != entry]
        if not others or entry.exists():
            raise AsrunError(f"{shown(path)} is no file.", place)
        raise unknown(key, entry.name, others, place)
