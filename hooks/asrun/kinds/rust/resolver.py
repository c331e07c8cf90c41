"""Asking cargo for a workspace's lock with other versions of some crates."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import tomli

from asrun.base.errors import AsrunError
from asrun.base.files import read_text, shown
from asrun.base.processes import Bounds, Exited, Processes
from asrun.kinds.artifact import Bump
from asrun.kinds.rust import shapes
from asrun.kinds.rust.cargo import complaint
from asrun.kinds.rust.crate import Crate
from asrun.kinds.rust.mirror import Mirror
from asrun.kinds.rust.requirements import major, requiring
from asrun.kinds.rust.toolchain import find_toolchain


class Resolution(NamedTuple):
    """With `files`, the repository is at these versions."""

    pins: dict[str, str]  # what the manifests require in place of their own versions
    lock: str

    def files(self, crate: Crate) -> dict[Path, str]:
        return requiring(crate, self.pins) | {crate.workspace[0] / "Cargo.lock": self.lock}

    @property
    def locked(self) -> set[tuple[str, str]]:
        packages = tomli.loads(self.lock).get("package", ())
        return {(found["name"], found["version"]) for found in packages if "source" in found}


def own_resolution(crate: Crate) -> Resolution:
    if not crate.lock.path.is_file():
        cause = "there is no lock file. Run `cargo generate-lockfile` there, and commit it."
        raise AsrunError(cause, shown(crate.workspace[0]))
    shapes.read(crate.lock.path, shapes.LOCK)  # it names the place of any damage
    return Resolution({}, read_text(crate.lock.path))


class Resolver:
    def __init__(self, crate: Crate, seconds: float) -> None:
        self._crate = crate
        self._bounds = Bounds(seconds, setting="limits.build_timeout in asrun.toml")
        self._processes = Processes()
        self._env = find_toolchain(crate, self._processes).env

    def moved(self, wanted: Mapping[str, str]) -> Resolution:
        """Crates that are released together move together, where the registry allows it."""
        own = own_resolution(self._crate)
        locked = sorted(own.locked)
        nearest = {p["name"]: p["version"] for p in self._crate.lock.closure[::-1] if "source" in p}
        direct = [(p["name"], p["version"]) for p in self._crate.lock.direct if "source" in p]
        alike = {name: old for name, old in direct if major(old) == major(wanted.get(name, ""))}
        olds = dict(locked) | nearest | alike
        named = [Bump(name, olds[name], new) for name, new in wanted.items() if name in olds]
        siblings = [
            Bump(name, old, bump.new)
            for bump in named
            for name, old in locked
            if name not in wanted and (_family(name), old) == (_family(bump.package), bump.old)
        ]
        for company in [siblings, []] if siblings else [[]]:
            found, refusal = self._attempt(own.lock, named, company)
            if not refusal:
                return found
        names = " and ".join(f"{bump.package} {bump.new}" for bump in named) or "a new lock"
        raise AsrunError(f"cargo cannot move to {names}:\n{refusal.rstrip()}")

    def mended(self, old: Resolution) -> Resolution | None:
        """With no more changes than the manifests call for."""
        found, ended = self._update(old, "--workspace")
        return None if ended.exit else found

    def _attempt(self, lock: str, named: list[Bump], others: list[Bump]) -> tuple[Resolution, str]:
        """With cargo's complaint, if it has one."""
        start = Resolution({bump.package: bump.new for bump in (*named, *others)}, lock)
        moving = [f"{bump.package}@{bump.old}" for bump in (*named, *others)]
        found, ended = self._update(start, *moving or ["--workspace"])
        for bump in named:  # no manifest names an indirect dependency
            if not ended.exit and (bump.package, bump.new) not in found.locked:
                olds = sorted(old for name, old in found.locked if name == bump.package)
                now = bump.old if bump.old in olds or not olds else olds[-1]
                found, ended = self._update(found, f"{bump.package}@{now}", f"--precise={bump.new}")
        if ended.exit:
            return found, complaint(ended)
        reached = all((bump.package, bump.new) in found.locked for bump in named)
        return found, "" if reached else f"it chose another version.\n{ended.output}"

    def _update(self, start: Resolution, *args: str) -> tuple[Resolution, Exited]:
        crate, command = self._crate, ["cargo", "update", "--color=never", *args]
        with tempfile.TemporaryDirectory(prefix="asrun-") as scratch:
            mirror = Mirror(Path(scratch, "mirror").resolve())
            mirror.lay_out(crate.top, start.files(crate))
            ended = self._processes.run(command, mirror.at(crate.folder), self._env, self._bounds)
            lock = read_text(mirror.at(crate.workspace[0] / "Cargo.lock"))
        return Resolution(start.pins, lock), Exited(ended.exit, mirror.real(ended.output))


def _family(name: str) -> str:
    return re.split("[-_]", name)[0]
