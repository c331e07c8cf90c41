"""What a device asks of cargo: a target, compiler flags, a linker and variables."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from asrun.base.errors import AsrunError, CannotRunError
from asrun.base.files import digest_of
from asrun.base.processes import Bounds, Processes
from asrun.kinds.rust import config
from asrun.kinds.rust.crate import Crate
from asrun.kinds.rust.flags import chosen_flags
from asrun.kinds.rust.toolchain import Toolchain
from asrun.model.schema import Device

# Rust's names for Linux targets, and the prefixes of their GNU cross compilers.
_GNU = re.compile(r"(arm(?=v)|riscv64|[^-]+)[^-]*-unknown-(linux-gnu\w*)")
_WRONG_LINKER = re.compile(
    r"linking with `cc` failed.*"
    r"(?:file in wrong format|is incompatible with|unrecognized command.line option)"
)


@dataclass(frozen=True)
class Cross:
    """It names a target even for this machine, which keeps the flags from build scripts and macros.

    Cargo hashes the flags into each artifact's name, so devices do not displace each other's.
    """

    triple: str
    env: dict[str, str]  # to add to cargo's

    def blame_linker(self, output: str) -> None:
        """After a failed build, which would otherwise pass for a compile error."""
        if _WRONG_LINKER.search(output):
            cause = f"cc cannot link for {self.triple}."
            raise CannotRunError(f"{cause} Install a linker, and name it as the device's 'linker'.")


def cross_of(device: Device, crate: Crate, toolchain: Toolchain, processes: Processes) -> Cross:
    files = config.own_files(crate)
    targets = [file.table.get("build", {}).get("target") for file in reversed(files)]
    named = next(name for name in (device.target, *targets, "host-tuple") if name)
    triple = named if isinstance(named, str) and named != "host-tuple" else toolchain.host
    _require_target(triple, crate.folder, toolchain, processes)
    flags = chosen_flags(files, triple, crate.workspace[0], toolchain, processes, device.rustflags)
    if linker := device.linker or _usual_linker(triple, flags, crate, toolchain):
        if device.linker != "rust-lld" and not shutil.which(linker):  # rustc brings that one
            raise CannotRunError(
                f"its build for {triple} needs the linker {linker}. Install it, "
                "or name another as the device's 'linker'."
            )
        flags.append(f"-Clinker={linker}")
    if (
        device.build_env
    ):  # cargo sees a variable's change only where a crate declares that it reads it
        flags.append(f"-Cmetadata={digest_of(sorted(device.build_env.items()))}")
    return Cross(triple, device.build_env | {"CARGO_ENCODED_RUSTFLAGS": "\x1f".join(flags)})


def _require_target(triple: str, folder: Path, toolchain: Toolchain, processes: Processes) -> None:
    if (toolchain.sysroot / "lib/rustlib" / triple / "lib").is_dir():
        return
    known = processes.run(["rustc", "--print=target-list"], folder, toolchain.env, Bounds(60))
    if triple not in known.output.split():
        raise AsrunError(
            f"Rust has no target '{triple}'. Correct the device's 'target' in asrun.toml; "
            "`rustc --print target-list` names all."
        )
    channel = toolchain.env.get("RUSTUP_TOOLCHAIN")
    command = f"rustup target add {triple}" + (f" --toolchain {channel}" if channel else "")
    raise CannotRunError(f"Rust's target {triple} is not installed. Run `{command}`.")


def _usual_linker(triple: str, flags: list[str], crate: Crate, toolchain: Toolchain) -> str:
    """Unless somebody has named one: rustc would call `cc`, which links for this machine only."""
    files = [*config.own_files(crate), *config.outside_files(crate)]
    tables = [item for file in files for item in file.table.get("target", {}).items()]
    named = (
        f"CARGO_TARGET_{re.sub(r'[-.]', '_', triple).upper()}_LINKER" in os.environ,
        any("linker" in t for name, t in tables if name == triple or name.startswith("cfg(")),
        any("linker=" in flag for flag in flags),
    )
    gnu = _GNU.fullmatch(triple)
    return f"{gnu[1]}-{gnu[2]}-gcc" if gnu and triple != toolchain.host and not any(named) else ""
