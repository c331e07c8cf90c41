"""What a record depends on, worked out from the repository alone."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from asrun.cell import Cell
from asrun.crate import Crate
from asrun.files import MISSING, digest, digest_of
from asrun.lock import identity
from asrun.record import Input
from asrun.site import Site

UNPINNED = "none"


class Inputs:
    """Declared inputs follow from the manifests; files and pins are found by a run."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._cargo: dict[tuple[Path, str, str], dict[Input, str]] = {}

    def of(self, cell: Cell, found: Iterable[Input]) -> dict[Input, str]:
        declared = self._declared(cell)
        return {key: self._now(key) for key in found if key not in declared} | declared

    def changed(self, cell: Cell, recorded: dict[Input, str]) -> list[Input]:
        now = self.of(cell, recorded)
        return [key for key in sorted(now) if now[key] != recorded.get(key)]

    def file(self, path: str | Path) -> Input:
        return Input("file", self.site.relative(path))

    def describe(self, key: Input) -> str:
        if key.kind != "pin":
            return key.name
        pin = self.site.pins.get(key.name)
        return f"the pin of {key.name}" + (f" in {self.site.relative(pin.path)}" if pin else "")

    def matching(self, pattern: str) -> list[Path]:
        names = glob.glob(pattern, root_dir=self.site.dir, recursive=True)
        paths = [self.site.dir / name for name in names if "__pycache__" not in name]
        return [p for p in paths if p.is_file() and not p.is_relative_to(self.site.records)]

    def _now(self, key: Input) -> str:
        if key.kind == "pin":
            pin = self.site.pins.get(key.name)
            return ",".join(pin.versions) if pin else UNPINNED
        return digest(os.path.join(self.site.root, key.name)) if key.kind == "file" else MISSING

    def _declared(self, cell: Cell) -> dict[Input, str]:
        manifest = Input("settings", self.site.relative(cell.manifest))
        if cell.quote:
            declared = {manifest: digest_of(msgspec.to_builtins(cell.quote))}
            if cell.settings.crate:
                lock = self.site.crate(cell).lock
                package = lock.find(cell.quote.file.partition("/")[0])
                key = Input("lock", self.site.relative(lock.path))
                declared[key] = digest_of(identity(package)) if package else MISSING
            return declared
        listed = [path for pattern in cell.settings.inputs for path in self.matching(pattern)]
        found = [self.file(path) for path in (self.site.source(cell), *listed)]
        if cell.settings.script:
            found.append(Input("pin", "python"))
        declared = {key: self._now(key) for key in found}
        declared[manifest] = digest_of(self._settings(cell))
        return declared | (self._of_crate(cell) if cell.settings.crate else {})

    def _settings(self, cell: Cell) -> dict[str, object]:
        """Only what can change the result. Empty ones are left out, so keys can be added."""
        crate = self.site.crate(cell) if cell.settings.crate else None
        settings = {
            "source": self.site.relative(self.site.source(cell)),
            "args": cell.args,
            "env": cell.env,
            "pass_env": sorted(cell.pass_env),
            "expect": cell.expect,
            "mask": cell.settings.mask,
            "features": crate and crate.features(cell),
        }
        return {key: value for key, value in settings.items() if value}

    def _of_crate(self, cell: Cell) -> dict[Input, str]:
        crate = self.site.crate(cell)
        target = crate.target(cell)
        key = (crate.folder, target.name, cell.build)
        if key not in self._cargo:
            parts: dict[tuple[str, Path], object] = {
                ("cargo", local.path): _build_settings(local) for local in crate.local
            }
            own = [e for e in crate.manifest.get(target.kind, ()) if e.get("name") == target.name]
            parts["cargo", crate.path] = [parts["cargo", crate.path], own]
            parts["profile", crate.workspace[0] / "Cargo.toml"] = _profile(crate, cell.build)
            parts["lock", crate.lock.path] = sorted(map(identity, crate.lock.closure))
            parts |= {("config", path): digest(path) for path in crate.configs}
            found = {
                Input(kind, self.site.relative(path)): digest_of(data)
                for (kind, path), data in parts.items()
            }
            if crate.toolchain and crate.toolchain[1]:
                path, channel = crate.toolchain
                found[Input("toolchain", self.site.relative(path))] = channel
            self._cargo[key] = found
        return self._cargo[key]


def _build_settings(crate: Crate) -> object:
    package = crate.manifest["package"]
    return [
        crate.dependencies,
        [package.get(key) for key in ("edition", "build", "links")],
        [crate.manifest.get(key) for key in ("features", "lib", "lints")],
        [(crate.folder / name).is_file() for name in ("build.rs", "src/lib.rs")],
    ]


def _profile(crate: Crate, build: str) -> object:
    manifest = crate.workspace[1]
    workspace = manifest.get("workspace", {})
    profiles = manifest.get("profile", {})
    own = {"debug": profiles.get("dev"), "release": profiles.get("release")}
    return [
        own.get(build, profiles),  # a custom profile may inherit from any other
        manifest.get("patch"),
        [workspace.get("resolver"), workspace.get("lints")],
        workspace.get("package", {}).get("edition"),
    ]
