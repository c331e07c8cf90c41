"""Running a Python script, and finding what it depended on."""

import os
import re
import sys
import sysconfig
import tempfile
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from asrun.cell import Cell
from asrun.pins import canonical
from asrun.run import environment, packages
from asrun.run.fork import TRACER, Warm, WarmPool, may_fork
from asrun.run.process import Bounds, Processes
from asrun.run.run import CannotRunError, Run
from asrun.run.script import Script
from asrun.schema import Outcome
from asrun.site import Site

_PLACES = {
    sysconfig.get_path("purelib"): "site-packages",
    sysconfig.get_path("platlib"): "site-packages",
    sysconfig.get_path("stdlib"): "$PYTHON",
    sys.executable: "python",
    sys.prefix: "$PREFIX" if sys.prefix != sys.base_prefix else sys.prefix,
}


class Python:
    def __init__(self, site: Site, cell: Cell) -> None:
        self.site = site
        self.cell = cell
        self.path = site.source(cell)
        self.folder = self.path.parent
        self.env = environment.for_program(cell)
        extra = [name for name in self.env.get("PYTHONPATH", "").split(os.pathsep) if name]
        top = os.path.commonpath([site.top, self.folder])
        self.search = [Path(os.path.normpath(self.folder / name)) for name in (".", *extra)]
        self.script = Script.read(self.path, [p for p in self.search if p.is_relative_to(top)])
        self.env["PYTHONPATH"] = os.pathsep.join([str(TRACER), *extra])
        self.env["ASRUN_TOP"] = top

    def require_tools(self) -> None:
        named = {canonical(name) for name in self.script.imports} & self.site.pins.keys()
        packages.require({"python", *named}, self.site.pins)
        for name in self.script.leading:
            beside = PathFinder.find_spec(name, [str(folder) for folder in self.search])
            if not (beside or name in sys.modules or find_spec(name)):
                raise CannotRunError(f"{self.path.name} imports {name}, which is not installed.")

    def warm(self, pool: WarmPool | None) -> Warm | None:
        """The process to fork, started if need be. Only the first imports are safe to share."""
        config = self.site.config
        named = [name for name in config.preload if name.split(".")[0] in self.script.leading]
        if pool and config.fork and self.cell.device == "cpu" and self.script.leading:
            modules = [*self.script.leading, *named]
            return pool.get(self.folder, self.env, modules) if may_fork(self.script) else None
        return None

    def run(self, processes: Processes, bounds: Bounds, pool: WarmPool | None) -> Run:
        with tempfile.TemporaryDirectory(prefix="asrun-") as scratch:
            trace = Path(scratch, "trace")
            trace.touch()
            warm = self.warm(pool)
            ended = warm and warm.run(self.path, self.cell.args, trace, processes, bounds)
            shared = warm.trace if warm and ended else b""
            if not ended:
                trace.write_bytes(b"")
                command = [sys.executable, self.path.name, *self.cell.args]
                env = {**self.env, "ASRUN_TRACE": str(trace)}
                ended = processes.run(command, self.folder, env, bounds)
            entries = os.fsdecode(shared + trace.read_bytes()).split("\0")
        files = _read(entries)
        used = self._used({entry[1:] for entry in entries if entry[:1] == "i"}, files)
        versions = packages.require({"python", *used}, self.site.pins)
        outcome: Outcome = "error" if ended.exit else "ok"
        return Run(ended.output, outcome, ended.exit, versions, files, frozenset(used), _PLACES)

    def _used(self, modules: set[str], files: frozenset[Path]) -> set[str]:
        """The packages that the script imports, and the pinned ones that it names or they need.

        Not those that a package merely tries to import: they vary by machine.
        """
        sources = b" ".join(
            path.read_bytes() for path in {self.path, *files} if path.suffix == ".py"
        )
        words = {word.decode() for word in re.findall(rb"\w+", sources)}
        direct = packages.providers(modules & self.script.imports)
        needed = packages.with_requirements(direct | packages.providers(modules & words))
        return direct | (needed & packages.providers(modules) & self.site.pins.keys())


def _read(entries: list[str]) -> frozenset[Path]:
    """A file that the script wrote before reading is a result, not an input."""
    first: dict[str, str] = {}
    for entry in entries:
        if entry[:1] in ("r", "w"):
            first.setdefault(entry[1:], entry[0])
    paths = [Path(name) for name, kind in first.items() if kind == "r"]
    return frozenset(path for path in paths if path.is_file() and path.parent != TRACER)
