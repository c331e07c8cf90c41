"""The devices that a mark rests on, and those that it says nothing about."""

from collections.abc import Sequence
from dataclasses import dataclass

from asrun.base.groups import group_by
from asrun.model import Cell
from asrun.model.fences.cell import FencePart
from asrun.page.evidence import Evidence
from asrun.records import Status


@dataclass(frozen=True)
class Coverage:
    """One program's devices, each as one of its cells."""

    program: str
    ran: list[Cell]
    left_out: list[Cell]  # they have run, but what they printed was not looked at
    not_run: list[Cell]


def coverage(evidence: Evidence, ran: Sequence[Status], read: Sequence[Status]) -> list[Coverage]:
    """For each program whose runs were looked at, or whose source or library was `read`."""
    done = [status.cell for status in ran if status.current]
    found = []
    for first, *others in group_by([*ran, *read], lambda status: _program(status.cell)):
        program = _program(first.cell)
        cases = {status.cell.case for status in (first, *others) if not status.cell.quote}
        cells = [first.cell] if isinstance(first.cell, FencePart) else None
        cells = cells or evidence.site.of_programs(program)
        cells = [cell for cell in cells if not cases or cell.case in cases]
        own = [cell for cell in done if _program(cell) == program]
        rest = [cell for cell in cells if cell.device not in {each.device for each in own}]
        recorded = {cell.device for cell in rest if evidence.status(cell).current}
        left_out = [cell for cell in rest if own and cell.device in recorded]
        found.append(
            Coverage(program, own, left_out, [c for c in rest if c.device not in recorded])
        )
    return found


def _program(cell: Cell) -> str:
    return f"{cell.experiment}/{cell.program}"
