"""How a paragraph would read, and which claims would fail, if new runs were accepted."""

from collections.abc import Mapping

from asrun.cell import Cell
from asrun.errors import AsrunError
from asrun.page import scan
from asrun.page.claim import Claim
from asrun.page.directives import evaluate
from asrun.page.evidence import Evidence
from asrun.record import Record
from asrun.site import Site
from asrun.state import Status


class _Supposed(Evidence):
    """The site, were these the current records of their cells."""

    def __init__(self, site: Site, records: Mapping[Cell, Record]) -> None:
        super().__init__(site)
        self._records = records

    def status(self, cell: Cell) -> Status:
        return Status(cell, self._records[cell]) if cell in self._records else super().status(cell)


class Preview:
    def __init__(self, site: Site, old: Mapping[Cell, Record], new: Mapping[Cell, Record]) -> None:
        self._before, self._after = _Supposed(site, old), _Supposed(site, new)

    def paragraph(self, text: str) -> str:
        """With its values filled in, and what changes in brackets."""
        return scan.replace(text, self._directive)

    def fault(self, directive: str) -> str:
        try:
            evaluate(self._after, directive)
        except AsrunError as error:
            return str(error)
        return ""

    def _directive(self, directive: str) -> str:
        before, after = (_text(evidence, directive) for evidence in (self._before, self._after))
        if after is None:
            return "[fails]"
        return after if before in (after, None) else f"[{before} -> {after}]"


def _text(evidence: Evidence, directive: str) -> str | None:
    try:
        view = evaluate(evidence, directive)
        return directive if view.block else "" if isinstance(view, Claim) else view.plain()
    except AsrunError:
        return None
