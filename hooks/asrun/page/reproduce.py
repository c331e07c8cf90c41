"""The command that runs a cell without asrun, from the top of the repository."""

import os
import shlex
from pathlib import Path

from asrun.kinds import kind_of
from asrun.model import Cell, Site
from asrun.model.fences.cell import FenceCell, FencePart

# For printf, so that the command is one line.
_ESCAPES = {code: f"\\0{code:03o}" for code in range(32)}
_ESCAPES |= str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t"})


def command(site: Site, cell: Cell, writes: bool = False) -> str:
    folder, words = kind_of(site, cell).command(cell)
    env = [f"{name}={shlex.quote(value)}" for name, value in cell.env.items()]
    env += ["ASRUN_OUT=."] if writes else []
    if isinstance(cell, FenceCell | FencePart):  # asrun runs it, and sets these itself
        env = []
    run = " ".join([*env, shlex.join(words)])
    if cell.settings.stdin:
        run = f"printf %b {shlex.quote(cell.settings.stdin.translate(_ESCAPES))} | {run}"
    relative = Path(os.path.relpath(folder, site.top)).as_posix()
    return run if relative == "." else f"(cd {shlex.quote(relative)} && {run})"
