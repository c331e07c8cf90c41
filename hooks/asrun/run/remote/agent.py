"""A `Runner` in a process of its own, which stands in a copy and may use another Python.

It reads one request, and replies a line at a time. When its input closes, because its
caller gave up or was killed, it ends all that it started.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path
from typing import IO, cast

from msgspec import Struct, json

from asrun.base.errors import AsrunError
from asrun.model import Cell, Site
from asrun.model.record import dumps, loads
from asrun.records import Fault, Result
from asrun.run.fork import WarmPool
from asrun.run.remote.snapshot import layout_of, site_at
from asrun.run.runner import Runner

PACKAGE = Path(__file__).parents[2]


class Request(Struct):
    cells: list[str]  # by the names of their records
    jobs: int | None
    fork: bool


class Reply(Struct):
    """A result that can travel. Without a cell, it is a step of a compile."""

    cell: str = ""
    message: str = ""
    fault: Fault | None = None
    record: str = ""
    rejected: str = ""
    files: dict[str, bytes] = {}  # the record's

    def result(self, cell: Cell) -> Result:
        texts = self.record, self.rejected
        record, rejected = (loads(text, files=self.files) if text else None for text in texts)
        return Result(cell, record, self.fault, self.message, rejected)


def ask(
    site: Site,
    request: Request,
    python: str | Path = sys.executable,
    abandoned: Callable[[], bool] = lambda: False,
) -> Generator[Reply, None, None]:
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    if not PACKAGE.parent.name.endswith("-packages"):  # loaded from a checkout
        env["PYTHONPATH"] = str(PACKAGE.parent)
    command = [python, "-P", "-m", __name__, site.top, *layout_of(site)]
    pipe, over = subprocess.PIPE, threading.Event()
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors,
        subprocess.Popen(
            command,
            cwd=site.root,
            env=env,
            stdin=pipe,
            stdout=pipe,
            stderr=errors,
            start_new_session=True,  # or a kill of the caller's group would orphan the programs
        ) as agent,
    ):
        requests, replies = cast(IO[bytes], agent.stdin), cast(IO[bytes], agent.stdout)

        def watch() -> None:
            while not (over.wait(0.5) or abandoned()):
                pass
            requests.close()

        requests.write(json.encode(request) + b"\n")
        requests.flush()
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield from (json.decode(line, type=Reply) for line in replies)
        finally:
            over.set()
        if agent.wait():
            errors.seek(0)
            cause = errors.read()[-2000:].strip() or f"exit {agent.returncode}."
            raise AsrunError(f"asrun could not run in its copy of the sources: {cause}")


def _replies(site: Site, request: Request) -> Generator[Reply, None, None]:
    cells = {cell.file: cell for cell in site.cells}
    for name in set(request.cells) - cells.keys():
        raise AsrunError(f"no manifest there has {name}. Does git ignore it?")
    with closing(WarmPool()) as warm:
        pool = warm if request.fork else None
        runner = Runner(site, pool, request.jobs, lambda step: _tell(Reply(message=step)))
        with closing(runner.run([cells[name] for name in request.cells])) as results:
            for result in results:
                record, rejected = (dumps(r) if r else "" for r in (result.record, result.rejected))
                files = result.record.files if result.record else {}
                yield Reply(result.cell.file, result.message, result.fault, record, rejected, files)


def _tell(reply: Reply) -> None:
    sys.stdout.buffer.write(json.encode(reply) + b"\n")
    sys.stdout.buffer.flush()


def _interrupt_when_alone() -> None:
    os.read(sys.stdin.fileno(), 1)
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:  # only this wakes a main thread that waits
        signal.pthread_kill(cast(int, threading.main_thread().ident), signal.SIGINT)


def _main(top: str, root: str, dir: str, docs: str, fences: str) -> None:
    request = json.decode(sys.stdin.buffer.readline(), type=Request)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a daemon's children ignore it
    threading.Thread(target=_interrupt_when_alone, daemon=True).start()
    try:
        with closing(_replies(site_at(Path(top), (root, dir, docs, fences)), request)) as replies:
            for reply in replies:
                _tell(reply)
    except (AsrunError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main(*sys.argv[1:])
