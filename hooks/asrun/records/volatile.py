"""Names under `volatile` that stand for nothing, which would leave the real value compared."""

from collections.abc import Callable, Iterable

from asrun.base.errors import AsrunError, unknown
from asrun.base.groups import group_by
from asrun.model import Cell, Record, Site
from asrun.model.volatile import keys_in, names_in
from asrun.records.policy import Finding
from asrun.records.state import Status, status_of


def misnamed(cells: Iterable[Cell], status: Callable[[Cell], Status]) -> dict[Cell, AsrunError]:
    """Cases and devices may print different keys. So one cell of a program is enough for a name,
    and so is one without a current record."""
    faults: dict[Cell, AsrunError] = {}
    named = [(cell, name) for cell in cells if not cell.quote for name in cell.settings.volatile]
    for same in group_by(named, lambda pair: (pair[0].experiment, pair[0].program, pair[1])):
        (first, name), statuses = same[0], [status(cell) for cell, _ in same]
        records = [s.record for s in statuses if s.record and s.current]
        if len(records) == len(statuses) and not any(_has(record, name) for record in records):
            known = [other for record in records for other in names_in(record)]
            cause = f"in volatile: {unknown('key or file', name, known)} A key begins a line of "
            cause += "the output, as in `key: value`, and a file lies in ASRUN_OUT."
            error = AsrunError(cause, first.place("volatile"))
            faults = {cell: error for cell, _ in same} | faults
    return faults


def misnamed_after(site: Site, findings: Iterable[Finding]) -> dict[Cell, AsrunError]:
    """In the programs that ran. A new run stands in for its cell's record."""
    ran = {f.cell: Status(f.cell, f.result.record) for f in findings if f.result.record}
    programs = {f"{cell.experiment}/{cell.program}" for cell in ran if cell.settings.volatile}
    cells = site.select(sorted(programs)) if programs else []
    return misnamed(cells, lambda cell: ran.get(cell) or status_of(site, cell))


def require_named(site: Site, findings: Iterable[Finding]) -> None:
    if faults := misnamed_after(site, findings):
        raise AsrunError("\n".join(dict.fromkeys(map(str, faults.values()))))


def _has(record: Record, name: str) -> bool:
    return name in record.files or bool(keys_in(record.output, [name]))
