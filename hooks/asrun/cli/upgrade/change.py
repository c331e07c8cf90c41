"""What a new version does to a cell: nothing, a moved location, or other behaviour."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from asrun.kinds.artifact import Bump
from asrun.model import Cell, Record
from asrun.model.compare import changed_files, diff, same_result, same_text
from asrun.model.volatile import steady
from asrun.records import Result

# fixed: it failed, and now passes; broken: it gives no result any more.
Effect = Literal["fixed", "changed", "broken", "moved", "same", "not compared"]
HARMLESS: tuple[Effect, ...] = ("moved", "same", "not compared")
_LINE = re.compile(r'(\.(?:rs|py|cpp|cc|cu|c|h)"?)(?:(?::\d+)+|, line \d+)')
# rustc's margin holds line numbers, and is as wide as the longest.
_MARGIN = re.compile(r"(?m)^ *+\d* *(?=\||--> |::: |= (?:note|help):)")


@dataclass(frozen=True)
class Change:
    cell: Cell
    effect: Effect
    old: Record | None = None
    new: Record | None = None
    message: str = ""

    @property
    def evidence(self) -> str:
        return "\n".join(diff(self.old, self.new)[2:]) if self.old and self.new else self.message


def change(old: Record, result: Result, bumps: Sequence[Bump]) -> Change:
    cell, new = result.cell, result.record or result.rejected
    if new is None:
        effect: Effect = "not compared" if result.fault == "skipped" else "broken"
        return Change(cell, effect, old, message=result.message)
    return Change(cell, _effect(cell, old, new, bumps), old, new)


def _without_locations(record: Record, bumps: Sequence[Bump]) -> Record:
    """A quote is source, where a number is never a location."""
    if record.origin:
        return record
    text = record.output
    for bump in bumps:
        for version in (bump.old, bump.new):
            text = text.replace(f"{bump.package}-{version}/", f"{bump.package}/")
    if record.outcome == "compile-error":
        text = _MARGIN.sub("", text)
    return replace(record, output=_LINE.sub(r"\1", text))


def _effect(cell: Cell, old: Record, new: Record, bumps: Sequence[Bump]) -> Effect:
    if (old.outcome, old.exit) != (new.outcome, new.exit):
        return "fixed" if new.outcome == "ok" else "changed"
    old, new = (steady(record, cell.settings.volatile) for record in (old, new))
    if same_result(old, new, cell.settings.tolerance):
        return "same"
    if changed_files(old, new, cell.settings.tolerance):
        return "changed"
    before, after = (_without_locations(record, bumps).output for record in (old, new))
    tolerance = None if old.origin else cell.settings.tolerance
    return "moved" if same_text(before, after, tolerance) else "changed"
