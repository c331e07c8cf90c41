"""Where a new experiment's Rust program goes."""

from collections import Counter
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import shown
from asrun.cli.scaffold.changes import Changes
from asrun.kinds.rust import Rust, shapes
from asrun.kinds.rust.crate import Crate
from asrun.model import Site

_FOLDERS = {"bin": "src/bin", "example": "examples"}


def host(site: Site) -> tuple[Path, str]:
    """The crate that the site runs most, else the repository's, else a new one; and the kind."""
    rust = site.part(Rust)
    cells = [cell for cell in rust.cells if cell.expect != "compile-error"]
    cells = [cell for cell in cells if not (cell.settings.lib or cell.settings.test)]
    used = [folder for folder, _ in Counter(rust.crate(c).folder for c in cells).most_common()]
    for folder in [*used, *_members(site.root), *_members(site.top)]:
        # A second binary would break a manifest that relies on there being only one.
        unnamed = any(
            rust.crate(cell).folder == folder and not (cell.settings.bin or cell.settings.example)
            for cell in cells
        )
        return folder, "bin" if (folder / "src/bin").is_dir() and not unnamed else "example"
    return site.dir / "rust", "bin"


def add_binary(changes: Changes, folder: Path, kind: str, name: str, source: str) -> None:
    if (folder / "Cargo.toml").exists():
        _require_room(Crate(folder / "Cargo.toml", folder), kind, name)
    else:  # without dependencies, its lock file needs no cargo
        changes.copy(folder / "Cargo.toml")
        changes.copy(folder / "Cargo.lock")
    changes.create(folder / _FOLDERS[kind] / f"{name}.rs", source)


def _require_room(crate: Crate, kind: str, name: str) -> None:
    if name in crate.targets[kind]:
        cause = "this exists already, so nothing was written. Choose another name."
        raise AsrunError(cause, shown(crate.targets[kind][name]))
    if not crate.manifest["package"].get(f"auto{kind}s", True):
        cause = f"auto{kind}s is off, so cargo would not find a new {kind}. Give --no-rust."
        raise AsrunError(cause, shown(crate.path))
    if not crate.lock.path.is_file():
        cause = "there is no lock file. Run `cargo generate-lockfile` there, or give --no-rust."
        raise AsrunError(cause, shown(crate.workspace[0]))


def _members(folder: Path) -> list[Path]:
    if not (folder / "Cargo.toml").is_file():
        return []
    manifest = shapes.read(folder / "Cargo.toml", shapes.MANIFEST)
    if "package" in manifest:
        return [folder]
    workspace = manifest.get("workspace", {})
    patterns = workspace.get("default-members") or workspace.get("members", ())
    found = [path.parent for name in patterns for path in sorted(folder.glob(f"{name}/Cargo.toml"))]
    return [
        path for path in found if path not in map(folder.joinpath, workspace.get("exclude", ()))
    ]
