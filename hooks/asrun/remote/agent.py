"""A `Runner` in a process of its own, which stands in a copy and may use another Python.

It reads one request, and answers a line at a time. When its input closes, because its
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

from asrun.cell import Cell
from asrun.errors import AsrunError
from asrun.record import dumps, loads
from asrun.remote.snapshot import layout_of, site_at
from asrun.result import Fault, Result
from asrun.run.fork import WarmPool
from asrun.run.schedule import Runner
from asrun.site import Site

PACKAGE = Path(__file__).parents[1]


class Request(Struct):
    cells: list[str]  # by the names of their records
    jobs: int | None
    fork: bool


class Answer(Struct):
    """A result that can travel. Without a cell, it is a step of a compile."""

    cell: str = ""
    message: str = ""
    fault: Fault | None = None
    record: str = ""
    rejected: str = ""

    def result(self, cell: Cell) -> Result:
        record, rejected = (loads(text) if text else None for text in (self.record, self.rejected))
        return Result(cell, record, self.fault, self.message, rejected)


def ask(
    site: Site,
    request: Request,
    python: str | Path = sys.executable,
    abandoned: Callable[[], bool] = lambda: False,
) -> Generator[Answer, None, None]:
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
        requests, answers = cast(IO[bytes], agent.stdin), cast(IO[bytes], agent.stdout)

        def watch() -> None:
            while not (over.wait(0.5) or abandoned()):
                pass
            requests.close()

        requests.write(json.encode(request) + b"\n")
        requests.flush()
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield from (json.decode(line, type=Answer) for line in answers)
        finally:
            over.set()
        if agent.wait():
            errors.seek(0)
            cause = errors.read()[-2000:].strip() or f"exit {agent.returncode}."
            raise AsrunError(f"asrun could not run in its copy of the sources: {cause}")


def _answers(site: Site, request: Request) -> Generator[Answer, None, None]:
    cells = {cell.file: cell for cell in site.cells}
    for name in set(request.cells) - cells.keys():
        raise AsrunError(f"no manifest there has {name}. Does git ignore it?")
    with closing(WarmPool()) as warm:
        runner = Runner(
            site,
            warm=warm if request.fork else None,
            jobs=request.jobs,
            on_progress=lambda step: _tell(Answer(message=step)),
        )
        with closing(runner.run([cells[name] for name in request.cells])) as results:
            for result in results:
                records = (dumps(r) if r else "" for r in (result.record, result.rejected))
                yield Answer(result.cell.file, result.message, result.fault, *records)


def _tell(answer: Answer) -> None:
    sys.stdout.buffer.write(json.encode(answer) + b"\n")
    sys.stdout.buffer.flush()


def _interrupt_when_alone() -> None:
    os.read(sys.stdin.fileno(), 1)
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:  # only this wakes a main thread that waits
        signal.pthread_kill(cast(int, threading.main_thread().ident), signal.SIGINT)


def _main(top: str, root: str, dir: str, docs: str) -> None:
    request = json.decode(sys.stdin.buffer.readline(), type=Request)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a daemon's children ignore it
    threading.Thread(target=_interrupt_when_alone, daemon=True).start()
    try:
        with closing(_answers(site_at(Path(top), (root, dir, docs)), request)) as answers:
            for answer in answers:
                _tell(answer)
    except (AsrunError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    _main(*sys.argv[1:])
