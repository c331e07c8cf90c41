"""Which cells can show a step, and what to do about one that cannot."""

import shlex

from asrun.base.anchors import regions
from asrun.base.errors import AsrunError, unknown
from asrun.kinds import kind_of
from asrun.model import Cell, Record
from asrun.model.steps import text_of
from asrun.page.evidence import Evidence
from asrun.records import Status

_CUT = "Cut its output with start= and end= instead."


def having(evidence: Evidence, statuses: list[Status], step: str) -> list[Status]:
    """Without the cases that never reach it. A stale record that lacks it counts as none."""
    for status in statuses:
        _require_step(evidence, status, step)
    has = [s for s in statuses if s.record and (s.record.steps or {}).get(step) is not None]
    reached = {status.cell.case for status in has}
    missed = {status.cell.case for status in statuses if status.current} - reached
    kept = [
        status if status in has or status.current else Status(status.cell, None)
        for status in statuses
        if status.cell.case not in missed
    ]
    if not kept:
        raise AsrunError(
            f"{statuses[0].cell.name} never ran the step '{step}'. A step is whole statements "
            "of the script itself, on its main thread."
        )
    return kept


def printed_in(record: Record, step: str) -> str:
    return text_of(record.output, (record.steps or {}).get(step) or ())


def again(cell: Cell) -> str:
    """For a record that an earlier asrun made."""
    device = "" if cell.device == "cpu" else f" where {cell.device} is, or choose another device="
    return f"Run `asrun record --force {shlex.quote(cell.address)}`{device}."


def _require_step(evidence: Evidence, status: Status, step: str) -> None:
    cell, record = status.cell, status.record
    if cell.kind != "script":
        raise AsrunError(f"only a Python script has steps, and {cell.address} is none. {_CUT}")
    source = kind_of(evidence.site, cell).source(cell)
    if step not in (names := {name for name, _, _ in regions(source.read_bytes())}):
        cause = f"in {source.name}: {unknown('step', step, names)}"
        raise AsrunError(f"{cause} A step lies between `# ANCHOR: name` and `# ANCHOR_END: name`.")
    if not (record and status.current):
        return
    if record.steps is None:
        raise AsrunError(
            f"the record of {cell.name} does not say where its steps are. {again(cell)}"
        )
    if record.steps.get(step, ()) is None:
        raise AsrunError(
            f"the step '{step}' of {cell.name} was not followed. That happens to one that:\n"
            "    holds a `yield`, or awaits while other tasks can run and print\n"
            "    runs more than 10,000 times\n"
            "    lies in a function of a script that compiles functions\n"
            "Put its anchors around the loop or the call, or around statements that do not pause."
        )
