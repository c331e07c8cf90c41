"""Timing commands, and a row of the results."""

import statistics
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

REPO = Path(__file__).parents[1]
ROUNDS = 5


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    peer: str
    theirs: float
    target: float | None = None  # the highest ratio that meets it
    unit: str = "s"

    @property
    def met(self) -> bool:
        return self.target is None or self.ours <= self.target * self.theirs

    def __str__(self) -> str:
        verdict = "" if self.target is None else "met" if self.met else "MISSED"
        cells = (
            self.work,
            f"{self.ours:.2f} {self.unit}",
            f"{self.peer}: {self.theirs:.2f} {self.unit}",
            f"{self.ours / self.theirs:.2f}",
            self.target or "",
            verdict,
        )
        return f"| {' | '.join(map(str, cells))} |"


def timed(command: str, folder: Path) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"`{command}` failed in {folder}:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - started


def medians(work: Mapping[str, Callable[[], float]], rounds: int = ROUNDS) -> dict[str, float]:
    """In turns, so that a slow minute of the machine falls on all alike."""
    times = [{name: run() for name, run in work.items()} for _ in range(rounds)]
    return {name: statistics.median(found[name] for found in times) for name in work}


def write(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
