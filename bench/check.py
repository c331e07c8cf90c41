"""`asrun check` on the series, against a shell loop over the same cells."""

import os
import shlex
from pathlib import Path

from platformdirs import user_cache_path

from asrun.cell import Cell
from asrun.site import Site
from bench.measure import REPO, Row, timed


def _command(site: Site, cell: Cell) -> str:
    if cell.settings.script:
        folder, words = site.source(cell).parent, ["python", site.source(cell).name]
    else:
        crate = site.crate(cell)
        folder, words = crate.folder, ["cargo", "run", f"--bin={crate.target(cell).name}"]
        words += [*(["--release"] if cell.build == "release" else []), "--"]
    env = [f"{name}={value}" for name, value in cell.env.items()]
    run = shlex.join(["env", *env, *words, *cell.args])
    return f"cd {shlex.quote(str(folder))}; {'' if cell.expect == 'ok' else '! '}{run} || exit"


def measure(folder: Path) -> list[Row]:
    site = Site(REPO)
    target = os.environ.get("CARGO_TARGET_DIR") or user_cache_path("asrun") / "target"
    cells = [cell for cell in site.cells if cell.device == "cpu" and not cell.quote]

    def loop(some: list[Cell]) -> float:
        lines = [f"export CARGO_TARGET_DIR='{target}'", *(_command(site, cell) for cell in some)]
        (folder / "loop.sh").write_text("\n".join(lines))
        return timed("bash loop.sh", folder)

    # Once through the Rust programs, so that both sides have their binaries built.
    rust = [cell for cell in cells if cell.settings.crate]
    loop(rust)
    timed(f"asrun check --device cpu {shlex.join({cell.address for cell in rust})}", REPO)
    ours, theirs = timed("asrun check --device cpu", REPO), loop(cells)
    return [Row(f"Check, {len(cells)} cells", ours, "a shell loop", theirs, 0.6)]
