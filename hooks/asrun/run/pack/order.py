"""What `job/launcher.py` is told about one cell."""

import os
from typing import Any

from asrun.kinds.parcel import PYTHON, Parcel, away
from asrun.model import Cell, Site


def order(site: Site, cell: Cell, parcel: Parcel) -> dict[str, Any]:
    device, limits = cell.hardware, site.config.limits
    probe = {"folder": away(site.dir), "env": device.env, "pass_env": device.pass_env}
    return {
        "device": cell.device,
        "probe": probe | {"command": _command(site, device.probe)},
        "identify": _command(site, device.identify),
        "runner": _command(site, device.runner),
        "runner_at": parcel.runner_at,
        "command": parcel.command,
        "stdin": cell.settings.stdin,
        "folder": away(parcel.folder),
        "env": parcel.env,
        "pass_env": cell.pass_env,
        "search": parcel.search,
        "check": parcel.check,
        "survey": parcel.survey,
        "idle": parcel.idle,
        "bounds": [cell.settings.timeout or limits.timeout, limits.output],
        "figure": limits.figure,
        "observe": site.config.observe,
    }


def _command(site: Site, words: tuple[str, ...]) -> list[str]:
    if not words or words[0] in ("python", "python3"):
        return [PYTHON, *words[1:]] if words else []
    inside = "/" in words[0] and not os.path.isabs(words[0])
    return [away(site.dir / words[0]) if inside else words[0], *words[1:]]
