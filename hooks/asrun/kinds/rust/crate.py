"""What a crate's own files say about it. Nothing here needs Rust to be installed."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from asrun.base.errors import AsrunError, unknown
from asrun.base.files import normal, read_text, shown, upwards
from asrun.kinds.rust import local, shapes
from asrun.kinds.rust.lock import Lock
from asrun.kinds.rust.shapes import Toml
from asrun.model import Cell

_FOLDERS = {"bin": "src/bin", "example": "examples", "test": "tests", "bench": "benches"}


@dataclass(frozen=True)
class Target:
    kind: str  # "bin", "example", "lib", "test" or "bench"
    name: str
    path: Path

    @property
    def option(self) -> list[str]:
        """How cargo is told of it."""
        return ["--lib"] if self.kind == "lib" else [f"--{self.kind}", self.name]


class Crate:
    def __init__(self, path: Path, top: Path, lock: Path | None = None) -> None:
        self._lock = lock  # a version set's
        self.path, self.folder = path, path.parent
        self.top = Path(os.path.commonpath([top, self.folder]))
        self.manifest = shapes.read(self.path, shapes.MANIFEST)
        if "name" not in self.manifest.get("package", {}):
            cause = "this names no package. Point 'crate' at a member of the workspace."
            raise AsrunError(cause, shown(self.path))
        self.name: str = self.manifest["package"]["name"]

    @cached_property
    def workspace(self) -> tuple[Path, Toml]:
        """The folder and manifest that hold the lock file and the profiles."""
        if named := self.manifest["package"].get("workspace"):
            folder = normal(self.folder / named)
            return folder, shapes.read(folder / "Cargo.toml", shapes.MANIFEST)
        for folder in (self.folder, *self.folder.parents):
            if os.path.isfile(folder / "Cargo.toml"):
                manifest = shapes.read(folder / "Cargo.toml", shapes.MANIFEST)
                excluded = manifest.get("workspace", {}).get("exclude", ())
                inside = not any(self.folder.is_relative_to(folder / name) for name in excluded)
                if "workspace" in manifest and inside:
                    return folder, manifest
        return self.folder, self.manifest

    @cached_property
    def lock(self) -> Lock:
        return Lock(self._lock or self.workspace[0] / "Cargo.lock", self.name)

    @cached_property
    def toolchain(self) -> tuple[Path, str] | None:
        return pinned_toolchain(self.folder, self.top)

    @cached_property
    def configs(self) -> list[Path]:
        """The repository's own cargo configuration, nearest first."""
        folders = [folder / ".cargo" for folder in upwards(self.folder, self.top)]
        paths = [folder / name for folder in folders for name in ("config", "config.toml")]
        return [path for path in paths if path.is_file()]

    @cached_property
    def dependencies(self) -> dict[str, list[Any]]:
        """Each dependency's entries, with those that it inherits from the workspace."""
        shared = self.workspace[1].get("workspace", {}).get("dependencies", {})
        found: dict[str, list[Any]] = {}
        for section in (self.manifest, *self.manifest.get("target", {}).values()):
            for kind in shapes.DEPENDENCY_KINDS:
                for name, entry in section.get(kind, {}).items():
                    inherits = isinstance(entry, dict) and entry.get("workspace")
                    found.setdefault(name, []).extend(
                        [kind, entry, *([shared.get(name)] if inherits else [])]
                    )
        return found

    @cached_property
    def local(self) -> list["Crate"]:
        """This crate, and all that cargo takes from a folder in order to build it."""
        crates = {self.folder: self}
        folders = local.manifest_folders(self) + local.configured_folders(self)
        for folder in folders:
            if folder not in crates:
                crates[folder] = Crate(folder / "Cargo.toml", self.top)
                folders += local.manifest_folders(crates[folder])
        return list(crates.values())

    @cached_property
    def declared(self) -> list["Crate"]:
        """Those of them whose manifests every record lists."""
        known = {crate.folder: crate for crate in self.local}
        folders = [self.folder]
        for folder in folders:
            folders += set(local.declared_folders(known[folder])) - set(folders)
        return [known[folder] for folder in folders]

    @cached_property
    def targets(self) -> dict[str, dict[str, Path]]:
        """By kind and name, by cargo's rules of discovery."""
        found = {"lib": self._library}
        for kind, folder in _FOLDERS.items():
            paths = {path.stem: path for path in self.folder.glob(f"{folder}/*.rs")}
            paths |= {path.parent.name: path for path in self.folder.glob(f"{folder}/*/main.rs")}
            main = self.folder / "src/main.rs"
            if kind == "bin" and main.is_file():
                paths[self.name] = main
            listed = {
                entry["name"]: normal(self.folder / entry["path"])
                if "path" in entry
                else paths.get(entry["name"], main)
                for entry in self.manifest.get(kind, ())
                if "name" in entry
            }
            automatic = self.manifest["package"].get(
                f"auto{'bins' if kind == 'bin' else folder}", True
            )
            unlisted = {n: p for n, p in paths.items() if automatic and p not in listed.values()}
            found[kind] = unlisted | listed
        return found

    @property
    def _library(self) -> dict[str, Path]:
        table = self.manifest.get("lib", {})
        path = normal(self.folder / table.get("path", "src/lib.rs"))
        counts = "lib" in self.manifest or self.manifest["package"].get("autolib", True)
        name = table.get("name", self.name).replace("-", "_")
        return {name: path} if counts and path.is_file() else {}

    def target(self, cell: Cell) -> Target:
        """For the tests of the whole crate, the first that cargo would test."""
        if cell.settings.lib:
            for name, path in self.targets["lib"].items():
                return Target("lib", name, path)
            cause = f"{self.name} has no library, such as src/lib.rs."
            raise AsrunError(cause, cell.place("lib"))
        if file := cell.settings.test_file:
            tests = [Target("test", name, path) for name, path in self.targets["test"].items()]
            by_file = {self.relative(test.path): test for test in tests}
            if file not in by_file:
                raise unknown("integration test", file, by_file, cell.place("test"))
            return by_file[file]
        if cell.settings.test and not (cell.settings.bin or cell.settings.example):
            for kind in ("lib", "bin", "test"):
                for name, path in sorted(self.targets[kind].items()):
                    return Target(kind, name, path)
            raise AsrunError(f"{self.name} has nothing to test.", cell.place("test"))
        kind = "example" if cell.settings.example else "bin"
        paths = self.targets[kind]
        only = next(iter(paths)) if len(paths) == 1 else ""
        name = cell.settings.example or cell.settings.bin or only
        if name in paths:
            return Target(kind, name, paths[name])
        place = cell.place(kind)
        if name:
            raise unknown(kind, name, paths, place)
        cause = f"{self.name} has {len(paths)} binaries. Name one with 'bin' or 'example'."
        if not paths and self.targets["lib"]:
            cause += " For its library, set 'lib' or 'test'."
        raise AsrunError(cause, place)

    def relative(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def features(self, cell: Cell) -> tuple[str, ...]:
        """A device's features count only where the crate has them."""
        known = self.manifest.get("features", {})
        offered = [name for name in cell.hardware.features if name in known]
        return tuple(sorted({*cell.settings.features, *offered}))


def pinned_toolchain(start: Path, top: Path) -> tuple[Path, str] | None:
    """The file that pins the toolchain, and its channel."""
    for folder in upwards(start, top):
        for path in (folder / "rust-toolchain", folder / "rust-toolchain.toml"):
            if path.is_file():
                if "[" not in (text := read_text(path).strip()):
                    return path, text
                pinned = shapes.read(path, shapes.TOOLCHAIN).get("toolchain", {})
                return path, pinned.get("channel", "")
    return None
