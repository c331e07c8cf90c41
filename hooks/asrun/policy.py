"""From a cell's state and its new run to a verdict, and what is written."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from asrun.cell import Cell
from asrun.compare import same_result
from asrun.errors import AsrunError
from asrun.files import write_text
from asrun.record import dumps
from asrun.result import Result
from asrun.site import Site
from asrun.state import States, Status

Verdict = Literal["same", "new", "renewed", "drift", "failed", "broken", "skipped"]


@dataclass(frozen=True)
class Finding:
    """A new run beside the record that was there before it."""

    status: Status
    result: Result

    @property
    def cell(self) -> Cell:
        return self.status.cell

    @property
    def verdict(self) -> Verdict:
        """`renewed` is the same result from changed inputs."""
        old, new = self.status.record, self.result.record
        if new is None:
            return self.result.fault or "failed"
        if old is None:
            return "new"
        if not same_result(old, new, self.cell.settings.tolerance):
            return "drift"
        return "same" if self.status.current else "renewed"


def in_ci() -> bool:
    return os.environ.get("CI", "").strip().lower() not in ("", "0", "false")


def is_required(cell: Cell, require: Collection[str] = ()) -> bool:
    return cell.device == "cpu" or cell.device in require


def findings(site: Site, results: Iterable[Result]) -> Iterator[Finding]:
    states = States(site)
    for result in results:
        yield Finding(states.of(result.cell), result)


def accept(site: Site, finding: Finding) -> Finding:
    """Write the new record, unless it says nothing new."""
    if finding.result.record and finding.verdict != "same":
        try:
            write_text(site.records / finding.cell.file, dumps(finding.result.record))
        except AsrunError as error:
            return Finding(finding.status, Result(finding.cell, None, "broken", str(error)))
    return finding


def exit_code(finding: Finding, require: Collection[str], *, written: bool) -> int:
    """2 for a fault in set-up, 1 for a fault in the evidence."""
    required = is_required(finding.cell, require)
    if finding.verdict == "broken" or (finding.verdict == "skipped" and required):
        return 2
    if finding.verdict == "failed":
        return 1
    behind = finding.verdict == "drift" or (required and not finding.status.current)
    return int(behind and not written)
