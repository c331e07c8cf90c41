"""After any event, what runs and what shows is worked out afresh from the files.

One thread turns this loop and owns all state. The others only wake it, or read its last `Scene`.
"""

import logging
import sys
import threading
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from asrun.base.files import normal, saved_since, shown
from asrun.mkdocs.serve.area import Area
from asrun.mkdocs.serve.builds import Builds
from asrun.mkdocs.serve.census import Census, explained
from asrun.mkdocs.serve.meaning import meaning_of
from asrun.mkdocs.serve.runs import Runs
from asrun.mkdocs.serve.stage import Scene, Stage
from asrun.mkdocs.serve.watch import Changes, Watch
from asrun.model import Site
from asrun.model.site import Manifests
from asrun.report.log import inert

log = logging.getLogger("mkdocs.plugins.asrun")

# In seconds.
TICK = 0.1
PATIENCE = 1.0  # a page waits for a new run, before it shows that it is running
CALM = 0.3  # without a change, before the work that the open page does not need
HEAD_START = 4.0  # of a new run, over that work


class Loop:
    """`watched` is what MkDocs and its plugins would watch."""

    def __init__(
        self, builds: Builds, stage: Stage, watched: Collection[Path], since: float
    ) -> None:
        self._builds, self._stage, self._watched = builds, stage, watched
        self._hooks, self._since = builds.shown.hooks, since
        self._wake = threading.Event()
        self._runs = Runs(self._wake.set)
        self._moment = builds.shown.moment
        self._manifests: Manifests = {}
        self._census = Census(self._site())  # the last of all cells
        self._census_due = False
        self._watch = Watch(self._area(), self._wake.set, since)
        self._changed_at = self._held_until = 0.0

    def run(self) -> None:
        """Until it is interrupted."""
        fault = ""
        for message in self._census.faults:
            log.error(inert(f"asrun: {message}"))
        self._steer(self._census)
        while True:
            self._wake.clear()
            try:
                self._turn()
                fault = ""
            except Exception as error:
                if fault != (fault := explained(error)):
                    log.error(inert(f"asrun: {fault}"))
            if fault or not (self._runs.running and time.monotonic() < self._held_until):
                faults = (
                    fault,
                    self._builds.last.failure,
                    *self._census.faults,
                    *self._old_hooks(),
                )
                self._stage.show(Scene(self._builds.shown, self._moment, faults), self._runs.step)
            self._wake.wait(1 if fault else TICK)

    def close(self) -> None:
        self._watch.close()
        self._runs.close()

    def _turn(self) -> None:
        if written := self._runs.collect():
            self._count("evidence")
            for file in written:
                self._watch.hint(str(self._census.site.records / file))
        built = self._builds.ended
        # The event that explains a failure may still be on its way.
        if changes := self._watch.changes(sweep=bool(built and built.failure)):
            self._notice(changes)
        if self._is_calm() and (self._census_due or self._runs.wants_census):
            self._take_census()
        self._moment = replace(
            self._moment, running=self._runs.running, failures=self._runs.failures
        )
        if built:
            folders = self._builds.shown.folders
            self._builds.take(built, self._moment)
            self._census_due |= self._builds.shown.folders != folders
        self._builds.follow(self._moment, may_start=self._is_calm() and not self._census_due)

    def _notice(self, changes: Changes) -> None:
        """The cells that are likely to be affected are looked at now, and all of them later."""
        for path in self._runs.written() - self._census.readers.keys():
            changes.pop(path, None)
        meaning = meaning_of(changes, self._census, self._watched)
        self._count(*meaning.counts)
        if "text" in meaning.counts:
            self._held_until = 0.0
        self._census_due |= bool(meaning.sources) or "evidence" in meaning.counts
        self._runs.notice(meaning.sources, meaning.causes)
        if meaning.sources and (scope := {*meaning.suspects, *self._runs.unsettled}):
            self._steer(Census(self._site(), scope))

    def _take_census(self) -> None:
        before, census = self._census, Census(self._site(), gives_way=self._watch.has_news)
        if not census.is_whole:
            return
        if (census.inputs, census.faults) != (before.inputs, before.faults):
            self._count("evidence")
        for fault in set(census.faults) - set(before.faults):
            log.error(inert(f"asrun: {fault}"))
        self._steer(census)
        self._census, self._census_due = census, False
        self._watch.cover(self._area())

    def _steer(self, census: Census) -> None:
        if self._runs.steer(census) & self._runs.running:
            self._held_until = time.monotonic() + PATIENCE

    def _count(self, *names: str) -> None:
        for name in names:
            self._moment = replace(self._moment, **{name: getattr(self._moment, name) + 1})
            self._changed_at = time.monotonic()

    def _is_calm(self) -> bool:
        quiet = time.monotonic() - self._changed_at > CALM
        return quiet and not self._runs.began_within(HEAD_START)

    def _old_hooks(self) -> list[str]:
        """MkDocs loads a hook only once."""
        changed = (path for path in self._hooks if saved_since(path, self._since))
        return [f"{shown(Path(path))} has changed. Restart the server." for path in changed]

    def _site(self) -> Site:
        assert self._builds.shown.folders
        return Site(*self._builds.shown.folders, manifests=self._manifests)

    def _area(self) -> Area:
        site = self._census.site
        trees = {normal(site.docs), *self._watched, *self._census.folders}
        installed = {Path(name) for name in sys.path if name.endswith("-packages")}
        return Area(
            site.repository, frozenset(trees), frozenset({*self._census.readers, *installed})
        )
