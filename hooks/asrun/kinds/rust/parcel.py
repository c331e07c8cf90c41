"""A built program, with all that it needs from the target folder, for another machine."""

import mmap
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from platformdirs import user_cache_path

from asrun.base import environment
from asrun.base.errors import CannotRunError, EvidenceError
from asrun.base.processes import Bounds, Exited
from asrun.kinds.artifact import Artifact, Run, Workshop
from asrun.kinds.parcel import PYTHON, Parcel, Receipt, away
from asrun.kinds.rust import driver
from asrun.kinds.rust.binaries import OUTCOMES
from asrun.kinds.rust.runtime import SEARCH_PATH, SHARED_LIBRARY
from asrun.kinds.rust.suite import ending, require_a_test
from asrun.model import Cell, Site

_DRIVER = Path("/.asrun/driver.py")
_OF_THE_BUILD = ("$TARGET", "$TOOLCHAIN")
_BACKTRACES = {"RUST_BACKTRACE", "RUST_LIB_BACKTRACE"}
_LOOKS_AT_ITSELF = re.compile(rb"(?i)backtrace|current_exe|/proc/self/exe")
_NAMELESS_FRAMES = re.compile(r"(?m)^ *\d+:.* <unknown>$|^[Ss]tack backtrace:$|Backtrace \[")
# In the words of the loaders of Linux and macOS, and of the observer.
_NOT_STARTED = re.compile(
    r"error while loading shared libraries: .*|symbol lookup error: .*|Library not loaded: .*"
    r"|version `[^']+' not found(?= \(required by)|\Acannot start .*"
)


def parcel(site: Site, cell: Cell, artifact: Artifact | Run, workshop: Workshop) -> Parcel | Run:
    if isinstance(artifact, Run):
        return artifact
    built, tests = artifact.conclude(Exited(0, "", [])), bool(cell.settings.test)
    command = list(artifact.command)
    where = range(driver.FIRST_PROGRAM, len(command)) if tests else range(1)
    programs = [Path(command[at]) for at in where]
    tools = {Path(at): name for at, name in built.places.items() if name in _OF_THE_BUILD}
    machine = environment.for_program(cell.pass_env, {})
    own = {name: value for name, value in artifact.env.items() if machine.get(name) != value}
    folders = map(Path, own.pop(SEARCH_PATH, "").split(os.pathsep))
    search = [folder for folder in folders if any(map(folder.is_relative_to, tools))]
    ours = tuple(map(str, (site.top, *tools)))
    env = {name: away(v) if v.startswith(ours) else v for name, v in own.items()} | cell.env
    generated = Path(own["OUT_DIR"]).rglob("*") if "OUT_DIR" in own.keys() - cell.env else ()
    needed = [library for program in programs for library in _libraries(program, search)]
    files = {path: path for path in (*needed, *generated) if path.is_file()}
    whole = _BACKTRACES & {*env, *cell.pass_env} or not workshop.strip
    for at, program in zip(where, programs, strict=True):
        files[program] = program if whole else _stripped(program, built, workshop)
        command[at] = away(program)
    if tests:
        files[_DRIVER] = Path(driver.__file__)
        command[: driver.FIRST_PROGRAM - 1] = driver.start(PYTHON, away(_DRIVER))
    notes = {"folder": str(artifact.folder), "stripped": any(files[p] != p for p in programs)}
    notes["mirrors"] = str(user_cache_path("asrun").resolve() / "mirrors")
    libraries = {SEARCH_PATH: list(map(away, search))}
    idle = artifact.idle() if cell.hardware.runner else []
    files |= {path: path for path in map(Path, idle)}
    idle = list(map(away, idle))
    found = Parcel(command, artifact.folder, env, built, files, libraries, notes=notes, idle=idle)
    return replace(found, runner_at=artifact.runner_at)


def conclude(cell: Cell, receipt: Receipt) -> Run:
    built, exited = receipt.built, receipt.exited
    if exited.exit not in (0, 101) and (found := _NOT_STARTED.search(exited.output)):
        raise CannotRunError(f"its binary does not start there: {found[0]}")
    if receipt.notes.get("stripped") and _NAMELESS_FRAMES.search(exited.output):
        raise EvidenceError("it printed a backtrace without its symbols. Pack it with --no-strip.")
    # A short backtrace names a file from the working folder, if it was compiled below that.
    folder, mirrors = (re.escape(str(receipt.notes.get(key))) for key in ("folder", "mirrors"))
    output = re.sub(rf"(?m)(?<=^ {{13}}at ){folder}/", "./", exited.output)
    output = re.sub(rf"{mirrors}/\w+", "", output)  # where a version set is compiled
    outcome = OUTCOMES.get(exited.exit, "error")
    if cell.settings.test:
        require_a_test(cell, exited)
        output, outcome = ending(replace(exited, output=output))
    return replace(
        built,
        output=built.output + output,  # the compiler's warnings come first
        outcome=outcome,
        exit=exited.exit,
        touches=[*built.touches, *(exited.touches or ())],
        observed=built.observed and exited.touches is not None,
    )


def _libraries(program: Path, folders: list[Path]) -> list[Path]:
    """The repository's own, which lie beside it, and the others that any of these names."""
    there = [path for folder in folders for path in sorted(folder.glob("*"))]
    there = [path for path in there if SHARED_LIBRARY.search(path.name) and path.is_file()]
    found = [program, *(path for path in there if path.is_relative_to(program.parents[1]))]
    for path in found:
        found += list(_named_in(path, [other for other in there if other not in found]))
    return found[1:]


def _named_in(path: Path, libraries: list[Path]) -> Iterator[Path]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        yield from (other for other in libraries if content.find(os.fsencode(other.name)) >= 0)


def _stripped(program: Path, built: Run, workshop: Workshop) -> Path:
    """A copy without symbols, unless the program's sources may ask for them."""
    if (copy := program.with_name(f"{program.name}.stripped")).exists():
        return copy
    toolchain = next(Path(at) for at, name in built.places.items() if name == "$TOOLCHAIN")
    tool = next(toolchain.glob("lib/rustlib/*/bin/rust-objcopy"), None)  # it knows every target
    sources = (path.read_bytes() for path in built.files if path.suffix == ".rs")
    if sys.platform != "linux" or not tool or any(map(_LOOKS_AT_ITSELF.search, sources)):
        return program
    command: list[str | Path] = [tool, "--strip-all", program, copy]
    failed = workshop.processes.run(command, program.parent, environment.base(), Bounds(600)).exit
    return program if failed else copy
