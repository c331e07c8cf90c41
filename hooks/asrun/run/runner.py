"""Running cells side by side: one thread compiles while the others run what is ready."""

import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from queue import Empty, SimpleQueue

from asrun.base import out
from asrun.base.errors import AsrunError, CannotRunError, EvidenceError
from asrun.base.files import now
from asrun.base.observation import skippable
from asrun.base.processes import Bounds, Exited, Processes
from asrun.base.trial import require_sound_runner
from asrun.kinds import batches, kind_of
from asrun.kinds.artifact import Artifact, Builder, Run, Workshop
from asrun.kinds.kind import roots
from asrun.model import Cell, Input, Site, download
from asrun.records import Result
from asrun.records.handover import written
from asrun.run import direct
from asrun.run.downloads import Downloads
from asrun.run.fork import WarmPool
from asrun.run.judge import judge, refusal
from asrun.run.machine import absence, hardware_name, through_runner

ATTEMPTS = 3


@dataclass
class Runner:
    """Runs cells on this machine. Without `warm`, it takes no short cut that it cannot prove."""

    site: Site
    warm: WarmPool | None = None
    jobs: int | None = None
    on_progress: Callable[[str], None] = lambda _: None
    fetches: bool = True  # the downloads that the cache lacks

    def __post_init__(self) -> None:
        self.processes = Processes()
        self._began = now()
        self._absence = cache(partial(absence, self.site, self.processes))
        self._hardware = cache(partial(hardware_name, self.site, self.processes))
        self._downloads = Downloads(self.on_progress, fetches=self.fetches)
        self._done: SimpleQueue[Result | BaseException] = SimpleQueue()

    def run(self, cells: Sequence[Cell]) -> Generator[Result, None, None]:
        """One result for each cell, as they end. A run whose inputs change is repeated."""
        seen: dict[Cell, dict[Input, str]] = {}
        moving: dict[Cell, set[tuple[Input, str]]] = {}
        for _ in range(ATTEMPTS):
            # Read afresh, so that a record lists the files as its run found them.
            self.site, again = self.site.reopened(), []
            for result in self._undisturbed(cells):
                cell, record = result.cell, result.record
                if record and result.disturbed and seen.get(cell) != record.inputs:
                    moving[cell] = seen.get(cell, {}).items() ^ record.inputs.items()
                    seen[cell] = record.inputs
                    again.append(cell)
                else:
                    yield result
            if not (cells := again):
                return
        for cell in cells:
            names = ", ".join(sorted({key.name for key, _ in moving[cell]})[:5])
            cause = f"its inputs changed during each of three runs: {names}. "
            cause += "If the program itself writes there, have git ignore that."
            yield refusal(cell, EvidenceError(cause))

    def _undisturbed(self, cells: Sequence[Cell]) -> Generator[Result, None, None]:
        """Fences that turn out to write the same file run again, one at a time."""
        writers: list[tuple[Result, set[str]]] = []
        with closing(self._attempt(cells, self.jobs)) as results:
            for result in results:
                if files := written(result.record or result.rejected):
                    writers.append((result, files))
                else:
                    yield result
        times = Counter(file for _, files in writers for file in files)
        clashing = [result.cell for result, files in writers if any(times[f] > 1 for f in files)]
        yield from (result for result, _ in writers if result.cell not in clashing)
        if clashing:
            yield from self._attempt(clashing, 1)

    def _attempt(self, cells: Sequence[Cell], jobs: int | None) -> Generator[Result, None, None]:
        with (
            ExitStack() as keep,
            ThreadPoolExecutor(jobs or min(os.cpu_count() or 1, 8)) as pool,
            ThreadPoolExecutor(1) as compiler,
        ):
            try:
                thorough = not self.warm
                workshop = Workshop(self.processes, keep, self.on_progress, thorough, self._began)
                for batch in batches(self.site, cells):
                    builder = compiler if kind_of(self.site, batch[0]).compiles else pool
                    if ready := list(filter(self._is_ready, batch)):
                        work = partial(self._build, ready, workshop, pool)
                        builder.submit(self._guard, ready, work)
                for _ in cells:
                    if isinstance(done := self._next(), BaseException):
                        raise done
                    yield done
            except BaseException:
                self.processes.stop()
                compiler.shutdown(cancel_futures=True)
                pool.shutdown(cancel_futures=True)
                raise

    def _is_ready(self, cell: Cell) -> bool:
        """Whether its device and its downloads are here. If not, that is its result."""
        try:
            if cause := self._absence(cell.device):
                raise CannotRunError(cause)
            self._downloads.files(cell)
        except AsrunError as error:
            self._done.put(refusal(cell, error))
            return False
        return True

    def _next(self) -> Result | BaseException:
        while True:
            with suppress(Empty):  # on Windows, Ctrl-C does not interrupt a wait
                return self._done.get(timeout=0.2)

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

    def _build(self, batch: list[Cell], workshop: Workshop, pool: ThreadPoolExecutor) -> None:
        builder = kind_of(self.site, batch[0]).build(batch, workshop)
        for cell in batch:
            pool.submit(self._guard, [cell], partial(self._run, cell, builder))

    def _run(self, cell: Cell, builder: Builder) -> None:
        built = builder(cell)
        if isinstance(built, Artifact):
            hardware = self._hardware(cell.device)
            artifact, built = built, replace(self._concluded(cell, built), hardware=hardware)
            if built.exit and cell.hardware.runner and (idle := artifact.idle()):
                trial = through_runner(
                    self.site, cell, replace(artifact, command=idle, runner_at=0)
                )
                launch = partial(direct.launch, trial, self.processes, self._bounds(cell), None)
                require_sound_runner(launch, cell.pass_env)
        self._done.put(judge(self.site, cell, built))

    def _concluded(self, cell: Cell, artifact: Artifact) -> Run:
        """Its run, with what it wrote into a folder of its own."""
        with ExitStack() as keep:
            scratch = tempfile.TemporaryDirectory(prefix="asrun-", ignore_cleanup_errors=True)
            folders = {out.VARIABLE: os.path.realpath(keep.enter_context(scratch))}
            if cell.downloads:
                folders[download.VARIABLE] = keep.enter_context(self._downloads.laid_out(cell))
            artifact = replace(artifact, env=artifact.env | folders)
            with artifact.held():
                exited = self._launch(cell, through_runner(self.site, cell, artifact))
            self.processes.note(exited.touches)
            files = out.collect(Path(folders[out.VARIABLE]), self.site.config.limits.figure)
        run = artifact.conclude(exited)
        places = run.places | {folder: f"${name}" for name, folder in folders.items()}
        return replace(run, places=places, marked=exited.marked, out=files)

    def _bounds(self, cell: Cell) -> Bounds:
        limits = self.site.config.limits
        return Bounds(cell.settings.timeout or limits.timeout, limits.output)

    def _launch(self, cell: Cell, artifact: Artifact) -> Exited:
        """By fork where that equals a new process, and otherwise directly."""
        bounds = self._bounds(cell)
        artifact = replace(artifact, stdin=artifact.stdin or cell.settings.stdin)
        warm = self.warm if self.site.config.fork else None
        own = roots(kind_of(self.site, cell), cell)
        observes = self.site.config.observe
        skipped = tuple(skippable([sys.prefix, sys.base_prefix], own)) if observes else None
        forked = warm and warm.launch(artifact, self.processes, bounds, skipped)
        return forked or direct.launch(artifact, self.processes, bounds, skipped)
