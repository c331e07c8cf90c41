"""The launcher that forks a warm process, where that equals a new process."""

import json
import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
from dataclasses import replace
from pathlib import Path
from typing import IO, cast

from asrun.base import out
from asrun.base.files import digest_of
from asrun.base.observation import Mode, Observation, Skipped
from asrun.base.processes import Bounds, Exited, Processes, input_of, kill_tree
from asrun.kinds.artifact import Artifact
from asrun.kinds.python.modules import SUFFIXES
from asrun.kinds.python.packages import installed_state
from asrun.kinds.python.trace import TRACER, Trace
from asrun.model import download
from asrun.run import preloading
from asrun.run.preloading import Preloading

WARM = Path(__file__).with_name("warm.py")
MOST_WARM = 4  # each holds some 300 MB where torch is loaded
_OF_ONE_RUN = ("ASRUN_TRACE", "ASRUN_STEPS", out.VARIABLE, download.VARIABLE)


def _shared(env: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in env.items() if name not in _OF_ONE_RUN}


class Warm:
    """One process with some modules imported, in one folder and environment."""

    def __init__(self, artifact: Artifact, skipped: Skipped, key: str) -> None:
        self._folder = artifact.folder
        self._scratch = tempfile.TemporaryDirectory(prefix="asrun-")
        self._trace = Path(self._scratch.name, "trace")
        self._trace.touch()
        self._observation = Observation(Path(self._scratch.name, "log"))
        self._channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._lock = threading.Lock()
        self._modules: set[str] | None = None
        self._traced = b""
        self._others: list[set[str]] = []
        env = _shared(artifact.env) | {"ASRUN_TRACE": str(self._trace)}
        extra = env["PYTHONPATH"].split(os.pathsep)[1:]
        self._search = [self._folder / name for name in (".", *extra)]
        self._key, self._preloading = key, None if skipped is None else preloading.recall(key)
        mode: Mode = "late" if self._preloading else "free"
        # It finds the script's folder as Python would, with its links resolved.
        command = [sys.executable, str(WARM), str(theirs.fileno()), str(self._folder.resolve())]
        command += [mode, *artifact.preload]
        self._observation.log.touch()
        if skipped is not None:
            command = self._observation.command(command, env, skipped, mode)
        with theirs:
            self._process = subprocess.Popen(
                command,
                cwd=self._folder,
                env=env,
                stdin=subprocess.PIPE if artifact.stdin else subprocess.DEVNULL,
                stdout=subprocess.PIPE,  # Python sets up its streams by what they are at the start
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        if self._process.stdin:
            self._process.stdin.close()

    def close(self) -> None:
        kill_tree(self._process.pid)
        self._process.wait()
        cast(IO[bytes], self._process.stdout).close()
        self._channel.close()
        self._scratch.cleanup()

    def _greet(self, processes: Processes, seconds: float) -> set[str]:
        """The modules that it has tried, or none if a new process would show the imports."""
        printed = cast(IO[bytes], self._process.stdout)
        with processes.tracking(self._process.pid):
            both = [self._channel.fileno(), printed.fileno()]
            if select.select(both, [], [], seconds)[0] != both[:1]:
                kill_tree(self._process.pid)
                return set()
            hello = json.loads(self._channel.recv(1 << 18) or "{}")
        trace = Trace.read(self._trace)
        if hello.get("threads") != 1 or trace.files:
            return set()
        self._traced = self._trace.read_bytes()
        said = digest_of(trace.entries)
        if self._preloading and self._preloading.trace != said:
            preloading.forget(self._key)
            return set()
        if not self._preloading and (seen := self._observation.touches()) is not None:
            own = str(WARM.parent), str(self._trace)
            touches = [touch for touch in seen if not touch.path.startswith(own)]
            states = [(t, preloading.state(t)) for t in trace.touches(touches, ()) if t.found]
            self._preloading = Preloading(said, touches, states)
            preloading.keep(self._key, self._preloading)
        return {*hello["modules"], *trace.names("i")}

    def _ready(self, processes: Processes, seconds: float) -> bool:
        """Whether its imports would go the same way now."""
        with self._lock:
            if self._modules is None:
                self._modules = set()
                self._modules = self._greet(processes, seconds)
                self._others = self._offered(self._modules)[1:]
        # It imported its own modules before the script's folder was on the path.
        shadowed, *others = self._offered(self._modules)
        unchanged = not self._preloading or self._preloading.holds()
        return bool(self._modules) and unchanged and not shadowed and others == self._others

    def _offered(self, modules: set[str]) -> list[set[str]]:
        """Of these, what the script's folder holds, and each folder of the cell's PYTHONPATH."""
        return [
            {
                name
                for name in (os.listdir(folder) if folder.is_dir() else ())
                if name.partition(".")[0] in modules
                and (name.endswith(SUFFIXES) or any((folder / name).glob("*.py")))
            }
            for folder in self._search
        ]

    def launch(self, artifact: Artifact, processes: Processes, bounds: Bounds) -> Exited | None:
        """None if only a new process can give the true result."""
        trace = Path(artifact.env["ASRUN_TRACE"])
        try:
            if self._ready(processes, bounds.seconds):
                trace.write_bytes(self._traced)
                exited = self._fork(artifact, processes, bounds)
                # Its frames lie under the script's, where a stack or a warning can show them.
                signs = str(WARM), str(TRACER / "steps.py"), "RecursionError"
                if not any(sign in exited.output for sign in signs):
                    return exited
        except (OSError, ValueError):  # the warm process has died
            pass
        trace.write_bytes(b"")
        if folder := artifact.env.get(out.VARIABLE):
            out.empty(Path(folder))
        return None

    def _fork(self, artifact: Artifact, processes: Processes, bounds: Bounds) -> Exited:
        _, name, *args = artifact.command
        script, trace = str(artifact.folder.resolve() / name), artifact.env["ASRUN_TRACE"]
        env = {name: artifact.env[name] for name in _OF_ONE_RUN if name in artifact.env}
        request = json.dumps({"script": script, "args": args, "trace": trace, "env": env})
        start = self._observation.log.stat().st_size
        (output, their_output), (reply, their_reply) = os.pipe(), os.pipe()
        with open(output, "rb", buffering=0) as pipe, open(reply, "rb") as replies:
            try:
                with input_of(artifact.stdin) as given:
                    descriptors = [given, their_output, their_reply]
                    socket.send_fds(self._channel, [request.encode()], descriptors)
            finally:
                os.close(their_output)
                os.close(their_reply)
            pid = int(replies.readline())
            with processes.observing(lambda: self._observation.touches(pid, start)):
                exited = processes.watch(pid, pipe, lambda: int(replies.readline()), bounds)
        if not self._preloading or (own := self._observation.touches(pid, start)) is None:
            return exited
        return replace(exited, touches=[*self._preloading.touches, *own])


class WarmPool:
    """Warm processes, kept from one run to the next under `mkdocs serve`."""

    def __init__(self) -> None:
        self._warm: dict[object, Warm] = {}
        self._installed: object = None
        self._lock = threading.Lock()

    def launch(
        self, artifact: Artifact, processes: Processes, bounds: Bounds, skipped: Skipped
    ) -> Exited | None:
        if not artifact.preload or sys.platform != "linux":
            return None
        env = _shared(artifact.env)
        piped = bool(artifact.stdin)
        key = (artifact.folder, tuple(sorted(env.items())), artifact.preload, skipped, piped)
        with self._lock:
            if (installed := installed_state()) != self._installed:
                self.close()
                self._installed = installed
            if key not in self._warm and len(self._warm) < MOST_WARM:
                lasting = digest_of([key, installed, sys.executable])
                self._warm[key] = Warm(artifact, skipped, lasting)
            warm = self._warm.get(key)
        return warm.launch(artifact, processes, bounds) if warm else None

    def close(self) -> None:
        while self._warm:
            self._warm.popitem()[1].close()
