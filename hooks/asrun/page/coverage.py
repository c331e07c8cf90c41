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
    left_out: list[Cell]  # they have a record, which was not looked at or is stale
    not_run: list[Cell]


def coverage(evidence: Evidence, ran: Sequence[Status], read: Sequence[Status]) -> list[Coverage]:
    """For each program whose runs were looked at, or whose source or library was `read`."""
    done = {status.cell for status in ran if status.current}
    found = []
    for statuses in group_by([*ran, *read], lambda status: _program(status.cell)):
        chosen = list(dict.fromkeys(status.cell for status in statuses))
        cases = {cell.address for cell in chosen if not cell.quote}
        listed = evidence.site.of_programs(*sorted(cases) or [_program(chosen[0])])
        own = [cell for cell in chosen if cell in done]
        rest = [cell for cell in listed if cell.device not in {each.device for each in own}]
        recorded = {cell.device for cell in rest if evidence.status(cell).record}
        left_out = [cell for cell in rest if own and cell.device in recorded]
        not_run = [cell for cell in rest if cell.device not in recorded]
        name = cases.pop() if len(cases) == 1 else _program(chosen[0])
        found.append(Coverage(name, own, left_out, not_run))
    return found


def _program(cell: Cell) -> str:
    return cell.address if isinstance(cell, FencePart) else f"{cell.experiment}/{cell.program}"
