"""The examples in a library's documentation. Only cargo and rustdoc can run them."""

import json
import os
import re
import shlex
import tempfile
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from asrun.base import environment
from asrun.base.errors import AsrunError, CannotRunError
from asrun.base.observation import Observation, skippable
from asrun.base.processes import Bounds, Exited
from asrun.kinds.kind import command_of
from asrun.kinds.rust import config
from asrun.kinds.rust.build import Build
from asrun.kinds.rust.cargo import complaint
from asrun.kinds.rust.command import IN_ORDER
from asrun.kinds.rust.flags import chosen_flags
from asrun.kinds.rust.target import bare_sysroot
from asrun.model import Cell, Site

_HEADING = re.compile(r"(?m)^ +Doc-tests \S+\r?$")
# A runner from cargo's configuration is left out, as it is for any program.
_WITHOUT_RUNNER = """for word do
  shift
  case $skip$word in --test-runtool*) skip=y ;; *) [ "$skip" ] || set -- "$@" "$word"; skip= ;; esac
done"""


@dataclass(frozen=True)
class DocTests:
    site: Site
    build: Build
    cell: Cell
    held: Callable[[], AbstractContextManager[object]]  # the library, proved and locked

    def none(self) -> Exited:
        """For a pack: what cargo prints if there is none to run."""
        if found := re.search(r"(?m)^(.+): test\r?$", self.run("--list").output):
            raise CannotRunError(
                f"a pack cannot run doc tests, such as {found[1]}: they need the compiler. "
                "Leave them out with 'lib' or a filter."
            )
        return self.run()

    def run(self, *more: str) -> Exited:
        cargo, limits = self.build.cargo, self.site.config.limits
        bounds = Bounds(self.cell.settings.timeout or limits.timeout, limits.output)
        with self.held(), tempfile.TemporaryDirectory(dir=cargo.target.own, prefix="run-") as own:
            command, env = self._command(Path(own, "rustdoc.sh"))
            command += ["--", *self.cell.args, *more]
            observation = Observation(Path(own, "log"))
            if self.build.observe:
                tools = [cargo.target.path, cargo.toolchain.sysroot, config.cargo_home()]
                skipped = skippable(tools, self.build.roots)
                command = observation.command(command, env, skipped, "tied")
            exited = cargo.processes.run(command, cargo.crate.folder, env, bounds)
            branches = observation.branches().values() if self.build.observe else []
        if not (heading := _HEADING.search(exited.output)):
            raise AsrunError(f"cargo cannot run its doc tests:\n{complaint(exited)}")
        output = exited.output[heading.start() :]
        output = output.replace(f"rerun pass `-p {cargo.crate.name} --doc`", "rerun pass `--doc`")
        rustdoc = [branch for branch in branches if "--test" in branch.variables]
        seen = rustdoc and all(branch.whole for branch in rustdoc)
        return Exited(
            exited.exit, output, [t for b in rustdoc for t in b.touches] if seen else None
        )

    def _command(self, wrapper: Path) -> tuple[list[str], dict[str, str]]:
        cargo, cell = self.build.cargo, self.cell
        command, env = cargo.command(("test", "--doc", *self.build.options))
        triple = cargo.cross.triple if cargo.cross else cargo.toolchain.host
        if runner := cell.hardware.runner:
            listed = json.dumps(command_of(self.site, runner), ensure_ascii=False)
            command.append(f'--config=target."{triple}".runner={listed}')
        files, added = config.own_files(cargo.crate), cell.hardware.rustflags
        where = triple, cargo.crate.workspace[0], cargo.toolchain, cargo.processes
        flags = chosen_flags(files, *where, added, "rustdocflags")
        built_with = env.get("CARGO_ENCODED_RUSTFLAGS", "").split("\x1f")
        flags += [flag for flag in built_with if flag.startswith("-Clinker=")]
        env |= {"CARGO_ENCODED_RUSTDOCFLAGS": "\x1f".join(flags)}
        env |= {"CARGO_TERM_QUIET": "false", "CARGO_TERM_VERBOSE": "false"}
        fixed = IN_ORDER | {k: v for k, v in environment.base().items() if k not in env}
        configured = config.variables(files, cell.env)
        wanted = fixed | cell.env | configured
        if os.name == "nt":
            return command, env | wanted
        # In cargo's own environment, the program's variables could change the build.
        words = [
            "env",
            *map("=".join, wanted.items()),
            str(cargo.toolchain.sysroot / "bin/rustdoc"),
        ]
        bare = bare_sysroot(cargo.toolchain, cargo.target.own / "sysroot")
        lines = ["#!/bin/sh", "unset ASRUN_HIDDEN $ASRUN_HIDDEN", "" if runner else _WITHOUT_RUNNER]
        lines.append(
            f'exec {shlex.join([*words, *([f"--sysroot={bare}"] if bare else [])])} "$@"\n'
        )
        wrapper.write_text("\n".join(lines), "utf-8")
        wrapper.chmod(0o700)
        return command, env | {"RUSTDOC": str(wrapper)}
