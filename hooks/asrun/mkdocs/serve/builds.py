"""Whole builds, which follow behind the open page.

Each runs in a copy of the process as it was after the first build. So it holds up no save, it can
be ended at any time, and a plugin that fails leaves nothing broken behind.
"""

import logging
import os
import shutil
import signal
import tempfile
import threading
import traceback
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from logging.handlers import BufferingHandler
from multiprocessing import Pipe, reduction
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Protocol

from mkdocs.exceptions import MkDocsException

from asrun.mkdocs.serve import forks
from asrun.mkdocs.serve.moment import Edition, Moment
from asrun.report.log import inert

log = logging.getLogger("mkdocs.plugins.asrun")
LINGER = 2.0  # seconds for which requests may still be reading a build that was replaced


class Builder(Protocol):
    def __call__(self, built: Edition, *, in_copy: bool) -> None: ...


@dataclass(frozen=True)
class _Underway:
    order: Edition
    pid: int  # of the process that builds
    result: Future[Edition]


class Builds:
    def __init__(self, first: Edition, builder: Builder, *, dirty: bool) -> None:
        self.shown = first  # the last that succeeded
        self.last = first
        self._builder, self._dirty = builder, dirty
        self._underway: _Underway | None = None
        self._scratch = Path(tempfile.mkdtemp(prefix="asrun-"))
        # Made before there is any thread, to make the later copies.
        self._origin = forks.connected(self._make_copies) if first.drafters else None

    @property
    def ended(self) -> Edition | None:
        """A build that waits to be taken."""
        underway = self._underway
        return underway.result.result() if underway and underway.result.done() else None

    def take(self, built: Edition, moment: Moment) -> None:
        """A failure only counts on the files as they are: a page may have gone in mid-build."""
        self._underway = None
        self._discard(built if built.failure else self.shown)
        if not built.failure:
            self.last = self.shown = built
        elif built.moment == moment:
            self.last = built
            log.error(inert(built.cause or f"asrun: {built.failure}"))
        else:
            log.info("asrun: files changed during the build, so it starts again.")

    def follow(self, moment: Moment, *, may_start: bool) -> None:
        if self._underway:
            begun = self._underway.order.moment
            # Drafts cannot show a new layout, so a stream of saves must not keep it away.
            if begun != moment and not begun.layout == moment.layout != self.shown.moment.layout:
                self._cancel()
        if may_start and not self._underway and self.last.moment != moment:
            self._underway = self._start(Edition(moment, Path(tempfile.mkdtemp(dir=self._scratch))))

    def close(self) -> None:
        self._cancel()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _start(self, order: Edition) -> _Underway:
        if self._origin and self.shown.incremental:
            try:
                return self._start_copy(order, self._origin)
            except (EOFError, OSError):  # it was killed
                self._origin = None
        if self._dirty:
            _carry_over(self.shown, order.folder)
        result: Future[Edition] = Future()
        result.set_result(self._build(order, in_copy=False))
        return _Underway(order, os.getpid(), result)

    def _start_copy(self, order: Edition, origin: Connection) -> _Underway:
        ours, theirs = Pipe()
        with theirs:
            reduction.send_handle(origin, theirs.fileno(), 0)
        ours.send(order)
        result: Future[Edition] = Future()
        pid = ours.recv()
        threading.Thread(target=_receive, args=[ours, order, result], daemon=True).start()
        return _Underway(order, pid, result)

    def _cancel(self) -> None:
        if underway := self._underway:
            if not underway.result.done():
                with suppress(ProcessLookupError):
                    os.kill(underway.pid, signal.SIGKILL)
            underway.result.add_done_callback(lambda done: self._discard(done.result()))
            self._underway = None

    def _discard(self, built: Edition) -> None:
        """Its drafters end when the last request lets go of their connections."""
        if built.folder.parent == self._scratch:
            timer = threading.Timer(LINGER, shutil.rmtree, [built.folder, True])
            timer.daemon = True
            timer.start()

    def _build(self, built: Edition, *, in_copy: bool) -> Edition:
        said = BufferingHandler(capacity=10_000)
        said.setLevel(logging.WARNING)
        logging.getLogger("mkdocs").addHandler(said)
        try:
            self._builder(built, in_copy=in_copy)
            if not built.folders:
                built.failure = "the configuration no longer lists asrun. Restart the server."
        except (Exception, SystemExit) as error:
            # MkDocs logs the cause, and then only says that it has given up.
            aborted = isinstance(error, SystemExit | MkDocsException)
            cause = str(error) if aborted else "".join(traceback.format_exception_only(error))
            built.failure = "\n".join([*(line.getMessage() for line in said.buffer[-10:]), cause])
            # A file that cannot be read is no fault in anyone's code.
            is_plain = aborted or isinstance(error, OSError | UnicodeError)
            built.cause = (cause if is_plain else traceback.format_exc()).strip()
        finally:
            logging.getLogger("mkdocs").removeHandler(said)
        return built

    def _make_copies(self, requests: Connection) -> None:
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nobody waits for them
        while True:
            forks.fork(self._build_in_copy, Connection(reduction.recv_handle(requests)))

    def _build_in_copy(self, connection: Connection) -> None:
        order = connection.recv()
        connection.send(os.getpid())
        built = self._build(order, in_copy=True)
        connection.send((replace(built, drafters=[]), len(built.drafters)))
        for drafter in built.drafters:
            reduction.send_handle(connection, drafter.fileno(), 0)


def _carry_over(built: Edition, folder: Path) -> None:
    """`--dirty` keeps what is newer than its source, which may have been saved in mid-build."""
    shutil.copytree(built.folder, folder, dirs_exist_ok=True)
    before = built.began - 1  # some drives stamp whole seconds
    for path in folder.rglob("*"):
        os.utime(path, (before, before))


def _receive(connection: Connection, order: Edition, result: Future[Edition]) -> None:
    try:
        with connection:
            built, count = connection.recv()
            built.drafters = [Connection(reduction.recv_handle(connection)) for _ in range(count)]
    except (EOFError, OSError):
        cause = "the build's process ended early. If a hook or a plugin cannot work in a fork, "
        built = replace(order, failure=f"{cause}set asrun's option incremental to false.")
    result.set_result(built)
