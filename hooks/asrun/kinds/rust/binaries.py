"""The programs of one crate, build and feature set, each ready to run."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from asrun.base.errors import AsrunError, CannotRunError
from asrun.base.files import normal, shown
from asrun.base.processes import Exited
from asrun.kinds.artifact import Artifact, Run
from asrun.kinds.rust import sources
from asrun.kinds.rust.build import Build, Built
from asrun.kinds.rust.cargo import Cargo, complaint
from asrun.kinds.rust.config import cargo_home
from asrun.kinds.rust.crate import Target
from asrun.kinds.rust.idle import idle_command
from asrun.kinds.rust.ledger import Proof
from asrun.kinds.rust.runtime import Runtime, runtime_of
from asrun.kinds.rust.units import PROGRAMS, Message, kind_in
from asrun.model import Cell, Outcome

OUTCOMES: dict[int, Outcome] = {0: "ok", 101: "panic"}


@dataclass(frozen=True)
class Binary:
    """A built program or library, or the errors that stand in its place."""

    cargo: Cargo
    files: frozenset[Path]
    proofs: list[Proof]
    places: dict[str, str]
    errors: str = ""
    path: Path | None = None
    runtime: Runtime | None = None
    idle: Callable[[], list[str]] = list
    warnings: str = ""

    def artifact(self, cell: Cell) -> Artifact | Run:
        if self.errors:
            return self.run(cell, "compile-error", Exited(1, self.errors, []))
        if not (self.path and self.runtime):  # a library
            run = self.run(cell, "ok", Exited(0, "", []))
            return replace(run, output=run.output.rstrip("\n"))
        command, env = [str(self.path), *cell.args], self.runtime.environment(cell)
        conclude = partial(self._conclude, cell)
        return Artifact(command, self.cargo.crate.folder, env, conclude, idle=self.idle)

    def _conclude(self, cell: Cell, exited: Exited) -> Run:
        if self.cargo.cross and exited.output.startswith(f"cannot start {self.path}: "):
            cause = f"this machine cannot start a program for {self.cargo.cross.triple}."
            raise CannotRunError(f"{cause} Give the device a 'runner'.")
        return self.run(cell, OUTCOMES.get(exited.exit, "error"), exited)

    def run(self, cell: Cell, outcome: Outcome, exited: Exited) -> Run:
        direct = {package["name"]: package["version"] for package in self.cargo.crate.lock.direct}
        touches = [touch for proof in self.proofs if proof.observed for touch in proof.touches]
        return Run(
            self.warnings * cell.settings.warnings + exited.output,
            outcome,
            exited.exit,
            {"rustc": self.cargo.toolchain.version, **direct},
            self.files,
            places=self.places,
            touches=[*touches, *(exited.touches or ())],
            observed=exited.touches is not None and all(p.observed for p in self.proofs),
        )


def binaries(build: Build, targets: Collection[Target]) -> dict[Target, Binary]:
    cargo = build.cargo
    with cargo.target.locked(build.profile, cargo.processes):
        first = last = build.run(targets)
        failed = {t: errors for t in targets if (errors := _errors(cargo, first.messages, t))}
        others = [target for target in targets if target not in failed]
        if failed and others:  # cargo writes dep-info only when all that it was asked built
            last = build.run(others)
        if others and last.exited.exit:
            raise broken(cargo, last)
        scratch = Path(cargo.workshop.keep.enter_context(cargo.target.scratch()))
        places, found = places_of(cargo, first.messages, scratch), {}
        ready = runtime_of(cargo, last.messages, scratch), cache(partial(idle_command, cargo))
        for target in others:
            artifact = _about(cargo, last.messages, "compiler-artifact", target)[0]
            made = Path(artifact["executable"] or artifact["filenames"][0])
            files = own_sources(cargo, sources.from_dep_info(made))
            copy = cargo.target.copy_out(made, scratch) if artifact["executable"] else None
            warnings = "".join(m["rendered"] for m in _said(cargo, last.messages, target))
            proofs = last.behind(target)
            found[target] = Binary(cargo, files, proofs, places, "", copy, *ready, warnings)
        for target, errors in failed.items():
            roots = [target.path, *_local_roots(first.messages)]
            files = own_sources(cargo, sources.from_text(roots))
            found[target] = Binary(cargo, files, first.behind(target), places, errors)
    return found


def broken(cargo: Cargo, built: Built) -> AsrunError:
    found = [m["message"] for m in built.messages if m["reason"] == "compiler-message"]
    errors = "".join(m["rendered"] for m in found if m["level"] == "error")
    cause = f"the crate does not build:\n{errors or complaint(built.exited)}"
    if "--locked was passed" in cause:  # cargo's own advice is to drop that option
        cause = cause.partition("\nhelp: ")[0].rstrip()
        cause += "\nRun `cargo update --workspace` there, and commit the lock file."
    elif not errors and (cargo.device.compilation or cargo.device.builds):
        cause = f"{cause.rstrip()}\nThe fault may lie in the device's settings in asrun.toml."
    return AsrunError(cause.rstrip(), shown(cargo.crate.path))


def own_sources(cargo: Cargo, paths: set[Path]) -> frozenset[Path]:
    """Generated files belong to the machine."""
    tops = [cargo.crate.top, *(crate.folder for crate in cargo.crate.local)]
    return frozenset(
        path
        for path in paths
        if any(map(path.is_relative_to, tops)) and not path.is_relative_to(cargo.target.path)
    )


def places_of(cargo: Cargo, messages: list[Message], scratch: Path) -> dict[str, str]:
    places = {
        str(scratch): "$TARGET",
        str(cargo.target.path): "$TARGET",
        str(cargo.toolchain.sysroot): "$TOOLCHAIN",
        str(cargo_home()): "$CARGO_HOME",
    }
    for message in messages:  # a vendored registry lies anywhere
        if found := re.fullmatch(r"(?:registry|sparse)\+.*#(.+)@(.+)", _id(message)):
            places[os.path.dirname(message["manifest_path"])] = f"{found[1]}-{found[2]}"
    return places


def _id(message: Message) -> str:
    return str(message["package_id"]) if "manifest_path" in message else ""


def of_the_crate(cargo: Cargo, messages: list[Message], reason: str) -> list[Message]:
    found = (m for m in messages if m["reason"] == reason and _id(m).startswith("path+"))
    return [message for message in found if cargo.crate.path.samefile(message["manifest_path"])]


def _about(cargo: Cargo, messages: list[Message], reason: str, target: Target) -> list[Message]:
    found = (m for m in of_the_crate(cargo, messages, reason) if kind_in(m) == target.kind)
    return [m for m in found if target.kind == "lib" or m["target"]["name"] == target.name]


def _said(cargo: Cargo, messages: list[Message], target: Target) -> list[Message]:
    """Cargo keeps what the compiler said, and repeats it for a build that it has cached."""
    return [message["message"] for message in _about(cargo, messages, "compiler-message", target)]


def _errors(cargo: Cargo, messages: list[Message], target: Target) -> str:
    found = _said(cargo, messages, target)
    if not any(message["level"] == "error" for message in found):
        return ""
    return "".join(message["rendered"] for message in found).rstrip("\n")


def _local_roots(messages: list[Message]) -> list[Path]:
    """The first files of the repository's libraries and build scripts."""
    return [
        normal(Path(message["target"]["src_path"]))
        for message in messages
        if message["reason"] == "compiler-artifact"
        and _id(message).startswith("path+")
        and message["target"]["kind"] not in PROGRAMS
    ]
