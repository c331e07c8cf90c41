"""A program that does nothing, compiled as a device's programs are, to try its runner with."""

import tempfile
from pathlib import Path

from asrun.base.processes import Bounds
from asrun.kinds.rust.cargo import Cargo
from asrun.kinds.rust.cross import cross_of


def idle_command(cargo: Cargo) -> list[str]:
    """Nothing for a target that has no standard library."""
    cross = cargo.cross or cross_of(cargo.device, cargo.crate, cargo.toolchain, cargo.processes)
    folder = Path(cargo.workshop.keep.enter_context(tempfile.TemporaryDirectory(prefix="asrun-")))
    (source := folder / "idle.rs").write_text("fn main() {}")
    flags = filter(None, cross.env["CARGO_ENCODED_RUSTFLAGS"].split("\x1f"))
    command = ["rustc", str(source), f"--target={cross.triple}", *flags, "-Cstrip=symbols"]
    command += [f"--out-dir={folder / 'out'}", "--cap-lints=allow"]
    env = cargo.toolchain.env | cross.env
    ended = cargo.processes.run(command, cargo.crate.workspace[0], env, Bounds(cargo.seconds))
    # Its ending is the target's, such as `.wasm`, and comes before those of its debug files.
    return [] if ended.exit else [str(min(folder.glob("out/idle*")))]
