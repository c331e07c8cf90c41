"""A session of Rust, which rustc builds alone, with the standard library."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from asrun.base import environment
from asrun.base.errors import AsrunError
from asrun.base.processes import Bounds, Exited
from asrun.kinds.artifact import Artifact, Run, Workshop
from asrun.kinds.fence.kind import listing_of
from asrun.kinds.rust.binaries import OUTCOMES
from asrun.kinds.rust.crate import pinned_toolchain
from asrun.kinds.rust.target import bare_sysroot
from asrun.kinds.rust.toolchain import toolchain_of
from asrun.model import Cell, Site
from asrun.model.fences.listing import NAME

_SOURCE = "fence.rs"
_FLAGS = "--edition=2024 -Awarnings --color=never --diagnostic-width=140".split()


def artifact(site: Site, workshop: Workshop, cell: Cell) -> Artifact | Run:
    pinned = pinned_toolchain(site.root, site.top)
    toolchain = toolchain_of(pinned[1] if pinned else "", site.root, workshop.processes)
    scratch = Path(workshop.keep.enter_context(tempfile.TemporaryDirectory(prefix="asrun-")))
    (scratch / _SOURCE).write_text(listing_of(cell).text, "utf-8", newline="\n")
    (scratch / "bin").mkdir()
    program = scratch / "bin" / ("fence.exe" if os.name == "nt" else "fence")
    # The toolchain's own, since rustup would choose by the scratch folder.
    command: list[str | Path] = [toolchain.sysroot / "bin/rustc", _SOURCE, "-o", program, *_FLAGS]
    command += [f"--remap-path-prefix={_SOURCE}={NAME}"]
    if os.name != "nt" and (bare := bare_sysroot(toolchain, scratch / "sysroot")):
        command += ["--sysroot", bare]
    hidden = environment.hidden((), ())["ASRUN_HIDDEN"].split()  # from `env!`
    env = {name: value for name, value in toolchain.env.items() if name not in hidden}
    bounds = Bounds(site.config.limits.build_timeout, setting="build_timeout")
    compiled = workshop.processes.run(command, scratch, env, bounds)
    places = {str(scratch): "$TARGET", str(toolchain.sysroot): "$TOOLCHAIN"}
    built = Run("", "ok", 0, {"rustc": toolchain.version}, places=places)
    if compiled.exit and NAME not in compiled.output:  # no linker, say
        raise AsrunError(f"rustc failed:\n{compiled.output.rstrip()}")
    if compiled.exit:
        return replace(built, output=compiled.output, outcome="compile-error", exit=1)

    def conclude(exited: Exited) -> Run:
        outcome = OUTCOMES.get(exited.exit, "error")
        run = replace(built, output=exited.output, outcome=outcome, exit=exited.exit)
        return replace(run, touches=exited.touches or (), observed=exited.touches is not None)

    env = environment.for_program(cell.pass_env, cell.env)
    return Artifact([str(program)], site.root, env, conclude)
