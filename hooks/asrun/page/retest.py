"""Claims on volatile values. No comparison of records guards them, so `check` tests them again.

It builds no site and knows only the pages' text, so the build refuses one that it would not find.
"""

from asrun.base.errors import AsrunError
from asrun.model import Cell, Site
from asrun.page.directives.affected import Affected
from asrun.page.directives.claim import Claim, Reading
from asrun.page.directives.value import Value
from asrun.page.evidence import Evidence
from asrun.page.registry import evaluate
from asrun.page.usage import Usage, Use
from asrun.page.view import View

_STEADY = ("outcome(", "same(")  # these never see a volatile value


def claims_on(usage: Usage, cell: Cell) -> list[Use]:
    return [use for use in usage.of(cell) if use.name in ("claim", "affected")]


def refutation(old: Evidence, new: Evidence, directive: str) -> str:
    """Why the new runs do not bear the directive out, or nothing."""
    try:
        now = evaluate(new, directive)
        then = evaluate(old, directive) if isinstance(now, Affected) else now
    except AsrunError as error:
        return str(error)
    if isinstance(now, Affected) and isinstance(then, Affected) and now.holds != then.holds:
        found, shown = (", ".join(view.holds) or "no version" for view in (now, then))
        return f"this holds for {found}, but the page says {shown}."
    return ""


def require_retested(site: Site, directive: str, view: View) -> None:
    def is_found(usage: Usage, cell: Cell) -> bool:
        return any(use.directive.split() == directive.split() for use in claims_on(usage, cell))

    for cell in _volatile_cells(view):
        # Under `serve`, the pages may have changed since the site first read them.
        if not (is_found(site.part(Usage), cell) or is_found(Usage(site), cell)):
            raise AsrunError(
                f"this rests on a volatile value of {cell.name}, and `asrun check` would not find "
                f"it to test it against a new run. Write it in a .md file under {site.docs.name}/, "
                "which may be a snippet, and spell out its address and its choices."
            )


def _volatile_cells(view: View) -> list[Cell]:
    views: list[View] = [view] if isinstance(view, Affected) else []
    if isinstance(view, Claim):
        views = [reading.view for reading in view.readings if _may_vary(reading)]
    return [
        s.cell
        for read in views
        for s in read.statuses
        if s.cell.settings.volatile and not s.cell.quote
    ]


def _may_vary(reading: Reading) -> bool:
    if isinstance(reading.view, Value):
        return bool(reading.view.measured)
    return not (reading.view.is_source or reading.call.startswith(_STEADY))
