"""The parts of a cargo build that come from the repository: each compile and each build script."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from asrun.base.observation import Branch, Touch

Message = dict[str, Any]
PROGRAMS = (["bin"], ["example"])


@dataclass(frozen=True)
class Unit:
    package: str  # cargo's id
    folder: str
    target: Message | None  # None for the run of a build script
    made: Path | None  # None if it failed
    tested: bool | None = None  # whether it was compiled as a test, if cargo says so

    @property
    def name(self) -> str:
        """Its package's. An id leaves it out where the folder has the same."""
        address, _, rest = self.package.rpartition("#")
        return rest.partition("@")[0] if "@" in rest else unquote(address.rpartition("/")[2])

    @property
    def is_program(self) -> bool:
        return self.target is not None and self.target["kind"] in PROGRAMS

    @property
    def stamp(self) -> str:
        """Tells what it made from the work of any other build."""
        if not (self.made and self.made.exists()):
            return ""
        stat = self.made.stat()
        return f"{stat.st_ino} {stat.st_mtime_ns} {stat.st_size}"

    def touches(self, branches: Mapping[int, Branch]) -> list[Touch] | None:
        """None if it was not seen to run, or not seen whole."""
        own = [branch for branch in branches.values() if self._ran_as(branch.variables)]
        if not own or not all(branch.whole for branch in own):
            return None
        return list(dict.fromkeys(touch for branch in own for touch in branch.touches))

    def _ran_as(self, variables: Mapping[str, str]) -> bool:
        if variables.get("CARGO_MANIFEST_DIR") != self.folder:
            return False
        if self.tested not in (None, "--test" in variables):
            return False
        crate = self.target and self.target["name"].replace("-", "_")
        program = "CARGO_BIN_NAME" in variables
        return (variables.get("CARGO_CRATE_NAME"), program) == (crate, self.is_program)


def kind_in(message: Message) -> str:
    """Of its target. Cargo names a library by its types, such as `rlib` or `proc-macro`."""
    kind = message["target"]["kind"][0]
    return str(kind) if kind in ("bin", "example", "test", "bench", "custom-build") else "lib"


def local_units(messages: list[Message]) -> Iterator[tuple[Unit, bool | None]]:
    """Each with whether cargo left it as it was, which it does not say of a build script's run.

    Those come first, since what they write is a result to the compiler that reads it.
    """
    local = [m for m in messages if str(m.get("package_id")).startswith("path+")]
    folders = {m["package_id"]: os.path.dirname(m["manifest_path"]) for m in local if "target" in m}
    for message in sorted(local, key=lambda message: "target" in message):
        package, target = message["package_id"], message.get("target")
        if message["reason"] == "build-script-executed" and package in folders:
            output = Path(message["out_dir"]).with_name("output")
            yield Unit(package, folders[package], None, output), None
        elif message["reason"] == "compiler-artifact":
            made = Path(message["executable"] or message["filenames"][0])
            tested = message["profile"]["test"]
            yield Unit(package, folders[package], target, made, tested), message["fresh"]
        elif message["reason"] == "compiler-message" and message["message"]["level"] == "error":
            yield Unit(package, folders[package], target, None), False
