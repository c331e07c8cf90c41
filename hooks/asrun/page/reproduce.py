"""The command that runs a cell without asrun, from the top of the repository."""

import os
import shlex
from pathlib import Path

from asrun.cell import Cell
from asrun.site import Site


def command(site: Site, cell: Cell) -> str:
    if cell.settings.script:
        script = site.source(cell)
        folder, words = script.parent, ["python", script.name, *cell.args]
    else:
        folder, words = site.crate(cell).folder, _cargo(site, cell)
    env = [f"{name}={shlex.quote(value)}" for name, value in cell.env.items()]
    run = " ".join([*env, shlex.join(words)])
    relative = Path(os.path.relpath(folder, site.top)).as_posix()
    return run if relative == "." else f"(cd {shlex.quote(relative)} && {run})"


def crate_name(site: Site, cell: Cell) -> str:
    """The binary's name as its symbols spell it; nothing for a script."""
    return site.crate(cell).target(cell).name.replace("-", "_") if cell.settings.crate else ""


def _cargo(site: Site, cell: Cell) -> list[str]:
    crate = site.crate(cell)
    target, features = crate.target(cell), crate.features(cell)
    profile = {"debug": [], "release": ["--release"]}.get(cell.build, ["--profile", cell.build])
    words = ["cargo", "run", "-q", "--locked", *profile, f"--{target.kind}", target.name]
    if features:
        words += ["--features", ",".join(features)]
    return [*words, "--", *cell.args] if cell.args else words
