"""Running cells side by side: one thread compiles while the others run what is ready."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from queue import Empty, SimpleQueue

from asrun.cell import Cell
from asrun.errors import AsrunError
from asrun.inputs import Inputs
from asrun.record import Input
from asrun.result import Result
from asrun.run.cargo import Cargo
from asrun.run.fork import WarmPool
from asrun.run.judge import judge, refusal, touched
from asrun.run.machine import Machine
from asrun.run.process import Bounds, LimitError, Processes
from asrun.run.python import Python
from asrun.run.quote import CrateSources, quote_python
from asrun.run.run import CannotRunError, Run
from asrun.site import Site

ATTEMPTS = 3


class Runner:
    """Runs cells on this machine. Without `warm`, every script gets a new process."""

    def __init__(
        self,
        site: Site,
        *,
        warm: WarmPool | None = None,
        jobs: int | None = None,
        on_progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        self.site = site
        self.processes = Processes()
        self.machine = Machine(site, self.processes)
        self._warm = warm
        self._jobs = jobs or min(os.cpu_count() or 1, 8)
        self._on_progress = on_progress
        self._inputs = Inputs(site)
        self._done: SimpleQueue[Result | BaseException] = SimpleQueue()

    def run(self, cells: Sequence[Cell]) -> Generator[Result, None, None]:
        """One result for each cell, as they end. A run whose inputs change is repeated."""
        seen: dict[Cell, dict[Input, str]] = {}
        for _ in range(ATTEMPTS):
            started, again = time.time(), []
            for result in self._attempt(cells):
                cell, record = result.cell, result.record
                settled = not record or seen.get(cell) == record.inputs
                if record and not settled and touched(record, self.site.root, started):
                    seen[cell] = record.inputs
                    again.append(cell)
                else:
                    yield result
            cells = again
        for cell in cells:
            yield refusal(cell, LimitError("its inputs changed during each of three runs."))

    def _attempt(self, cells: Sequence[Cell]) -> Generator[Result, None, None]:
        with (
            ExitStack() as binaries,
            ThreadPoolExecutor(self._jobs) as pool,
            ThreadPoolExecutor(1) as compiler,
        ):
            try:
                batches = defaultdict(list)
                for cell in cells:
                    if not self.machine.has(cell.device):
                        absent = CannotRunError(f"this machine has no device '{cell.device}'.")
                        self._done.put(refusal(cell, absent))
                    elif cell.settings.script:
                        pool.submit(self._guard, [cell], partial(self._script, cell))
                    else:
                        batches[self._batch(cell)].append(cell)
                for batch in batches.values():
                    work = self._quotes if batch[0].quote else partial(self._build, pool, binaries)
                    compiler.submit(self._guard, batch, partial(work, batch))
                for _ in cells:
                    if isinstance(done := self._next(), BaseException):
                        raise done
                    yield done
            except BaseException:
                self.processes.stop()
                compiler.shutdown(cancel_futures=True)
                pool.shutdown(cancel_futures=True)
                raise

    def _next(self) -> Result | BaseException:
        while True:
            with suppress(Empty):  # on Windows, Ctrl-C does not interrupt a wait
                return self._done.get(timeout=0.2)

    def _batch(self, cell: Cell) -> object:
        """Cells that one cargo call serves."""
        crate = self.site.crate(cell)
        if cell.quote:
            return crate.folder
        return crate.folder, cell.build, crate.features(cell), cell.pass_env

    def _guard(self, cells: list[Cell], work: Callable[[], None]) -> None:
        """Do work that reports on some cells; if it fails first, report that for them."""
        try:
            try:
                work()
            except (AsrunError, OSError) as error:
                cause = error if isinstance(error, AsrunError) else AsrunError(str(error))
                for cell in cells:
                    self._done.put(refusal(cell, cause))
        except BaseException as error:
            self._done.put(error)

    def _report(self, cell: Cell, run: Callable[[], Run]) -> None:
        self._guard([cell], lambda: self._done.put(judge(cell, run(), self._inputs)))

    def _bounds(self, cell: Cell) -> Bounds:
        limits = self.site.config.limits
        return Bounds(cell.settings.timeout or limits.timeout, limits.output)

    def _script(self, cell: Cell) -> None:
        if cell.quote:
            self._report(cell, partial(quote_python, cell.quote, self.site.pins))
            return
        python = Python(self.site, cell)
        python.require_tools()
        self._report(cell, partial(python.run, self.processes, self._bounds(cell), self._warm))

    def _cargo(self, cell: Cell) -> Cargo:
        crate, seconds = self.site.crate(cell), self.site.config.limits.build_timeout
        toolchain = self.machine.toolchain(crate)
        return Cargo(crate, toolchain, self.processes, seconds, cell.pass_env, self._on_progress)

    def _quotes(self, cells: list[Cell]) -> None:
        sources = CrateSources(self._cargo(cells[0]))
        for cell in cells:
            if cell.quote:
                self._report(cell, partial(sources.quote, cell.quote))

    def _build(self, pool: ThreadPoolExecutor, keep: ExitStack, cells: list[Cell]) -> None:
        cargo = self._cargo(cells[0])
        targets = {cell: cargo.crate.target(cell) for cell in cells}
        wanted = list(dict.fromkeys(targets.values()))
        built = cargo.build(wanted, cells[0].build, cargo.crate.features(cells[0]), keep)
        for cell, target in targets.items():
            run = partial(built[target].run, cell, self.processes, self._bounds(cell))
            pool.submit(self._report, cell, run)
