"""Running a process within limits, and ending everything that it started."""

from __future__ import annotations  # a pack runs this under Python 3.9

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import RawIOBase
from pathlib import Path
from typing import cast

from asrun.base import marks
from asrun.base.errors import AsrunError, EvidenceError, TimeLimitError
from asrun.base.observation import WRITES, Touch

try:
    import psutil
except ImportError:  # in a pack, which runs where nothing is installed
    psutil = None  # type: ignore[assignment]

if sys.platform == "win32":
    from asrun.base import windows_job

    _CREATION_FLAGS = windows_job.FLAGS
else:
    _CREATION_FLAGS = 0


@dataclass(frozen=True)
class Bounds:
    seconds: float
    size: int = 200_000_000
    setting: str = "timeout"


@dataclass(frozen=True)
class Exited:
    exit: int
    output: str
    touches: list[Touch] | None = None  # None if it was not observed
    marked: str = ""  # the output with the marks of its steps, if it has any


class Processes:
    """The children of one run, so that Ctrl-C can end them all."""

    def __init__(self) -> None:
        self._running: set[int] = set()
        self._observed: set[Callable[[], list[Touch] | None]] = set()
        self._written: set[Touch] = set()
        self.stopped = threading.Event()

    def stop(self) -> None:
        self.stopped.set()
        for pid in list(self._running):
            kill_tree(pid)

    def touches(self) -> list[Touch]:
        """What those that are running have touched so far, and what the others have written."""
        found: list[Touch] = []
        for touches in list(self._observed):
            with suppress(AsrunError, OSError):  # it has just ended
                found += touches() or ()
        return [*found, *self._written.copy()]

    @contextmanager
    def observing(self, touches: Callable[[], list[Touch] | None]) -> Iterator[None]:
        self._observed.add(touches)
        try:
            yield
        finally:
            self._observed.discard(touches)

    def note(self, touches: Sequence[Touch] | None) -> None:
        """Of a child that has ended."""
        self._written.update([touch for touch in touches or () if touch.action in WRITES])

    @contextmanager
    def tracking(self, pid: int) -> Iterator[None]:
        self._running.add(pid)
        try:
            if self.stopped.is_set():
                kill_tree(pid)
            yield
        except BaseException:
            kill_tree(pid)
            raise
        finally:
            self._running.discard(pid)

    def run(
        self,
        command: Sequence[str | Path],
        folder: Path,
        env: Mapping[str, str],
        bounds: Bounds,
        listener: Callable[[bytes], None] | None = None,
        stdin: str = "",
    ) -> Exited:
        """Both streams share one pipe, which keeps their order."""
        try:
            with input_of(stdin) as given:
                child = subprocess.Popen(
                    command,
                    bufsize=0,
                    cwd=folder,
                    env=env,
                    stdin=given,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                    creationflags=_CREATION_FLAGS,
                )
        except OSError as error:
            raise AsrunError(f"cannot start {command[0]}: {error.strerror}.") from None
        if sys.platform == "win32":
            windows_job.enclose(child.pid)
        return self.watch(child.pid, cast(RawIOBase, child.stdout), child.wait, bounds, listener)

    def watch(
        self,
        pid: int,
        pipe: RawIOBase,
        wait: Callable[[], int],
        bounds: Bounds,
        listener: Callable[[bytes], None] | None = None,
    ) -> Exited:
        output = bytearray()
        faults: list[str] = []

        def refuse(cause: str) -> None:
            faults.append(cause)
            kill_tree(pid)

        def read() -> None:
            size = 0
            with pipe:
                while size <= bounds.size and (chunk := pipe.read(65536)):
                    output.extend(chunk)
                    size = max(size + len(marks.unmarked(chunk)), len(output) - marks.MOST_BYTES)
                    if listener:
                        listener(chunk)
                if size > bounds.size:
                    refuse(
                        f"it printed more than {bounds.size:,} bytes. "
                        "Print less, or raise limits.output in asrun.toml."
                    )

        late = (
            f"it ran for more than {bounds.seconds:g} seconds, and was ended. "
            f"Raise its {bounds.setting} if it needs longer."
        )
        reader = threading.Thread(target=read, daemon=True)
        timer = threading.Timer(bounds.seconds, refuse, [late])
        timer.daemon = True
        try:
            with self.tracking(pid):
                reader.start()
                timer.start()
                code = wait()
        finally:
            timer.cancel()
            _kill_group(pid)  # what it left behind would hold the pipe open
        reader.join(timeout=2)
        if self.stopped.is_set():
            raise EvidenceError("it was interrupted.")
        plain = marks.unmarked(bytes(output))
        printed = plain.decode("utf-8", "backslashreplace")
        if faults:
            raise TimeLimitError(late, printed) if faults[0] == late else EvidenceError(faults[0])
        marked = output.decode("utf-8", "backslashreplace") if len(plain) < len(output) else ""
        return Exited(code, printed, marked=marked)


@contextmanager
def input_of(text: str) -> Iterator[int]:
    """A descriptor to hand to a child. A thread fills it, since the child may print first."""
    if text:
        reading, writing = os.pipe()
        threading.Thread(target=_feed, args=(writing, text), daemon=True).start()
    else:
        reading = os.open(os.devnull, os.O_RDWR)
    try:
        yield reading
    finally:
        os.close(reading)


def _feed(descriptor: int, text: str) -> None:
    with suppress(OSError), open(descriptor, "wb") as pipe:  # it need not read all of it
        pipe.write(text.encode())


def kill_tree(pid: int) -> None:
    """The group holds orphans; the tree holds those that left the group."""
    if psutil:
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            for process in (parent, *parent.children(recursive=True)):
                with suppress(psutil.Error):
                    process.kill()
    _kill_group(pid)


def _kill_group(pid: int) -> None:
    if sys.platform == "win32":
        windows_job.close(pid)
    else:  # macOS refuses for a group that holds only zombies
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
