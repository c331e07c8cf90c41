"""Which files have changed.

The system's events say where to look at once. An occasional sweep finds what they miss: a shared
drive or a container's mount sends none, and a system can run out of watches.
"""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from asrun.base.files import Signature, saved_since
from asrun.mkdocs.serve.area import SCRATCH, Area, state_of
from asrun.model.repository import BUILD_NAMES

SWEEP = 2.0  # seconds between sweeps, or a hundred times what one takes
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent, events.FileModifiedEvent, events.FileDeletedEvent,
    events.FileMovedEvent, events.DirCreatedEvent, events.DirDeletedEvent, events.DirMovedEvent,
]  # fmt: skip
Changes = dict[Path, bool]  # with each file, whether it came or went


class Watch(events.FileSystemEventHandler):
    """Its first changes are the files that were saved since the given time."""

    def __init__(self, area: Area, wake: Callable[[], None], since: float) -> None:
        self._area, self._wake, self._since = area, wake, since
        self._files: dict[str, Signature] = {}
        self._folders: set[str] = set()
        self._hints: SimpleQueue[tuple[str, bool]] = SimpleQueue()
        self._log = {os.fstat(stream).st_ino for stream in (1, 2)}  # it may lie in the repository
        self._next_sweep = 0.0
        self._scheduled: dict[str, ObservedWatch | None] = {}
        self._observer = Observer()
        self._observer.start()

    def close(self) -> None:
        self._observer.stop()

    def cover(self, area: Area) -> None:
        unseen = (path for path in area.single - self._area.single if str(path) not in self._files)
        if area.trees != self._area.trees or any(unseen):
            self._next_sweep = 0.0
        self._area = area

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            self.hint(path, is_folder=event.is_directory)

    def hint(self, path: str, *, is_folder: bool = False) -> None:
        folder, name = os.path.split(path)
        if folder in self._folders and name not in BUILD_NAMES and not SCRATCH.fullmatch(name):
            self._hints.put((path, is_folder))
            self._wake()

    def has_news(self) -> bool:
        return not self._hints.empty()

    def changes(self, *, sweep: bool) -> Changes:
        hints = self._settled_hints()
        folders = tuple(name + os.sep for name, is_folder in hints.items() if is_folder)
        if sweep or folders or time.monotonic() >= self._next_sweep:
            found = self._sweep()
        else:
            found = {name: None if os.path.isdir(name) else state_of(name) for name in hints}
        # A folder that went and came back leaves no trace on its files, but a build missed them.
        known = self._files if folders else ()
        changes = {Path(name): True for name in known if name.startswith(folders)}
        for name, state in found.items():
            before = self._files.pop(name, None)
            if state != before and not (state and state[3] in self._log):
                changes.setdefault(Path(name), not (state and before))
            if state:
                self._files[name] = state
        return changes

    def _settled_hints(self) -> dict[str, bool]:
        """An editor saves in steps, between which the file is empty or gone."""
        hints: dict[str, bool] = {}
        for _ in range(40):
            if self._hints.empty() and not any(map(self._is_halfway, hints)):
                break
            time.sleep(0.003)
            while not self._hints.empty():
                name, is_folder = self._hints.get()
                hints[name] = is_folder or hints.get(name, False)
        return hints

    def _is_halfway(self, name: str) -> bool:
        state, before = state_of(name), self._files.get(name)
        return bool(before and before[2] and not (state and state[2]))

    def _sweep(self) -> dict[str, Signature | None]:
        began, is_first = time.thread_time(), not self._folders
        files, self._folders = self._area.scan()
        if is_first:
            self._files = {
                n: state for n, state in files.items() if not saved_since(n, self._since)
            }
        self._next_sweep = time.monotonic() + max(SWEEP, 100 * (time.thread_time() - began))
        self._schedule()
        return {name: files.get(name) for name, _ in files.items() ^ self._files.items()}

    def _schedule(self) -> None:
        """Not the repository as one tree: that would put a watch on each folder of `.venv`."""
        top, folders = str(self._area.repository.top), self._folders
        inner = folders - {top}
        wanted = {name for name in folders if os.path.dirname(name) not in inner}
        for name in self._scheduled.keys() - wanted:
            if watch := self._scheduled.pop(name):
                with suppress(KeyError, OSError):  # it went with its folder
                    self._observer.unschedule(watch)
        for name in wanted - self._scheduled.keys():
            self._scheduled[name] = None
            with suppress(OSError):
                self._scheduled[name] = self._observer.schedule(
                    self, name, recursive=name != top, event_filter=_EVENTS
                )
