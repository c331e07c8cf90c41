"""A cell's state: current, stale or not recorded."""

from dataclasses import dataclass
from typing import Literal

from asrun.cell import Cell
from asrun.inputs import Inputs
from asrun.record import DamagedRecordError, Record, read_record
from asrun.site import Site

State = Literal["current", "stale", "not recorded"]


@dataclass(frozen=True)
class Status:
    cell: Cell
    record: Record | None
    changed: tuple[str, ...] = ()
    damage: str = ""

    @property
    def state(self) -> State:
        return "not recorded" if not self.record else "stale" if self.changed else "current"

    @property
    def current(self) -> bool:
        return self.state == "current"

    @property
    def reason(self) -> str:
        return f"{', '.join(self.changed)} changed" if self.changed else self.damage


class States:
    """Reads a site's records and tells how each stands to the repository."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.inputs = Inputs(site)

    def of(self, cell: Cell) -> Status:
        self.site.source(cell)  # a program that is not there is an error, recorded or not
        try:
            record = read_record(self.site.records / cell.file)
        except DamagedRecordError as error:
            return Status(cell, None, damage=str(error))
        changed = self.inputs.changed(cell, record.inputs) if record else []
        return Status(cell, record, tuple(dict.fromkeys(map(self.inputs.describe, changed))))
