"""What this machine offers: its devices and its toolchains, each asked for once."""

import platform
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from asrun.crate import Crate
from asrun.errors import AsrunError
from asrun.run import environment
from asrun.run.process import Bounds, Processes
from asrun.run.run import CannotRunError
from asrun.run.toolchain import Toolchain, find_toolchain
from asrun.site import Site

PLATFORM = f"{platform.system()}-{platform.machine()}".lower()
PROBE_SECONDS = 60
T = TypeVar("T")


class Machine:
    def __init__(self, site: Site, processes: Processes) -> None:
        self._site = site
        self._processes = processes
        self._answers: dict[object, Any] = {}
        self._lock = threading.Lock()

    def has(self, device: str) -> bool:
        return self._once(device, lambda: self._probe(device))

    def toolchain(self, crate: Crate) -> Toolchain:
        key = crate.toolchain or crate.workspace[0]
        return self._once(key, lambda: find_toolchain(crate, self._processes))

    def _probe(self, name: str) -> bool:
        device = self._site.devices[name]
        if not device.probe:
            return True
        program, *args = device.probe
        # The interpreter that runs the scripts, whether or not its environment is activated.
        command = [sys.executable if program in ("python", "python3") else program, *args]
        env = environment.base() | environment.inherited(device.pass_env) | device.env
        try:
            return not self._processes.run(command, self._site.dir, env, Bounds(PROBE_SECONDS)).exit
        except AsrunError:  # the probe's program is missing, or hangs
            return False

    def _once(self, key: object, ask: Callable[[], T]) -> T:
        with self._lock:
            if key not in self._answers:
                try:
                    self._answers[key] = ask()
                except CannotRunError as error:
                    self._answers[key] = error
        if isinstance(answer := self._answers[key], CannotRunError):
            raise answer
        return cast(T, answer)
