"""Calling cargo for one crate, with the repository's settings and no others."""

import json
import re
import tempfile
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import shown
from asrun.base.observation import Branch, Observation, skippable
from asrun.base.processes import Bounds, Exited
from asrun.kinds.artifact import Workshop
from asrun.kinds.rust.config import cargo_home, wrappers
from asrun.kinds.rust.crate import Crate
from asrun.kinds.rust.cross import cross_of
from asrun.kinds.rust.overrides import overrides
from asrun.kinds.rust.target import TargetFolder
from asrun.kinds.rust.toolchain import find_toolchain
from asrun.kinds.rust.tools import blame_missing_tool
from asrun.kinds.rust.units import Message
from asrun.model.schema import Device


@dataclass
class Cargo:
    crate: Crate
    workshop: Workshop
    seconds: float
    pass_env: Collection[str] = ()
    device: Device = field(default_factory=Device)
    _unfinished: bytes = b""  # cargo writes a line in pieces

    def __post_init__(self) -> None:
        self.processes = self.workshop.processes
        self.toolchain = find_toolchain(self.crate, self.processes)
        self.target = TargetFolder(self.crate.workspace[0], self.toolchain)
        self.cross = None
        if self.device.compilation:
            self.cross = cross_of(self.device, self.crate, self.toolchain, self.processes)

    def call(self, *args: str) -> Exited:
        return self._run(*self.command(args))

    def observed(self, roots: Collection[Path], *args: str) -> tuple[Exited, dict[int, Branch]]:
        """With what each process that cargo started did in and around these folders."""
        command, env = self.command(args)
        skipped = skippable([self.target.path, self.toolchain.sysroot, cargo_home()], roots)
        with tempfile.TemporaryDirectory(prefix="asrun-") as scratch:
            observation = Observation(Path(scratch, "log"))
            exited = self._run(observation.command(command, env, skipped, "tied"), env)
            return exited, observation.branches()

    def command(self, args: tuple[str, ...]) -> tuple[list[str], dict[str, str]]:
        """With its whole environment."""
        if not self.crate.lock.path.is_file():
            cause = "there is no lock file. Run `cargo generate-lockfile` there, and commit it."
            raise AsrunError(cause, shown(self.crate.workspace[0]))
        settings, env = overrides(self.crate, self.toolchain, self.pass_env, self.processes)
        if self.cross:
            settings, env = [*settings, f"--target={self.cross.triple}"], env | self.cross.env
        # A cache such as sccache answers without compiling, or compiles in a server, unobserved.
        kept = {
            key: program
            for key, (program, own) in wrappers(self.crate).items()
            if own and "cache" not in Path(program).name
        }
        env["RUSTC_WRAPPER"] = kept.get("rustc-wrapper", "")
        inner = kept.get("rustc-workspace-wrapper", "")
        env["RUSTC_WORKSPACE_WRAPPER"] = self.target.wrapper(inner)
        env["CARGO_TARGET_DIR"] = env["CARGO_BUILD_BUILD_DIR"] = str(self.target.path)
        return ["cargo", *args, "--locked", "--color=never", *settings], env

    def _run(self, command: list[str], env: dict[str, str]) -> Exited:
        bounds = Bounds(self.seconds, setting="limits.build_timeout in asrun.toml")
        exited = self.processes.run(command, self.crate.folder, env, bounds, self._listen)
        if exited.exit:
            blame_missing_tool(exited.output)
            if self.cross:
                self.cross.blame_linker(exited.output)
        return exited

    def _listen(self, chunk: bytes) -> None:
        lines, _, self._unfinished = (self._unfinished + chunk).rpartition(b"\n")
        for step in re.findall(rb"(?m)^ +((?:Compiling|Downloaded) \S+ \S+|Blocking .*)", lines):
            self.workshop.on_progress(step.decode(errors="replace"))


def messages_of(ended: Exited) -> list[Message]:
    lines = ended.output.split("\n")
    return [json.loads(line) for line in lines if line.startswith(('{"reason"', '{"packages"'))]


def complaint(ended: Exited) -> str:
    """Cargo's own words, from its first error on."""
    text = "\n".join(line for line in ended.output.split("\n") if not line.startswith("{"))
    return text[max(text.find("error"), 0) :][:4000]
