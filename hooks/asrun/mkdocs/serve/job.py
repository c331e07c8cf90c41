"""Some cells that run in the background."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from queue import SimpleQueue

from asrun.base.errors import AsrunError
from asrun.base.files import normal
from asrun.base.observation import WRITES
from asrun.kinds import kind_of
from asrun.kinds.rust.sources import from_text
from asrun.mkdocs.serve.census import Census, explained
from asrun.model import Cell
from asrun.records import Result, accepting, findings
from asrun.report.log import inert
from asrun.report.notices import recorded
from asrun.run.fork import WarmPool
from asrun.run.runner import Runner

log = logging.getLogger("mkdocs.plugins.asrun")


class Job:
    """Its thread only writes records, sets `step` and fills `results`."""

    def __init__(
        self, census: Census, cells: list[Cell], warm: WarmPool, wake: Callable[[], None]
    ) -> None:
        self.site, self.began = census.site, time.monotonic()
        self.step = ""
        self.changed: set[Path] = set()  # since it began
        self.pending = {cell.file: census.inputs[cell.file] for cell in cells}  # as they began
        self.results: SimpleQueue[Result] = SimpleQueue()
        self._runner = Runner(census.site, warm, on_progress=self._note, fetches=False)
        self.thread = threading.Thread(target=self._run, args=[cells, wake], daemon=True)
        self.thread.start()

    def end(self) -> None:
        self._runner.processes.stop()

    def touched(self, *actions: str) -> set[Path]:
        """So far, where runs are observed."""
        names = {t.path for t in self._runner.processes.touches() if t.action in actions}
        return {normal(Path(name)) for name in names}

    def is_obsolete(self, census: Census) -> bool:
        """It may be the endless loop that was just repaired."""
        changed = self.changed and self.changed - self.touched(*WRITES)
        pending = [file for file in self.pending if census.covers(file)]
        if not changed:
            return not census.cells.keys() >= set(pending)
        if not all(census.still(file, self.pending[file]) for file in pending):
            return True
        # No record lists a file yet that this run is the first to read.
        read = self.touched("read")
        for cell in (census.cells[file] for file in pending):
            if (kind := kind_of(census.site, cell)).compiles:
                with suppress(AsrunError, OSError):
                    read |= from_text([kind.source(cell)])
        return bool(census.site.repository.own(read & changed))

    def _note(self, step: str) -> None:
        self.step = step

    def _run(self, cells: list[Cell], wake: Callable[[], None]) -> None:
        site, left = self.site, set(cells)
        try:
            with accepting(site) as accept, closing(self._runner.run(cells)) as results:
                for finding in findings(site, results):
                    if self._runner.processes.stopped.is_set():
                        return
                    if (finding := accept(finding)).result.record:
                        log.info(inert(f"asrun: {recorded(finding)}"))
                    left.discard(finding.cell)
                    self.results.put(finding.result)
                    wake()
        except Exception as error:
            if not left:
                log.error(inert(f"asrun: {explained(error)}"))
            for cell in left:
                self.results.put(Result(cell, None, "broken", explained(error)))
            wake()
