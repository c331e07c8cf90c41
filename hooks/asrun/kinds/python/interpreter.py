"""Making a script ready to run, and finding what it depended on."""

import os
import sys
import sysconfig
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from asrun.base import environment
from asrun.base.files import normal
from asrun.base.processes import Exited
from asrun.kinds.artifact import Artifact, Run, Workshop
from asrun.kinds.kind import Kind, roots
from asrun.kinds.python.editable import own_copies
from asrun.kinds.python.imports import require_imports, used_packages
from asrun.kinds.python.pins import Pins
from asrun.kinds.python.script import Script
from asrun.kinds.python.trace import TRACER, Trace
from asrun.model import Cell, Outcome

if TYPE_CHECKING:
    from asrun.kinds.python.environment import Environment

PLACES = {
    sysconfig.get_path("purelib"): "site-packages",
    sysconfig.get_path("platlib"): "site-packages",
    sysconfig.get_path("stdlib"): "$PYTHON",
    sys.executable: "python",
    str(TRACER): "$TRACER",
    sys.prefix: "$PREFIX" if sys.prefix != sys.base_prefix else sys.prefix,
}


def prepare(
    kind: Kind, workshop: Workshop, cell: Cell, own: "Environment | None" = None
) -> Artifact:
    """`own` is the environment of its version set."""
    site, path = kind.site, kind.source(cell)
    folder, pins = path.parent, site.part(Pins)
    env = environment.for_program(cell.pass_env, cell.env)
    script, search, tops = surroundings(kind, cell, env)
    if own:
        own.require_imports(script)
    else:
        require_imports(path, script, search, pins)
    python, places = (str(own.interpreter), own.places) if own else (sys.executable, PLACES)
    packages = own.used_packages if own else partial(used_packages, pins=pins)
    trace = Path(workshop.keep.enter_context(tempfile.TemporaryDirectory(prefix="asrun-")), "trace")
    trace.touch()
    env["PYTHONPATH"] = os.pathsep.join([str(TRACER), *_extra(env)])
    if own or sys.prefix != sys.base_prefix:  # as if activated, so that a child's Python is this
        env["PATH"] = os.pathsep.join(filter(None, [os.path.dirname(python), env.get("PATH")]))
    env |= {"ASRUN_TOP": "\n".join(tops), "ASRUN_TRACE": str(trace), **script.steps}

    def conclude(exited: Exited) -> Run:
        traced = Trace.read(trace)
        files, modules = traced.files | own_file(kind, cell), set(traced.names("i"))
        used, versions = packages(script, modules, files, exited)
        outcome: Outcome = "error" if exited.exit else "ok"
        seen = [touch for touch in exited.touches or () if touch.path != str(trace)]
        run = Run(exited.output, outcome, exited.exit, versions, files, frozenset(used), places)
        touches = [*traced.touches(seen, search), *own_copies(site, seen)]
        return replace(run, touches=touches, observed=exited.touches is not None)

    # Only a script's first imports are safe to share, and a GPU's state does not survive a fork.
    named = [name for name in site.config.preload if name.split(".")[0] in script.leading]
    forks = script.may_fork and cell.device == "cpu" and search[0] == folder and not own
    preload = (*script.leading, *named) if forks else ()
    command = [python, path.name, *cell.args]
    return Artifact(command, folder, env, conclude, preload, lambda: [python, "-c", "pass"])


def surroundings(
    kind: Kind, cell: Cell, env: dict[str, str]
) -> tuple[Script, list[Path], list[str]]:
    """The script, the folders in which it finds modules, and those whose files are traced."""
    site, path = kind.site, kind.source(cell)
    folder = path.parent
    tops = [os.path.commonpath([site.top, folder]), *map(str, roots(kind, cell))]
    # Python looks for a linked script's modules beside the file itself.
    beside = path.resolve().parent if path.is_symlink() else folder
    search = [beside, *(normal(folder / name) for name in _extra(env))]
    inside = [entry for entry in search if any(map(entry.is_relative_to, tops))]
    inline = kind.inline(cell)
    script = Script.read(path, inside, inline.text.encode() if inline else None)
    return script, search, list(dict.fromkeys(tops))


def own_file(kind: Kind, cell: Cell) -> set[Path]:
    return set() if kind.inline(cell) else {kind.source(cell)}


def _extra(env: dict[str, str]) -> list[str]:
    return [name for name in env.get("PYTHONPATH", "").split(os.pathsep) if name]
