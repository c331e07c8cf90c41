"""What this machine is, and which devices it has."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from asrun.base import environment, processor
from asrun.base.errors import AsrunError
from asrun.base.processes import Bounds, Exited, Processes
from asrun.kinds.artifact import Artifact
from asrun.kinds.kind import command_of
from asrun.model import Cell, Site
from asrun.model.schema import Device, place

PROBE_SECONDS = 60


@dataclass(frozen=True)
class Host:
    """The machine on which a run happened."""

    platform: str
    processor: str
    places: dict[str, str]  # its folders, and their names in a record


def this_host(site: Site) -> Host:
    places = {str(Path.home()): "~", str(site.top): site.relative(site.top), str(site.root): "."}
    return Host(processor.PLATFORM, processor.name(), environment.temporary_folders() | places)


def has_device(site: Site, processes: Processes, name: str) -> bool:
    return not absence(site, processes, name)


def absence(site: Site, processes: Processes, name: str) -> str:
    """Why the device is not here, or nothing if it is."""
    device, cause = site.devices[name], f"this machine has no device '{name}'"
    path = _environment(device).get("PATH")
    if device.runner and not shutil.which(command_of(site, device.runner)[0], path=path):
        return f"{cause}: its runner {device.runner[0]} is missing, or not executable."
    passes = not device.probe or not _ask(site, processes, device, device.probe).exit
    return "" if passes else f"{cause}."


def hardware_name(site: Site, processes: Processes, name: str) -> str:
    """The first line that the device's `identify` prints."""
    device = site.devices[name]
    if not device.identify:
        return ""
    said = _ask(site, processes, device, device.identify)
    first = " ".join(said.output.strip().partition("\n")[0].split())
    if said.exit or not first:
        fault = f"failed: {first or f'exit {said.exit}'}" if said.exit else "printed nothing."
        where = place(site.dir / "asrun.toml", ["devices", name, "identify"])
        raise AsrunError(f"the command that names the hardware of '{name}' {fault}", where)
    return first


def through_runner(site: Site, cell: Cell, artifact: Artifact) -> Artifact:
    if not cell.hardware.runner:
        return artifact
    command, at = list(artifact.command), artifact.runner_at
    command[at:at] = command_of(site, cell.hardware.runner)
    return replace(artifact, command=command, preload=())


def _ask(site: Site, processes: Processes, device: Device, words: Sequence[str]) -> Exited:
    bounds = Bounds(PROBE_SECONDS)
    try:
        return processes.run(command_of(site, words), site.dir, _environment(device), bounds)
    except AsrunError as error:  # its program is missing, or hangs
        return Exited(1, error.cause)


def _environment(device: Device) -> dict[str, str]:
    return environment.for_program(device.pass_env, device.env)
