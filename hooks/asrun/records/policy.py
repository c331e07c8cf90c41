"""From a cell's state and its new run to a verdict, and what is written."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from asrun.base.errors import AsrunError
from asrun.model import Cell, Site
from asrun.model.fences.cell import FenceCell
from asrun.model.record import Record
from asrun.records.handover import Handovers
from asrun.records.inputs import unlisted_inputs
from asrun.records.state import Status, status_of
from asrun.records.store import write_record

# failed: a wrong outcome or a limit; flaky: repeated runs disagree; broken: a fault in the set-up;
# skipped: it cannot run here.
Fault = Literal["failed", "flaky", "broken", "skipped"]
Verdict = Literal["same", "new", "renewed", "incomplete", "drift"] | Fault


@dataclass(frozen=True)
class Result:
    """What came of trying to run a cell."""

    cell: Cell
    record: Record | None
    fault: Fault | None = None
    message: str = ""
    rejected: Record | None = None  # of a wrong outcome; `asrun upgrade` reports it
    disturbed: bool = False  # an input changed while it ran


@dataclass(frozen=True)
class Finding:
    """A new run beside the record that was there before it."""

    status: Status
    result: Result
    lacking: tuple[str, ...] = ()  # steps and figures that a page shows, and only the new run has

    @property
    def cell(self) -> Cell:
        return self.status.cell

    @property
    def verdict(self) -> Verdict:
        """`renewed` is the same result from changed inputs, `incomplete` from unlisted ones."""
        from asrun.model.compare import same_result  # late, since `status` compares nothing

        old, new = self.status.record, self.result.record
        if new is None:
            return self.result.fault or "failed"
        if old is None:
            return "new"
        if not same_result(old, new, self.cell.settings.tolerance, self.cell.settings.volatile):
            return "drift"
        if not self.status.current:
            return "drift" if new.files and not old.files else "renewed"
        return "incomplete" if self.unlisted or self.lacking else "same"

    @property
    def unlisted(self) -> tuple[str, ...]:
        old, new = self.status.record, self.result.record
        return unlisted_inputs(old, new) if old and new else ()


def in_ci() -> bool:
    return os.environ.get("CI", "").strip().lower() not in ("", "0", "false")


def is_required(cell: Cell, require: Collection[str] = ()) -> bool:
    return cell.device == "cpu" or cell.device in require


def findings(site: Site, results: Iterable[Result]) -> Iterator[Finding]:
    handovers = Handovers(site)
    return (finding_of(site, result, handovers) for result in results)


def finding_of(site: Site, result: Result, handovers: Handovers) -> Finding:
    cell, record = result.cell, result.record or result.rejected
    if record and isinstance(cell, FenceCell) and (fault := handovers.fault(cell, record)):
        result = Result(cell, None, "failed", fault)
    return Finding(status_of(site, cell), result)


def accept(site: Site, finding: Finding, force: bool = False) -> Finding:
    """Write the new record, unless it says nothing new."""
    if finding.result.record and (force or finding.verdict != "same"):
        try:
            write_record(site.records / finding.cell.file, finding.result.record)
        except AsrunError as error:
            return Finding(finding.status, Result(finding.cell, None, "broken", str(error)))
    return finding


def exit_code(finding: Finding, require: Collection[str], *, written: bool) -> int:
    """2 for a fault in set-up, 1 for a fault in the evidence."""
    required = is_required(finding.cell, require)
    if finding.verdict == "broken" or (finding.verdict == "skipped" and required):
        return 2
    if finding.verdict in ("failed", "flaky"):
        return 1
    behind = finding.verdict in ("drift", "incomplete") or (required and not finding.status.current)
    return int(behind and not written)
