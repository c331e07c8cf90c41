"""What came of trying to run a cell."""

from dataclasses import dataclass
from typing import Literal

from asrun.cell import Cell
from asrun.record import Record

# failed: a wrong outcome or a limit; broken: the set-up; skipped: it cannot run here.
Fault = Literal["failed", "broken", "skipped"]


@dataclass(frozen=True)
class Result:
    cell: Cell
    record: Record | None
    fault: Fault | None = None
    message: str = ""
    rejected: Record | None = None  # of a wrong outcome; `asrun upgrade` reports it
