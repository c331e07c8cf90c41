"""What asrun says about cells, as plain text. The terminal adds colour."""

import difflib
import shlex
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from asrun.cell import Cell
from asrun.policy import Finding
from asrun.record import Record
from asrun.state import Status

if TYPE_CHECKING:  # it brings Jinja, which `asrun status` should not wait for
    from asrun.page.usage import Use

MOST_DIFF_LINES = 200


def repair(cell: Cell) -> str:
    return f"asrun record {shlex.quote(cell.address)}"


def not_current(status: Status) -> str:
    reason = f": {status.reason}" if status.reason else ""
    return f"{status.cell.name} is {status.state}{reason}".rstrip(".")


def diff(old: Record, new: Record) -> list[str]:
    def lines(record: Record) -> list[str]:
        where = f"{record.origin.file}:{record.origin.line}" if record.origin else ""
        ending = where or f"{record.outcome}, exit {record.exit}"
        return [*record.output.split("\n")[:-1], f"[{ending}]"]

    found = list(difflib.unified_diff(lines(old), lines(new), "recorded", "this run", lineterm=""))
    more = len(found) - MOST_DIFF_LINES
    return found if more <= 0 else [*found[:MOST_DIFF_LINES], f"... {more} more lines"]


def changes(finding: Finding) -> list[str]:
    """How a new run differs from its record."""
    old, new = finding.status.record, finding.result.record
    if not (old and new):
        return []
    lines = [f"{finding.status.reason}."] if finding.status.changed else []
    if old.platform != new.platform:
        lines.append(f"Recorded on {old.platform}; this run was on {new.platform}.")
    return lines + diff(old, new)


def recorded(finding: Finding) -> str:
    """After a run whose record is written."""
    name = finding.cell.name
    match finding.verdict:
        case "same":
            return f"unchanged {name}"
        case "new":
            return f"recorded  {name}"
        case "renewed":
            return f"renewed   {name}: the same output, though {finding.status.reason}"
        case "drift":
            return _with_details(f"changed   {name}", changes(finding))
    return _without_record(finding)


def checked(finding: Finding, uses: Sequence["Use"]) -> str:
    """After a run that writes nothing."""
    cell = finding.cell
    match finding.verdict:
        case "same":
            return f"ok        {cell.name}"
        case "new" | "renewed":
            return f"behind    {not_current(finding.status)}. Run `{repair(cell)}`."
        case "drift":
            accept = f"If the new output is right, accept it with `{repair(cell)}`."
            return _with_details(
                f"drift     {cell.name}", [*changes(finding), *_pages(uses), accept]
            )
    return _without_record(finding)


def tally(verdicts: Sequence[str]) -> str:
    counts = ", ".join(f"{count} {word}" for word, count in Counter(verdicts).most_common())
    return f"{len(verdicts)} {'cell' if len(verdicts) == 1 else 'cells'}: {counts or 'none'}."


def failed(message: str, uses: Sequence["Use"]) -> str:
    return _with_details(message, _pages(uses))


def _pages(uses: Sequence["Use"]) -> list[str]:
    lines: dict[str, set[int]] = defaultdict(set)
    for use in uses:
        lines[use.page].add(use.line)
    return [f"Used in {page}:{', '.join(map(str, sorted(lines[page])))}" for page in lines]


def _without_record(finding: Finding) -> str:
    if finding.verdict == "skipped":
        return f"skipped   {finding.cell.name}: {finding.result.message}"
    return f"failed    {finding.result.message}"


def _with_details(headline: str, details: list[str]) -> str:
    return "\n    ".join([headline, *details])
