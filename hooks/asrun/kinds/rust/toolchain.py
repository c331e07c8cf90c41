"""The Rust toolchain that a crate pins, as installed here."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from asrun.base import environment
from asrun.base.errors import CannotRunError
from asrun.base.processes import Bounds, Processes
from asrun.kinds.rust.crate import Crate


@dataclass(frozen=True)
class Toolchain:
    version: str
    host: str
    sysroot: Path
    env: dict[str, str]


# An exact version never changes, so `serve` need not ask again after each save.
_pinned: dict[object, Toolchain] = {}


def find_toolchain(crate: Crate, processes: Processes) -> Toolchain:
    return toolchain_of(crate.toolchain[1] if crate.toolchain else "", crate.folder, processes)


def toolchain_of(channel: str, folder: Path, processes: Processes) -> Toolchain:
    for tool in ("cargo", "rustc"):
        if not shutil.which(tool):
            raise CannotRunError(f"{tool} is not installed. Get it from https://rustup.rs.")
    env = environment.for_cargo(channel)
    if known := _pinned.get(key := tuple(sorted(env.items()))):
        return known
    about, sysroot = (
        processes.run(["rustc", *args], folder, env, Bounds(60))
        for args in (["-vV"], ["--print", "sysroot"])
    )
    facts = dict(re.findall(r"(?m)^(\w+): (.+?)\s*$", about.output))
    version = facts.get("release", "")
    numbered = re.match(r"\d+\.\d+(\.\d+)?", channel)
    if about.exit or (numbered and not f"{version}.".startswith(f"{numbered[0]}.")):
        raise CannotRunError(
            f"Rust {channel or 'stable'} is not installed. "
            f"Run `rustup toolchain install {channel or 'stable'}`."
        )
    toolchain = Toolchain(version, facts["host"], Path(sysroot.output.splitlines()[-1]), env)
    if version == channel:
        _pinned[key] = toolchain
    return toolchain
