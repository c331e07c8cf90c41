"""`asrun status` on 1,000 and 10,000 cells, all of them current."""

import os
import subprocess
from pathlib import Path

from bench.measure import Row, medians, timed, write

CASES = 20
_CRATE = {
    "crate/Cargo.toml": '[package]\nname = "quick"\nversion = "0.1.0"\nedition = "2021"\n',
    "crate/src/main.rs": 'fn main() { println!("{:?}", std::env::args().nth(1)); }\n',
}


def _site(folder: Path, cells: int) -> None:
    """Real records, from a binary since it starts in a millisecond."""
    manifest = '[rust]\ncrate = "../crate"\n' + "".join(
        f"cases.c{n} = {{}}\n" for n in range(CASES)
    )
    write(folder, {f"experiments/e{n}.toml": manifest for n in range(cells // CASES)})
    write(folder, _CRATE | {"mkdocs.yml": "site_name: Bench\n", "docs/index.md": "# Home\n"})
    timed("(cd crate && cargo generate-lockfile) && asrun record", folder)


def _megabytes(folder: Path) -> float:
    child = subprocess.Popen(["asrun", "status"], cwd=folder, stdout=subprocess.DEVNULL)
    return os.wait4(child.pid, 0)[2].ru_maxrss / 1024  # Linux counts in kB


def measure(folder: Path) -> list[Row]:
    small, large = folder / "small", folder / "large"
    _site(small, 1_000)
    _site(large, 10_000)
    times = medians(
        {
            "small": lambda: timed("asrun status", small),
            "large": lambda: timed("asrun status", large),
            "mkdocs": lambda: timed("mkdocs build", small),
        }
    )
    return [
        Row("Status, 1,000 cells", times["small"], "a one-page build", times["mkdocs"], 1),
        Row("Status, 10,000 cells", times["large"], "1,000 cells", times["small"], 12),
        Row("Status, 10,000 cells, memory", _megabytes(large), "the limit", 200, 1, "MB"),
    ]
