"""Bringing the records up to date before a build reads them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing

from asrun.base.errors import AsrunError
from asrun.base.groups import group_by
from asrun.base.signals import interruptible
from asrun.model import Cell, Site
from asrun.page.evidence import Evidence
from asrun.page.render import Page
from asrun.page.usage import Usage, Use
from asrun.records import accepting, findings, in_ci, is_required
from asrun.report import notices
from asrun.report.terminal import progress

ROUNDS = 5


def refresh(
    evidence: Evidence, tell: Callable[[str], None], meanwhile: Callable[[], None]
) -> dict[Cell, str]:
    """Run and record what is not current and can run here. CI runs nothing, and insists.

    `meanwhile` starts work for the time that the runs take.
    Returns the required cells that cannot run here, each with the reason.
    """
    site = evidence.site
    behind = [status for status in map(evidence.status, site.cells) if not status.current]
    for status in behind:
        if status.damage and not is_required(status.cell):  # its device may never be here
            tell(status.damage)
    if in_ci():
        if missing := [notices.behind(s).message for s in behind if is_required(s.cell)]:
            advice = "CI is set, so nothing is run. Run `asrun record` and commit the records."
            raise AsrunError("\n".join([*missing, advice]))
        return {}
    lacking: dict[Cell, str] = {}
    cells = [status.cell for status in behind]
    # One program may write what another has read, and so make that stale.
    for number in range(ROUNDS):
        if not cells:
            break
        lacking |= _record(site, cells, tell, meanwhile if number == 0 else lambda: None)
        evidence.forget(site.cells)
        cells = [c for c in site.cells if c not in lacking and not evidence.status(c).current]
    if cells:
        names = ", ".join(f"{cell.title}: {evidence.status(cell).reason}" for cell in cells[:5])
        tell(f"some cells keep their mark, since programs keep changing their inputs: {names}")
    lacking = {cell: reason for cell, reason in lacking.items() if is_required(cell)}
    for reason in dict.fromkeys(lacking.values()):
        tell(f"some cells keep their mark, since they cannot run here: {reason}")
    return lacking


def _record(
    site: Site, cells: list[Cell], tell: Callable[[str], None], meanwhile: Callable[[], None]
) -> dict[Cell, str]:
    """Returns those that cannot run here."""
    # Imported late: most builds run nothing.
    from asrun.run.fork import WarmPool
    from asrun.run.runner import Runner

    usage = Usage(site)
    failures: dict[str, list[Use]] = defaultdict(list)
    lacking: dict[Cell, str] = {}
    with (
        interruptible(),
        accepting(site) as accept,
        closing(WarmPool()) as warm,
        progress(len(cells)) as bar,
        closing(Runner(site, warm, on_progress=bar.describe, fetches=False).run(cells)) as results,
    ):
        meanwhile()
        for finding in map(accept, findings(site, results)):
            bar.advance()
            if finding.result.record:
                tell(str(notices.recorded(finding)))
            elif finding.verdict != "skipped":
                failures[finding.result.message] += usage.of(finding.cell)
            else:
                lacking[finding.cell] = finding.result.message
    if failures:
        told = ("\n    ".join([text, *notices.used_in(uses)]) for text, uses in failures.items())
        raise AsrunError("\n".join(told))
    return lacking


def unchecked(page: Page, lacking: Mapping[Cell, str]) -> Iterator[str]:
    """Where a page rests on a required cell that has no current record."""
    reasons = {cell.file: reason for cell, reason in lacking.items()}

    def said(place: object, cell: Cell) -> str:
        return (
            f"{place}: {cell.name} is required, has no current record, "
            f"and cannot run here: {reasons[cell.file]}"
        )

    for directive, view in page.views.items():
        cells = [status.cell for status in view.statuses if status.cell.file in reasons]
        if cells and view.template != "code":  # which shows the source as it is
            yield said(page.place(directive), cells[0])
    for same in group_by((status.cell for status in page.fences), lambda cell: cell.file):
        if same[0].file in reasons:
            yield said(same[0].place(), same[0])
