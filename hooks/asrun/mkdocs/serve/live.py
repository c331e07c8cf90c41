"""Keeping records current in the background, so that no edit waits for a long run."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.kinds import kind_of
from asrun.mkdocs.serve.watch import Picture, Watch
from asrun.model import Cell, Site
from asrun.model.attachments import owner
from asrun.page.evidence import Evidence
from asrun.records import Finding, accepting, findings
from asrun.records.shared import SharedFiles
from asrun.report.notices import recorded
from asrun.run.fork import WarmPool
from asrun.run.runner import Runner

POLL = 0.05
PATIENCE = 4.0  # seconds that a rebuild waits for a new run, before it shows progress instead
log = logging.getLogger("mkdocs.plugins.asrun")


@dataclass(eq=False)
class _Job:
    runner: Runner
    pending: dict[str, object]  # each record's file, and the inputs that its run began with
    began: float


class Live:
    def __init__(self, open_site: Callable[[], Site]) -> None:
        self._open_site = open_site
        self._progress = ""
        self._evidence = Evidence(open_site())
        self._watch = Watch(self._evidence.site.dir, self._evidence.site.records)
        self._sources: Picture | None = None
        self._records: Picture = {}
        self._shown: object = None  # the work that the last rebuild showed
        self._expecting = False  # a rebuild is on its way, and will see everything until then
        self._warm = WarmPool()
        self._jobs: list[_Job] = []
        self._threads: list[threading.Thread] = []
        self._refused: dict[str, str] = {}  # until a source changes; empty if it cannot run here
        self._changed = threading.Condition(threading.RLock())
        self._closed = threading.Event()

    def evidence(self, patience: float | None = PATIENCE) -> Evidence:
        """For a rebuild, after giving new runs a moment to end."""
        with self._changed:
            self._expecting = True
            self._notice_edits()
            if self._jobs:
                began = max(job.began for job in self._jobs)
                left = patience and max(began + patience - time.monotonic(), 0)
                self._changed.wait_for(lambda: not self._jobs, left)
            self._notice_records()
            self._start()  # for a record that was removed, or that ended up stale
            running = {file for job in self._jobs for file in job.pending}
            self._evidence.show_work(
                running, {f: text for f, text in self._refused.items() if text}
            )
            self._shown = self._work()
            self._expecting = False
            return self._evidence

    def watch(self, rebuild: Callable[[], None], show: Callable[[str], None]) -> None:
        """From now on, ask for a rebuild whenever the last one is out of date."""

        def poll() -> None:
            pause = POLL
            while not self._closed.wait(pause):
                started = time.thread_time()
                with self._changed:
                    self._notice_edits()
                    if not self._expecting and self._out_of_date():
                        self._expecting = True
                        rebuild()
                if self._jobs:
                    show(self._progress)
                # A large site is looked at less often. An edit's own cost does not count.
                if not self._expecting:
                    pause = max(POLL, 10 * (time.thread_time() - started))

        threading.Thread(target=poll, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        for job in list(self._jobs):
            job.runner.processes.stop()
        for thread in self._threads:
            thread.join()
        self._warm.close()

    def _out_of_date(self) -> bool:
        if self._work() != self._shown:
            return True
        # A job's records are shown together, when it ends.
        return not self._jobs and self._watch.recorded() != self._records

    def _work(self) -> object:
        return list(self._jobs), {file: text for file, text in self._refused.items() if text}

    def _notice_edits(self) -> None:
        if (sources := self._watch.sources()) != self._sources:
            self._sources, self._records, self._shown = sources, self._watch.recorded(), None
            self._refused.clear()
            self._evidence = Evidence(self._open_site())
            self._start()
            self._widen(None)

    def _notice_records(self) -> None:
        before, self._records = self._records, self._watch.recorded()
        if changed := {Path(owner(name)) for name, _ in before.items() ^ self._records.items()}:
            site = self._evidence.site
            with suppress(AsrunError):
                every = site.part(SharedFiles).folder in {path.parent for path in changed}
                cells = [c for c in site.cells if every or site.records / c.file in changed]
                self._evidence.forget(cells)
                self._widen(cells)

    def _widen(self, cells: list[Cell] | None) -> None:
        known, self._watch = self._watch, self._watch.widened(self._evidence, cells)
        if known != self._watch:  # a file that is watched for the first time has not been edited
            seen = {name: then for name, then in (self._sources or {}).items() if then}
            self._sources = self._watch.sources() | seen

    def _start(self) -> None:
        evidence, behind = self._evidence, {}
        gone: set[str] = set()  # a fence that has no record yet gets a new name with each edit
        try:
            pending = {file for job in self._jobs for file in job.pending}
            gone = pending - {cell.file for cell in evidence.site.cells}
            for cell in evidence.site.cells:
                with suppress(AsrunError):  # shown on the pages that use the cell
                    if not evidence.status(cell).current and cell.file not in self._refused:
                        behind[cell] = evidence.inputs_now(cell)
        except AsrunError as error:
            log.error(f"asrun: {error}")
        wanted = {cell.file: inputs for cell, inputs in behind.items()} | dict.fromkeys(gone)
        for job in list(self._jobs):
            if any(wanted.get(file, inputs) != inputs for file, inputs in job.pending.items()):
                job.runner.processes.stop()  # it may be the endless loop that was just repaired
                self._jobs.remove(job)
        busy = {file for job in self._jobs for file in job.pending}
        waiting = [cell for cell in behind if cell.file not in busy]
        # Two jobs, so that nothing quick waits for a compiler.
        for slow in (False, True):
            cells = [cell for cell in waiting if kind_of(evidence.site, cell).compiles == slow]
            if cells and not self._closed.is_set():
                runner = Runner(evidence.site, self._warm, on_progress=self._step, fetches=False)
                job = _Job(runner, {c.file: behind[c] for c in cells}, time.monotonic())
                self._jobs.append(job)
                thread = threading.Thread(target=self._run, args=[job, cells], daemon=True)
                self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
                thread.start()

    def _step(self, step: str) -> None:
        self._progress = step

    def _run(self, job: _Job, cells: list[Cell]) -> None:
        site = job.runner.site
        try:
            with accepting(site) as accept, closing(job.runner.run(cells)) as results:
                for finding in findings(site, results):
                    if job.runner.processes.stopped.is_set():
                        return
                    self._settle(job, accept(finding))
        except AsrunError as error:
            log.error(f"asrun: {error}")
            with self._changed:
                self._refused |= dict.fromkeys(job.pending, str(error))
        finally:
            with self._changed:
                self._jobs = [other for other in self._jobs if other is not job]
                self._progress = ""
                self._changed.notify_all()

    def _settle(self, job: _Job, finding: Finding) -> None:
        failure = "" if finding.verdict == "skipped" else finding.result.message
        with self._changed:
            if finding.result.record:
                log.info(f"asrun: {recorded(finding)}")
            else:
                if failure and failure not in self._refused.values():
                    log.error(f"asrun: {failure}")
                self._refused[finding.cell.file] = failure
            del job.pending[finding.cell.file]
