"""A cell's state: current, stale or not recorded."""

from dataclasses import dataclass, replace
from typing import Literal

from asrun.kinds import kind_of
from asrun.model import Cell, Record, Site
from asrun.model.record import DamagedRecordError, read_record
from asrun.records.inputs import changed_inputs
from asrun.records.shared import SharedFiles, shared_inputs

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
        return self.damage or (f"{', '.join(self.changed)} changed" if self.changed else "")


def status_of(site: Site, cell: Cell) -> Status:
    kind_of(site, cell).source(cell)  # a program that is not there is an error, recorded or not
    try:
        record = read_record(site.records / cell.file)
    except DamagedRecordError as error:
        return Status(cell, None, damage=str(error))
    if record and record.shared:
        if (more := shared_inputs(site, cell.file, record)) is None:
            file = site.relative(site.part(SharedFiles).main)
            cause = f"{file} is missing, or holds no inputs for the record as it is now"
            return Status(cell, record, (file,), cause)
        record = replace(record, inputs=more | record.inputs)
    return Status(cell, record, changed_inputs(site, cell, record) if record else ())
