"""What the pages' directives say under the old records and under the new."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from asrun.errors import AsrunError
from asrun.page.claim import Claim
from asrun.page.directives import evaluate
from asrun.page.evidence import Evidence
from asrun.page.value import Value
from asrun.site import Site


@dataclass(frozen=True)
class Statement:
    state: Literal["holds", "shows", "unverified", "fails"]
    text: str = ""  # a value, or why it fails

    def differs_from(self, old: "Statement") -> bool:
        """What failed already is not the upgrade's doing."""
        return self != old and not self.state == old.state == "fails"


def statements(site: Site, directives: Iterable[str]) -> dict[str, Statement]:
    evidence = Evidence(site)
    return {directive: _statement(evidence, directive) for directive in set(directives)}


def _statement(evidence: Evidence, directive: str) -> Statement:
    try:
        view = evaluate(evidence, directive)
    except AsrunError as error:
        return Statement("fails", error.cause)
    if isinstance(view, Claim):
        return Statement("holds" if view.verified else "unverified")
    if isinstance(view, Value):
        return Statement("shows", view.plain()) if view.known else Statement("unverified")
    return Statement("holds")  # a block shows its cells, whose changes are reported with them
