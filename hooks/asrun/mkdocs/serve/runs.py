"""What runs: each cell that is not current, unless it has failed on the files as they are."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import now, saved_since
from asrun.base.observation import WRITES
from asrun.kinds import kind_of
from asrun.mkdocs.refresh import ROUNDS
from asrun.mkdocs.serve.census import Census, Inputs
from asrun.mkdocs.serve.job import Job
from asrun.model import Cell, Site
from asrun.model.fences.cell import FenceCell
from asrun.records import Result, inputs_now, is_required
from asrun.report.log import inert
from asrun.run.fork import WarmPool

log = logging.getLogger("mkdocs.plugins.asrun")
MOST_EXCUSES = 8


@dataclass(frozen=True)
class _Failure:
    message: str  # empty where the page's own mark says enough: another device is not here
    inputs: Inputs
    written: object


class Runs:
    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._warm = WarmPool()
        self._jobs: list[Job] = []
        self._threads: list[threading.Thread] = []
        self._failures: dict[str, _Failure] = {}  # by record file
        self._doubted: set[str] = set()  # failures to try again, while they stay on the page
        self._excused: set[Path] = set()  # what changed during runs, and brought a second try
        self._unsteady: set[str] = set()  # failures whose inputs changed while they ran
        self._last_end = 0.0

    @property
    def running(self) -> frozenset[str]:
        return frozenset(self._pending() - self._failures.keys())

    @property
    def failures(self) -> dict[str, str]:
        return {file: f.message for file, f in self._failures.items() if f.message}

    @property
    def step(self) -> str:
        return next((job.step for job in self._jobs if job.step), "")

    @property
    def wants_census(self) -> bool:
        return bool(self._doubted & (self._failures.keys() - self._pending()))

    @property
    def unsettled(self) -> set[str]:
        return self._pending() | self.failures.keys()

    def written(self) -> set[Path]:
        """By the programs that are running."""
        return {path for job in self._jobs for path in job.touched(*WRITES)}

    def began_within(self, seconds: float) -> bool:
        return any(time.monotonic() - job.began < seconds for job in self._jobs)

    def notice(self, sources: set[Path], causes: set[Path]) -> None:
        """A failure may have any cause, such as a missing package, so any change may cure it.

        But a failing program may write files itself, and must not be run for ever because of it.
        """
        for job in self._jobs:
            job.changed |= sources
        stamped = (path if path.exists() else path.parent for path in causes)
        if not self._jobs and any(saved_since(path, self._last_end) for path in stamped):
            self._excused.clear()
        elif causes - self._excused and len(self._excused) < MOST_EXCUSES:
            self._excused |= causes
        else:
            return
        self._doubted |= self._failures.keys() | self._pending()

    def collect(self) -> list[str]:
        """Takes in the results so far. Returns the records that were written."""
        written = []
        for job in self._jobs:
            while not job.results.empty():
                result = job.results.get()
                inputs = job.pending.pop(file := result.cell.file)
                self._last_end = now() + 0.02  # files are stamped by a clock that ticks
                if result.record:
                    written.append(file)
                    self._failures.pop(file, None)
                else:
                    self._fail(result, inputs, job.site)
        self._jobs = [job for job in self._jobs if job.pending]
        return written

    def steer(self, census: Census) -> set[str]:
        """Ends what is obsolete and starts what is missing. Returns what it started."""
        for job in [job for job in self._jobs if job.is_obsolete(census)]:
            job.end()
            self._jobs.remove(job)
        for file, failure in list(self._failures.items()):
            if census.covers(file) and not _stands(failure, file, census):
                del self._failures[file]
        due = census.behind - self._pending() - (self._failures.keys() - self._doubted)
        self._doubted -= due
        cells = [cell for file, cell in census.cells.items() if file in due]
        for slow in (False, True):  # so that nothing quick waits for a compiler
            if some := [cell for cell in cells if kind_of(census.site, cell).compiles == slow]:
                self._jobs.append(job := Job(census, some, self._warm, self._wake))
                self._threads = [*filter(threading.Thread.is_alive, self._threads), job.thread]
        return due

    def close(self) -> None:
        for job in self._jobs:
            job.end()
        for thread in self._threads:
            thread.join()
        self._warm.close()

    def _pending(self) -> set[str]:
        return {file for job in self._jobs for file in job.pending}

    def _fail(self, result: Result, inputs: Inputs, site: Site) -> None:
        cell, message = result.cell, result.message
        if result.fault == "skipped":
            told = f"{cell.place()}: {cell.name} cannot run here: {message}"
            message = told if is_required(cell) else ""
        if message and message not in self.failures.values():
            log.error(inert(f"asrun: {message}"))
        inputs = (result.rejected.inputs if result.rejected else {}) | inputs
        with suppress(AsrunError):
            if (present := inputs_now(site.reopened(), cell, inputs)) == inputs:
                self._unsteady.discard(cell.file)
            elif cell.file in self._unsteady:  # twice in a row: it changes them itself
                inputs = present
            else:
                self._unsteady.add(cell.file)
        self._failures[cell.file] = _Failure(message, inputs, _written(cell))


def run_all(site: Site) -> dict[str, str]:
    """Waits for the runs, and returns their failures."""
    runs = Runs(lambda: None)
    try:
        for _ in range(ROUNDS):
            runs.steer(Census(site.reopened()))
            if not runs.running:
                break
            while runs.running:
                time.sleep(0.05)
                runs.collect()
    finally:
        runs.close()
    return runs.failures


def _stands(failure: _Failure, file: str, census: Census) -> bool:
    same = file in census.behind and failure.written == _written(census.cells[file])
    return same and census.still(file, failure.inputs)


def _written(cell: Cell) -> object:
    """What is no input, and yet can change a failure: a time limit, or the line that it names."""
    return cell.settings, cell.places if isinstance(cell, FenceCell) else None
