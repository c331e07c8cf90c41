"""A site's experiments, as they were when it was opened."""

import glob
import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from asrun.base.errors import AsrunError, unknown
from asrun.base.files import normal, now, read_toml, shown, signature
from asrun.model import attachments, schema
from asrun.model.axes import LOCKED
from asrun.model.cell import Cell
from asrun.model.fences import Fences
from asrun.model.fences.cell import EXPERIMENT
from asrun.model.manifest import read_manifest
from asrun.model.record import read_record
from asrun.model.repository import Repository
from asrun.model.schema import Config, Device

T = TypeVar("T")
Manifests = dict[Path, tuple[object, list[Cell]]]  # each with what it was read from
_NOT_MANIFESTS = {"asrun.toml", "Cargo.toml", "pyproject.toml", "rust-toolchain.toml"}


class Site:
    """`root` holds `mkdocs.yml`; `dir` and `docs` are relative to it."""

    def __init__(
        self,
        root: Path,
        dir: str = "experiments",
        docs: str = "docs",
        fences: bool = False,
        *,
        manifests: Manifests | None = None,
    ) -> None:
        self.opened = now()
        self.root = root.resolve()
        self.dir = normal(self.root / dir)
        self.docs = self.root / docs
        self._fences = fences
        self.records = self.dir / "records"
        self.relative = cache(self._relative)
        self._files: dict[tuple[str, str], Path] = {}
        self._read = {} if manifests is None else manifests
        self._parts: dict[object, Any] = {}

    def reopened(self) -> "Site":
        """The same site, as the files have it now."""
        site = Site(self.root, str(self.dir), str(self.docs), self._fences, manifests=self._read)
        site.top = self.top
        return site

    def part(self, make: Callable[["Site"], T]) -> T:
        """What a higher layer reads from the site, made once and kept as long as the site."""
        if make not in self._parts:
            self._parts[make] = make(self)
        return cast(T, self._parts[make])

    @cached_property
    def top(self) -> Path:
        """The repository: files in it are inputs, files outside belong to the machine."""
        for folder in (self.root, *self.root.parents):
            if (folder / ".git").exists() and folder != Path.home():
                return folder
        return Path(os.path.commonpath([self.root, self.dir]))

    @cached_property
    def repository(self) -> Repository:
        return Repository(self.top, self.dir)

    @cached_property
    def config(self) -> Config:
        path = self.dir / "asrun.toml"
        return schema.parse(Config, read_toml(path), path) if path.exists() else Config()

    @cached_property
    def devices(self) -> dict[str, Device]:
        return {"cpu": Device(label="CPU"), **self.config.devices}

    @cached_property
    def versions(self) -> dict[str, dict[str, str]]:
        """The version sets, each with the packages that it names."""
        for name in self.config.versions.keys() & {*self.devices, "debug", "release"}:
            cause = f"'{name}' names a device or a build too, so a selector would be ambiguous."
            raise AsrunError(cause, schema.place(self.dir / "asrun.toml", ["versions", name]))
        return {LOCKED: {}, **self.config.versions}

    @property
    def runs_fences(self) -> bool:
        return self._fences or self.config.fences

    @cached_property
    def fences(self) -> Fences | None:
        if not self.runs_fences:
            return None
        return Fences(self.docs, self.records, self.devices["cpu"], self.relative)

    @property
    def manifests(self) -> list[Path]:
        found = sorted(self.dir.glob("[!.]*.toml"), key=lambda path: path.name)
        return [path for path in found if path.name not in _NOT_MANIFESTS]

    @cached_property
    def _experiments(self) -> dict[str, list[Cell] | AsrunError]:
        """A faulty manifest is kept as its error, so that under `serve` the others still work."""
        found: dict[str, list[Cell] | AsrunError] = {}
        for path in self.manifests:
            try:
                found[path.stem] = self._manifest(path)
            except AsrunError as error:
                found[path.stem] = error
        if self.fences and self.fences.pages:
            faults = [str(fault) for fault in self.fences.faults]
            if EXPERIMENT in found:
                place = shown(self.dir / f"{EXPERIMENT}.toml")
                faults.append(f"{place}: the pages' fences have this name. Rename the manifest.")
            found[EXPERIMENT] = AsrunError("\n".join(faults)) if faults else [*self.fences.cells]
        return found

    def _manifest(self, path: Path) -> list[Cell]:
        """Under `serve` the site is opened at each save, and few manifests have changed."""
        state = signature(path), self.devices, self.versions
        if (known := self._read.get(path)) is None or known[0] != state:
            known = self._read[path] = state, read_manifest(path, self.devices, self.versions)
        return known[1]

    def _cells_of(self, experiment: str) -> list[Cell]:
        if isinstance(cells := self._experiments.get(experiment, []), AsrunError):
            raise AsrunError(cells.cause, cells.place)
        return cells

    @cached_property
    def cells(self) -> list[Cell]:
        """All that has a record: the programs' cells and their quotes."""
        return [cell for experiment in self._experiments for cell in self._cells_of(experiment)]

    @property
    def sound_cells(self) -> list[Cell]:
        """The same, for work that goes on despite the `faults`."""
        return [cell for own in self._experiments.values() if isinstance(own, list) for cell in own]

    @property
    def faults(self) -> list[AsrunError]:
        return [own for own in self._experiments.values() if isinstance(own, AsrunError)]

    @cached_property
    def _addresses(self) -> dict[str, list[Cell]]:
        found = defaultdict(list)
        for cells in self._experiments.values():
            for cell in cells if isinstance(cells, list) else ():
                for address in {cell.experiment, f"{cell.experiment}/{cell.program}", cell.address}:
                    found[address].append(cell)
        for address, parts in self.fences.named.items() if self.fences else ():
            found[address] += [part.whole for part in parts]
        return dict(found)

    def select(self, addresses: Iterable[str]) -> list[Cell]:
        """The cells and quotes under some addresses; all of them under none."""
        chosen: dict[Cell, None] = {}
        for address in addresses:
            if not self._cells_of(address.partition("/")[0]) or address not in self._addresses:
                raise unknown("address", address, self._addresses)
            chosen |= dict.fromkeys(self._addresses[address])
        return list(chosen) or self.cells

    def of_programs(self, *addresses: str) -> list[Cell]:
        """The same without the quotes. A fence's id gives that fence, not its whole session."""
        if self.fences and len(addresses) == 1 and (parts := self.fences.addressed(*addresses)):
            return [*parts]
        return [cell for cell in self.select(addresses) if not cell.quote]

    def orphans(self) -> list[Path]:
        """Records that no cell owns, and files that no record lists. Of a faulty manifest, none."""
        owned = {os.path.join(self.records, *cell.file.split("/")) for cell in self.sound_cells}
        faulty = [name for name, own in self._experiments.items() if isinstance(own, AsrunError)]
        unsure = tuple(os.path.join(self.records, name, "") for name in faulty)
        walk = os.walk(self.records)
        found = {os.path.join(folder, name) for folder, _, names in walk for name in names}
        found = {name for name in found if not name.startswith(unsure)}
        for record in map(Path, owned.intersection(map(attachments.owner, found - owned))):
            listed = attachments.present(record)  # a damaged record keeps them all
            with suppress(AsrunError):
                whole = read_record(record)
                listed = list(attachments.paths(record, whole.files if whole else {}))
            owned.update(map(str, listed))
        return [Path(n) for n in sorted(found - owned) if attachments.owner(n).endswith(".txt")]

    def _relative(self, path: str | Path) -> str:
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def located(self, name: str) -> Path:
        """The path that a record calls so."""
        return normal(self.root / name)

    def matching(self, pattern: str) -> list[Path]:
        """The files that an entry of `inputs` names. If it is a folder, that and all it holds."""
        if os.path.isdir(folder := normal(self.dir / pattern)):
            return list(self.repository.walk(folder))
        names = glob.glob(pattern, root_dir=self.dir, recursive=True)
        paths = [self.dir / name for name in names if "__pycache__" not in name]
        return [path for path in paths if path.is_file() and not path.is_relative_to(self.records)]

    def existing(self, cell: Cell, key: str, inner: str = "") -> Path:
        """The file that a manifest's key names, or the file `inner` in the folder that it names."""
        if found := self._files.get(name := (getattr(cell.settings, key), inner)):
            return found
        if ((entry := normal(self.dir / name[0])) / inner).is_file():
            return self._files.setdefault(name, entry / inner)
        others = [other.name for other in entry.parent.glob("[!.]*") if other != entry]
        if not others or entry.exists():
            raise AsrunError(f"there is no file {shown(entry / inner)}.", cell.place(key))
        raise unknown(key, entry.name, others, cell.place(key))
