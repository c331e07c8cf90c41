"""A session of Python, which runs as a script would, but through the driver."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

from asrun.kinds.artifact import Artifact, Workshop
from asrun.kinds.fence.kind import FenceKind, listing_of
from asrun.kinds.parcel import Parcel, away
from asrun.kinds.python import parcel as scripts
from asrun.kinds.python.interpreter import prepare
from asrun.model import Cell
from asrun.model.fences.listing import MARK, NAME, figures_name

DRIVER = Path(__file__).with_name("driver.py")
_AWAY = Path("/.asrun/fence")


def artifact(kind: FenceKind, workshop: Workshop, cell: Cell) -> Artifact:
    script = prepare(kind, workshop, cell)
    return replace(script, command=[script.command[0], str(DRIVER), str(_job(workshop, cell))])


def parcel(kind: FenceKind, workshop: Workshop, cell: Cell) -> Parcel:
    script = scripts.parcel(kind, cell)
    files = {_AWAY / "driver.py": DRIVER, _AWAY / "job.json": _job(workshop, cell)}
    command = [script.command[0], *map(away, files)]
    return replace(script, command=command, files=script.files | files)


def _job(workshop: Workshop, cell: Cell) -> Path:
    fences = [
        {
            "lines": list(fence.lines.values()),
            "returncode": fence.returncode,
            "figures": figures_name(number),
        }
        for number, fence in enumerate(listing_of(cell).fences)
    ]
    path = Path(workshop.keep.enter_context(tempfile.TemporaryDirectory(prefix="asrun-")), "job")
    path.write_text(json.dumps({"name": NAME, "mark": MARK, "fences": fences}), "utf-8")
    return path
