"""The launcher that starts a new process."""

import tempfile
from dataclasses import replace
from pathlib import Path

from asrun.base.observation import Observation, Skipped
from asrun.base.processes import Bounds, Exited, Processes
from asrun.kinds.artifact import Artifact


def launch(artifact: Artifact, processes: Processes, bounds: Bounds, skipped: Skipped) -> Exited:
    def run(command: list[str]) -> Exited:
        return processes.run(command, artifact.folder, artifact.env, bounds, stdin=artifact.stdin)

    if skipped is None:
        return run(artifact.command)
    with tempfile.TemporaryDirectory(prefix="asrun-") as scratch:
        observation = Observation(Path(scratch, "log"))
        with processes.observing(observation.touches):
            exited = run(observation.command(artifact.command, artifact.env, skipped, "tied"))
        return replace(exited, touches=observation.touches())
