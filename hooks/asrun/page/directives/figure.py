"""The `figure` directive."""

from dataclasses import dataclass, replace
from typing import Any

from asrun.base.errors import AsrunError, unknown
from asrun.base.groups import group_by
from asrun.model import EVERY, Cell, Record, Selector, pictures
from asrun.model.glyphs import require_glyphs
from asrun.page.directives.output import Block, Case, Output
from asrun.page.evidence import Evidence, current
from asrun.page.picture import Picture
from asrun.page.step import again
from asrun.page.unrecorded import set_aside
from asrun.records import Status


@dataclass(frozen=True)
class Figure(Output):
    """`part` is the file's name."""

    alt: str = ""
    template = "figure"

    def operand(self) -> Any:
        raise AsrunError("a figure has no value inside an expression.")

    def picture(self, block: Block) -> Picture:
        return Picture(self.part, block.record.files[self.part], self.alt)


def figure(
    evidence: Evidence,
    address: str,
    name: str,
    *,
    where: Selector = EVERY,
    alt: str = "",
    title: str = "",
    captions: bool | None = None,
) -> Figure:
    if not alt.strip():
        raise AsrunError('a figure needs alt="...": what it shows, for those who cannot see it.')
    if not pictures.media_type(name):
        raise AsrunError(f"'{name}' is no picture. A figure is one of {', '.join(pictures.TYPES)}.")
    statuses = evidence.of_program(address, where)
    for cell, record in current(statuses):
        _require_drawn(cell, record, name)
    statuses = _having(statuses, name)
    cases = []
    for of_case in group_by(statuses, lambda status: status.cell.case):
        blocks = [Block([s], s.record, name, 0, 0) for s in of_case if s.record]
        equal = group_by(blocks, lambda b: (b.record.files[name], b.record.exit, b.stale))
        merged = [replace(same[0], statuses=[b.statuses[0] for b in same]) for same in equal]
        cases.append(Case(of_case[0].cell.case, merged, [s.cell for s in of_case if not s.record]))
    _, unrecorded = set_aside(statuses)
    return Figure(statuses, address, cases, title, unrecorded, alt, part=name, captions=captions)


def _require_drawn(cell: Cell, record: Record, name: str) -> None:
    """Here and not in the run, since a script may leave open a figure that no page shows."""
    why = record.files.get(f"{name}.undrawn", b"").decode(errors="replace")  # see tracer/plots.py
    require_glyphs(cell, why + record.output)
    if why:
        said = [f"in {cell.name}, matplotlib could not draw '{name}':", *why.splitlines()]
        raise AsrunError("\n    ".join(said))


def _having(statuses: list[Status], name: str) -> list[Status]:
    """Without the cases that do not write it. A stale record that lacks it counts as none."""
    has = [status for status in statuses if status.record and name in status.record.files]
    cases = {status.cell.case for status in has}
    lacking = [(cell, record) for cell, record in current(statuses) if name not in record.files]
    for cell, record in lacking:
        if cell.case in cases or not cases:
            cause = f"in {cell.name}: {unknown('file', name, record.files)}"
            hint = f" A program writes its figures into $ASRUN_OUT. If it does: {again(cell)}"
            raise AsrunError(cause + hint * (not record.files))
    missed = {cell.case for cell, _ in lacking}
    return [s if s in has else Status(s.cell, None) for s in statuses if s.cell.case not in missed]
