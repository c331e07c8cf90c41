"""Running a script in a fork of a warm process, where that equals a new process."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from asrun.run.packages import installed_state
from asrun.run.process import Bounds, Ended, Processes, kill_tree
from asrun.run.script import Script

TRACER = Path(__file__).parent / "tracer"
WARM = TRACER / "warm.py"
MOST_WARM = 4  # each holds some 300 MB where torch is loaded
# A script that looks at its own process could tell that it is a fork.
_INTROSPECTS = re.compile(
    rb"\b(?:inspect|_getframe|f_back|[a-z]+_stack\(\)|RecursionError|modules|multiprocessing|gc"
    rb"|getppid|getrusage|process_time|psutil|tracemalloc|__del__|ctypes|getrefcount|__cached__)"
    rb"(?!\w)"
)


def may_fork(script: Script) -> bool:
    return (
        sys.platform == "linux"
        and script.parses
        and not any(map(_INTROSPECTS.search, script.texts.values()))
    )


class Warm:
    """One process with some modules imported, in one folder and environment."""

    def __init__(self, folder: Path, env: Mapping[str, str], modules: Sequence[str]) -> None:
        self._folder = folder
        self._scratch = tempfile.TemporaryDirectory(prefix="asrun-")
        self._trace = Path(self._scratch.name, "trace")
        self._printed = Path(self._scratch.name, "printed")
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._lock = threading.Lock()
        self._modules: set[str] | None = None
        self.trace = b""
        with theirs, self._printed.open("wb") as printed:
            self._process = subprocess.Popen(
                [sys.executable, WARM, str(theirs.fileno()), folder, *modules],
                cwd=folder,
                env={**env, "ASRUN_TRACE": str(self._trace)},
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )

    def close(self) -> None:
        kill_tree(self._process.pid)
        self._process.wait()
        self._channel.close()
        self._scratch.cleanup()

    def _ready(self, processes: Processes, seconds: float) -> bool:
        """Whether its imports left no trace that a new process would show differently."""
        with self._lock:
            if self._modules is None:
                self._modules = set()
                self._channel.settimeout(seconds)
                with processes.tracking(self._process.pid):
                    hello = json.loads(self._channel.recv(1 << 18) or "{}")
                self.trace = self._trace.read_bytes() if hello else b""
                from_repository = any(
                    entry[:1] == b"r" and os.path.isfile(entry[1:]) and entry[1:] != bytes(WARM)
                    for entry in self.trace.split(b"\0")
                )
                quiet = not self._printed.stat().st_size
                if hello.get("threads") == 1 and quiet and not from_repository:
                    self._modules = set(hello["modules"])
        beside = {name.removesuffix(".py") for name in os.listdir(self._folder)}
        shadowed = [
            name
            for name in beside & self._modules
            if (self._folder / f"{name}.py").exists() or any((self._folder / name).glob("*.py"))
        ]
        return bool(self._modules) and not shadowed

    def run(
        self, script: Path, args: Sequence[str], trace: Path, processes: Processes, bounds: Bounds
    ) -> Ended | None:
        """None if only a new process can give the true result."""
        try:
            if not self._ready(processes, bounds.seconds):
                return None
            ended = self._fork(script, args, trace, processes, bounds)
        except (OSError, ValueError):  # the warm process has died
            return None
        # Its frames lie under the script's, where a stack or a warning can show them.
        return None if str(WARM) in ended.output or "RecursionError" in ended.output else ended

    def _fork(
        self, script: Path, args: Sequence[str], trace: Path, processes: Processes, bounds: Bounds
    ) -> Ended:
        request = json.dumps({"script": str(script), "args": args, "trace": str(trace)})
        (output, their_output), (reply, their_reply) = os.pipe(), os.pipe()
        with open(output, "rb", buffering=0) as pipe, open(reply, "rb") as replies:
            try:
                socket.send_fds(self._channel, [request.encode()], [their_output, their_reply])
            finally:
                os.close(their_output)
                os.close(their_reply)
            pid = int(replies.readline())
            return processes.watch(pid, pipe, lambda: int(replies.readline()), bounds)


class WarmPool:
    """Warm processes, kept from one run to the next under `mkdocs serve`."""

    def __init__(self) -> None:
        self._warm: dict[object, Warm] = {}
        self._installed: object = None
        self._lock = threading.Lock()

    def get(self, folder: Path, env: Mapping[str, str], modules: Sequence[str]) -> Warm | None:
        key = (folder, tuple(sorted(env.items())), tuple(modules))
        installed = installed_state()
        with self._lock:
            if installed != self._installed:
                self.close()
                self._installed = installed
            if key not in self._warm and len(self._warm) < MOST_WARM:
                self._warm[key] = Warm(folder, env, modules)
            return self._warm.get(key)

    def close(self) -> None:
        while self._warm:
            self._warm.popitem()[1].close()
