"""`asrun check` on the series, against a shell loop over the same cells."""

import shlex
from pathlib import Path

from asrun.api import Cell, Site, command, target_folder
from bench.measure import REPO, Row, timed

CHECK = "asrun check --device cpu --version locked"  # as in CI
SLOW = ("checks/burn", "p01/burn", "ops/burn")  # CI leaves their release builds out too


def measure(folder: Path) -> list[Row]:
    site = Site(REPO)
    experiments = [path.stem for path in site.manifests]  # only asrun can run a fence
    programs = site.of_programs(*experiments)
    cells = [cell for cell in programs if (cell.device, cell.version) == ("cpu", "locked")]
    cells = [c for c in cells if not (c.address.startswith(SLOW) and "release" in c.axes.values())]
    check = f"{CHECK} {shlex.join(f'--skip={program} release' for program in SLOW)}"

    def loop(some: list[Cell]) -> float:
        lines = [f"cd {shlex.quote(str(REPO))}", f"export CARGO_TARGET_DIR='{target_folder()}'"]
        lines += [f"{'! ' * (c.expect != 'ok')}{command(site, c)} || exit" for c in some]
        (folder / "loop.sh").write_text("\n".join(lines))
        return timed("bash loop.sh", folder)

    # Once through the Rust programs, so that both sides have their binaries built.
    rust = [cell for cell in cells if "build" in cell.axes]
    loop(rust)
    timed(f"{check} {shlex.join({cell.address for cell in rust})}", REPO)
    ours, theirs = timed(f"{check} {shlex.join(experiments)}", REPO), loop(cells)
    return [Row(f"Check, {len(cells)} cells", ours, "a shell loop", theirs, 0.33)]
