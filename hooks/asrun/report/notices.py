"""What asrun says about a cell. Every kind of report is made from these notices."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from asrun.base.files import shown
from asrun.base.groups import group_by
from asrun.model import Cell
from asrun.records import Finding, Status, Verdict

if TYPE_CHECKING:  # it brings Jinja, which `asrun status` should not wait for
    from asrun.page.usage import Use

# How each command counts a verdict, where its word is another.
RECORDED: dict[Verdict, str] = {
    "same": "unchanged", "new": "recorded", "incomplete": "renewed", "drift": "changed"
}  # fmt: skip
FORCED: dict[Verdict, str] = RECORDED | {"same": "recorded"}
CHECKED: dict[Verdict, str] = {"same": "ok", "new": "not recorded", "renewed": "stale"}


@dataclass(frozen=True)
class Notice:
    word: str  # what a terminal puts first, in colour
    headline: str
    details: tuple[str, ...] = ()
    diff: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        return "\n    ".join([self.headline, *self.details, *self.diff, *self.advice])

    def __str__(self) -> str:
        return f"{self.word:<9} {self.message}"


def word(finding: Finding, words: dict[Verdict, str]) -> str:
    return (words | {"broken": "failed"}).get(finding.verdict, finding.verdict)


def behind(status: Status) -> Notice:
    reason = f": {status.reason}".rstrip(".") if status.reason else ""
    repair = f"Run `{_repair(status.cell)}`."
    return Notice("behind", f"{status.cell.title} is {status.state}{reason}. {repair}")


def drift(first: str, finding: Finding, *advice: str) -> Notice:
    """How a new run differs from its record."""
    from asrun.model.compare import changed_files, diff  # late, since `status` compares nothing

    old, new = finding.status.record, finding.result.record
    assert old and new, "drift lies between two records"
    details = [f"{finding.status.reason}."] if finding.status.changed else []
    if old.machine != new.machine:
        details.append(f"Recorded on {old.machine}; this run was on {new.machine}.")
    tolerance, volatile = finding.cell.settings.tolerance, finding.cell.settings.volatile
    files = changed_files(old, new, tolerance, volatile)
    details += [f"The file {name}: {how}." for name, how in files.items()]
    return Notice(
        first, finding.cell.title, tuple(details), tuple(diff(old, new, volatile)), advice
    )


def recorded(finding: Finding, force: bool = False) -> Notice:
    """After a run whose record is written."""
    first, name = word(finding, FORCED if force else RECORDED), finding.cell.title
    match finding.verdict:
        case "same" | "new":
            return Notice(first, name)
        case "renewed":
            return Notice(first, f"{name}: the same output, though {finding.status.reason}")
        case "incomplete":
            more = _some([*finding.unlisted, *finding.lacking])
            return Notice(first, f"{name}: the same output, now with {more}")
        case "drift":
            return drift(first, finding)
        case "skipped":
            return Notice(first, f"{name}: {finding.result.message}")
    return Notice(first, finding.result.message)


def checked(finding: Finding, uses: Sequence["Use"] = ()) -> Notice:
    """After a run that writes nothing."""
    match finding.verdict:
        case "same":
            return Notice("ok", finding.cell.name)
        case "new" | "renewed":
            return behind(finding.status)
        case "incomplete":
            return _incomplete(finding)
        case "drift":
            accept = f"If the new output is right, accept it with `{_repair(finding.cell)}`."
            return drift("drift", finding, *used_in(uses), accept)
    return recorded(finding)


def orphan(path: Path) -> Notice:
    return Notice("orphan", f"{shown(path)} belongs to no cell. `asrun record --prune` removes it.")


def used_in(uses: Sequence["Use"]) -> tuple[str, ...]:
    pages = group_by(sorted({use.place for use in uses}), lambda place: place.path)
    return tuple(
        f"Used in {shown(page[0].path)}:{', '.join(str(place.line) for place in page)}"
        for page in pages
    )


def tally(verdicts: Sequence[str]) -> str:
    counts = ", ".join(f"{count} {word}" for word, count in Counter(verdicts).most_common())
    return f"{len(verdicts)} {'cell' if len(verdicts) == 1 else 'cells'}: {counts or 'none'}."


def _incomplete(finding: Finding) -> Notice:
    if not finding.unlisted:
        lacks = f"the record of {finding.cell.title} lacks {_some(finding.lacking)} as it is now."
        return Notice("incomplete", lacks, advice=(f"Run `{_repair(finding.cell)}`.",))
    headline = f"{finding.cell.title} depends on {_some(finding.unlisted)}, which its record lacks."
    advice = [f"Run `{_repair(finding.cell)}`, or have git ignore what is no source."]
    if finding.status.record and finding.status.record.observed is False:
        advice.append("Where runs are not observed, first add them or their folder to `inputs`.")
    return Notice("incomplete", headline, advice=tuple(advice))


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5} more" if len(names) > 5 else "")


def _repair(cell: Cell) -> str:
    return f"asrun record {shlex.quote(cell.address)}"
