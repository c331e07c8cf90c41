"""Writing the locks of version sets."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from asrun.base.errors import AsrunError, unknown
from asrun.base.files import Place, read_text, write_text
from asrun.base.groups import group_by
from asrun.kinds.python import Python
from asrun.kinds.rust import Rust
from asrun.kinds.rust.resolver import own_resolution
from asrun.kinds.versions import VersionSet
from asrun.model import LOCKED, Cell, Site
from asrun.model.schema import ANY, place


def lock_of(site: Site, cell: Cell) -> Path:
    if cell.settings.crate:
        return site.part(Rust).lock(cell)
    return site.part(Python).lock(cell)


def write_locks(site: Site, cells: Iterable[Cell]) -> Iterator[tuple[Path, bool]]:
    """The locks that these cells need, each with whether it has changed."""
    for cell, *_ in group_by((c for c in cells if c.version != LOCKED), lambda c: lock_of(site, c)):
        versions, path = VersionSet(site, cell.version), lock_of(site, cell)
        others = _not_crates(versions)
        try:
            if cell.settings.crate:
                text = site.part(Rust).lock_text(versions, cell)
            else:
                text = site.part(Python).lock_text(versions, others)
        except AsrunError as error:
            error.place = error.place or str(_place(versions))
            raise
        if changed := not (path.is_file() and read_text(path) == text):
            write_text(path, text)
        yield path, changed


def _not_crates(versions: VersionSet) -> dict[str, str]:
    """A name is a crate's if a workspace that uses the set locks it."""
    site, cells = versions.site, versions.cells
    crates = {site.part(Rust).own_crate(cell) for cell in cells if cell.settings.crate}
    locked = {name for crate in crates for name, _ in own_resolution(crate).locked}
    for name in (name for name in sorted(locked) if versions.packages.get(name) == ANY):
        cause = f"'{name}' is a crate, and needs one version. Only a Python package takes '{ANY}'."
        raise AsrunError(cause, _place(versions, name))
    others = {name: version for name, version in versions.packages.items() if name not in locked}
    others.pop("python", None)
    for name in () if any(cell.settings.script for cell in cells) else others:
        cause = f"in the version set {versions.name}: {unknown('dependency', name, locked)}"
        if any(crate.lock.find(name) for crate in crates):
            cause = f"{name} comes from a path, so the version set {versions.name} cannot move it."
        raise AsrunError(cause, _place(versions, name))
    return others


def _place(versions: VersionSet, *keys: str) -> Place:
    return place(versions.site.dir / "asrun.toml", ["versions", versions.name, *keys])
