"""The command that runs a cell without asrun, from the top of the repository."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from asrun.base.groups import group_by
from asrun.kinds import kind_of
from asrun.model import Cell, Site, download
from asrun.model.fences.cell import FenceCell, FencePart

# For printf, so that the command is one line.
_ESCAPES = {code: f"\\0{code:03o}" for code in range(32)}
_ESCAPES |= str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t"})


def command(site: Site, cell: Cell, writes: bool = False) -> str:
    folder, words = kind_of(site, cell).command(cell)
    env = [f"{name}={shlex.quote(value)}" for name, value in cell.env.items()]
    env += ["ASRUN_OUT=."] if writes else []
    env += [f"{download.VARIABLE}=downloads"] if cell.downloads else []
    if isinstance(cell, FenceCell | FencePart):  # asrun runs it, and sets these itself
        env = []
    run = " ".join([*env, shlex.join(words)])
    if cell.settings.stdin:
        run = f"printf %b {shlex.quote(cell.settings.stdin.translate(_ESCAPES))} | {run}"
    run = " && ".join([*_fetching(cell), run])
    relative = Path(os.path.relpath(folder, site.top)).as_posix()
    return run if relative == "." else f"(cd {shlex.quote(relative)} && {run})"


def _fetching(cell: Cell) -> Iterator[str]:
    for same in group_by(cell.downloads, lambda each: (each.model, each.revision or "")):
        model, revision = same[0].model, same[0].revision
        words = ["hf", "download", model, *(each.file for each in same)]
        words += ["--revision", revision] if revision else []
        yield shlex.join([*words, "--local-dir", f"downloads/{model}"])
