"""Running cells on a cluster: each batch goes to an idle worker that has its device.

Dask would wait for ever for a worker that is gone, so batches are handed out from here.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from asrun.cell import Cell
from asrun.errors import AsrunError
from asrun.inputs import Inputs
from asrun.remote import worker as tasks
from asrun.remote.agent import Answer, Request
from asrun.remote.pool import Pool, Worker
from asrun.result import Result
from asrun.site import Site

MOST_LOSSES = 3
POLL_SECONDS = 0.1


@dataclass(eq=False)
class Batch:
    """Cells of one device that one cargo call, or one warm process, serves."""

    cells: list[Cell]
    refusals: dict[Worker, str] = field(default_factory=dict)  # these lack a tool
    losses: int = 0


@dataclass
class ClusterRunner:
    """Has the interface of `Runner`."""

    site: Site
    pool: Pool
    jobs: int | None
    fork: bool
    on_notice: Callable[[str], None]

    def run(self, cells: Sequence[Cell]) -> Generator[Result, None, None]:
        """One result for each cell, as their batches end."""
        waiting = self._batches(cells)
        running: dict[Worker, tuple[Batch, Any]] = {}
        self.pool.refresh()
        if not self.pool.workers:
            raise AsrunError("the scheduler has no workers. Start one with `dask worker ADDRESS`.")
        while waiting or running:
            for worker, (batch, future) in list(running.items()):
                if future.done() or worker not in self.pool.workers:
                    del running[worker]
                    yield from self._ended(worker, batch, future, waiting)
            for batch in list(waiting):
                able = self._able(batch)
                if idle := [worker for worker in able if worker not in running]:
                    request = Request([cell.file for cell in batch.cells], self.jobs, self.fork)
                    running[idle[0]] = batch, self.pool.submit(idle[0], tasks.run, request)
                elif able or any(worker.survey for worker in self.pool.workers):
                    continue
                else:
                    yield from self._unserved(batch)
                waiting.remove(batch)
            time.sleep(POLL_SECONDS)
            self.pool.refresh()

    def _batches(self, cells: Sequence[Cell]) -> list[Batch]:
        """Other devices come before the CPU, which any worker has, and crates before scripts."""
        groups = defaultdict(list)
        for cell in sorted(cells, key=lambda c: (c.device == "cpu", not c.settings.crate)):
            crate = self.site.crate(cell) if cell.settings.crate else None
            source = (crate.folder, crate.features(cell)) if crate else self.site.source(cell)
            groups[source, cell.device, cell.build].append(cell)
        return [Batch(group) for group in groups.values()]

    def _able(self, batch: Batch) -> list[Worker]:
        offering = [w for w in self.pool.workers if batch.cells[0].device in w.devices]
        able = [worker for worker in offering if worker not in batch.refusals]
        return able if batch.losses < MOST_LOSSES else []

    def _ended(
        self, worker: Worker, batch: Batch, future: Any, waiting: list[Batch]
    ) -> Iterator[Result]:
        try:
            answers: list[Answer] = future.result(timeout=30 if future.done() else 0)
        except Exception as error:  # Dask raises here whatever was raised there
            self.pool.refresh()
            if worker in self.pool.workers:
                message = f"on worker {worker.name}: {error}"
                yield from (Result(cell, None, "broken", message) for cell in batch.cells)
            else:
                self.on_notice(f"worker {worker.name} went away; its cells wait for another.")
                waiting.append(replace(batch, losses=batch.losses + 1))
            return
        cells = {cell.file: cell for cell in batch.cells}
        results = [answer.result(cells[answer.cell]) for answer in answers]
        if skipped := [result for result in results if result.fault == "skipped"]:
            refusals = batch.refusals | {worker: skipped[0].message}
            waiting.append(Batch([result.cell for result in skipped], refusals, batch.losses))
        inputs = Inputs(self.site)
        yield from (_vetted(r, worker, inputs) for r in results if r.fault != "skipped")

    def _unserved(self, batch: Batch) -> Iterator[Result]:
        device = batch.cells[0].device
        reasons = [f"on worker {worker.name}: {why}" for worker, why in batch.refusals.items()]
        reason = " ".join(reasons) or f"no worker has the device '{device}'."
        if batch.losses:
            ending = "as did two before it" if batch.losses == MOST_LOSSES else "and no other can"
            for cell in batch.cells:
                message = f"{cell.name}: the worker that ran it went away, {ending}."
                yield Result(cell, None, "broken", message)
        else:
            self.on_notice(reason)
            yield from (Result(cell, None, "skipped", reason) for cell in batch.cells)


def _vetted(result: Result, worker: Worker, inputs: Inputs) -> Result:
    """A record counts only if it is current here too."""
    if not result.record:
        return replace(result, message=f"on worker {worker.name}: {result.message}")
    if changed := inputs.changed(result.cell, result.record.inputs):
        message = (
            f"{result.cell.name}: worker {worker.name} did not have this machine's "
            f"{', '.join(map(inputs.describe, changed))}. It changed during the run, "
            "or it is not sent: git ignores it, or it is named like a secret."
        )
        return Result(result.cell, None, "broken", message)
    return result
