"""Running one order of a pack, as asrun would run its artifact."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from asrun.base import environment, out, processor
from asrun.base.errors import AsrunError, CannotRunError, EvidenceError, TimeLimitError
from asrun.base.observation import Observation, skippable
from asrun.base.processes import Bounds, Exited, Processes
from asrun.base.trial import require_sound_runner

AWAY, PYTHON = "<pack>", "<python>"  # as in kinds/parcel.py
_ASKING = Bounds(60)


@dataclass
class Launcher:
    processes: Processes
    root: Path
    top: str  # the repository's path at home
    order: dict[str, Any]

    def hardware(self) -> str:
        """As the device names it. Raises if the device is not here."""
        order, probe = self.order, self.order["probe"]
        env = environment.for_program(probe["pass_env"], probe["env"])
        if order["runner"] and not shutil.which(self._placed(order["runner"])[0]):
            raise CannotRunError(f"its runner {order['runner'][0]} is missing, or not executable.")
        if probe["command"] and self._run(probe["command"], probe["folder"], env).exit:
            raise CannotRunError(f"its probe fails: {shlex.join(probe['command'])}")
        if not order["identify"]:
            return ""
        said = self._run(order["identify"], probe["folder"], env)
        first = " ".join(said.output.strip().partition("\n")[0].split())
        if said.exit or not first:
            raise CannotRunError(f"the command that names its hardware fails. {first}")
        return str(self._cleaned(first))

    def result(self) -> dict[str, Any]:
        """With `exit` if the program ran to its end, and otherwise with `fault`."""
        try:
            found = self._launch()
        except AsrunError as error:
            printed = error.printed if isinstance(error, TimeLimitError) else ""
            fault = "failed" if isinstance(error, EvidenceError) else "skipped"
            found = {"fault": fault, "cause": error.cause, "output": printed}
        # At home, paths that were compiled in and paths that were found here are the same.
        for key in found.keys() & {"output", "marked", "cause"}:
            found[key] = found[key].replace(str(self.root), "")
        return {**self._cleaned(found), "host": self._host()}

    def _launch(self) -> dict[str, Any]:
        order = self.order
        env = environment.for_program(order["pass_env"], self._placed(order["env"]))
        for name, folders in order["search"].items():
            env[name] = os.pathsep.join(filter(None, [*self._placed(folders), env.get(name)]))
        if order["command"][0] == PYTHON:
            env["PATH"] = os.pathsep.join(filter(None, [*self._own_python(), env.get("PATH")]))
        if order["check"] and (check := self._run(order["check"], order["folder"], env)).exit:
            raise CannotRunError(check.output.strip())
        command, at = self._placed(order["command"]), order["runner_at"]
        command[at:at] = self._placed(order["runner"])
        observation = Observation(self.root.parent / "log")
        observation.log.write_bytes(b"")
        if order["observe"]:
            skipped = skippable([sys.prefix, sys.base_prefix], [self.root, Path(self.top)])
            command = observation.command(command, env, skipped, "tied")
        run = partial(self._run, folder=order["folder"], env=env, bounds=Bounds(*order["bounds"]))
        out.empty(folder := self.root.parent / "out")
        env[out.VARIABLE] = str(folder)
        exited = run(command, stdin=order["stdin"])
        files = out.collect(folder, order["figure"])
        touches, survey = observation.touches(), self._survey(env) if order["survey"] else None
        if exited.exit and order["runner"] and order["idle"]:
            require_sound_runner(lambda: run([*order["runner"], *order["idle"]]), order["pass_env"])
        return {
            "exit": exited.exit,
            "output": exited.output,
            "marked": exited.marked,
            "out": {name: out.as_text(content) for name, content in files.items()},
            "touches": touches
            and [list(t) for t in touches if self.top in t.path],  # the rest is private
            "survey": survey,
        }

    def _own_python(self) -> list[str]:
        """Folders for PATH. The `python3` beside a system's `python3.12` may be another."""
        (folder := self.root.parent / "bin").mkdir(exist_ok=True)
        for path in (folder / "python", folder / "python3"):
            path.write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n'))
            path.chmod(0o755)
        return [str(folder), os.path.dirname(sys.executable) * (sys.prefix != sys.base_prefix)]

    def _survey(self, env: dict[str, str]) -> Any:
        exited = self._run(self.order["survey"], AWAY, env)
        if exited.exit:
            raise EvidenceError(f"asrun could not tell what it used: {exited.output.strip()}")
        return json.loads(exited.output.splitlines()[-1])  # a warning may come before it

    def _run(
        self,
        command: list[str],
        folder: str,
        env: dict[str, str],
        bounds: Bounds = _ASKING,
        stdin: str = "",
    ) -> Exited:
        where = Path(self._placed(folder))
        return self.processes.run(self._placed(command), where, env, bounds, stdin=stdin)

    def _host(self) -> dict[str, Any]:
        places = {**environment.temporary_folders(), os.path.expanduser("~"): "~"}
        places[str(self.root.parent / "out")] = f"${out.VARIABLE}"
        host = {"platform": processor.PLATFORM, "processor": processor.name()}
        return {**host, "places": self._cleaned(places)}

    def _placed(self, data: Any) -> Any:
        root = str(self.root)
        return _texts(data, lambda t: sys.executable if t == PYTHON else t.replace(AWAY, root))

    def _cleaned(self, data: Any) -> Any:
        def clean(text: str) -> str:
            text = text.replace(str(self.root), AWAY)
            return environment.without_secrets(text, self.order["pass_env"])

        return _texts(data, clean)


def _texts(data: Any, change: Any) -> Any:
    if isinstance(data, dict):
        return {change(key): _texts(value, change) for key, value in data.items()}
    if isinstance(data, list):
        return [_texts(item, change) for item in data]
    return change(data) if isinstance(data, str) else data
