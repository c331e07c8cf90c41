"""The `differences` directive: the rows in which two variants of one program differ."""

from dataclasses import dataclass, replace

from asrun.base.errors import AsrunError, require_known
from asrun.model import Choice
from asrun.model.axes import listed
from asrun.page.evidence import Evidence
from asrun.page.labels import Labels
from asrun.page.parity.calls import Source, Sources
from asrun.page.parity.directive import Names, require_labels, statuses_of
from asrun.page.parity.row import Answer, Row, compare
from asrun.page.parity.table import Table
from asrun.page.parity.variant import Variant, chosen_by, read_variant
from asrun.page.parity.verdicts import VERDICTS


@dataclass(frozen=True)
class Differences(Table):
    wording = "change"

    def headings(self, t: Labels) -> dict[str, str]:
        """A column is narrow, so it is named by what sets it apart."""
        one, other = (side for side in self.sides if isinstance(side, Variant))
        axes = [axis for axis in one.statuses[0].cell.axes if one.names(axis) != other.names(axis)]
        spoken = {v.label: t("comma").join(v.spoken(axes, t, self.labels)) for v in (one, other)}
        return spoken | self.labels

    def source(self, row: Row, answer: Answer) -> Source:
        """Both ran the same."""
        return super().source(row, answer) if answer is row.answers[0] else Source("")


def differences(
    evidence: Evidence,
    address: str,
    first: str,
    second: str,
    *,
    verdict: Choice = None,
    rows: Choice = None,
    inputs: Choice = None,
    absent: Names = None,
    notes: Names = None,
    labels: Names = None,
) -> Table:
    require_known("verdict", listed(verdict), VERDICTS)
    require_known("address in absent=", absent or (), [address])
    one, other = sides = [
        replace(read_variant(evidence, address, on, (absent or {}).get(address)), label=words)
        for words in (first, second)
        for on in [chosen_by(evidence, address, words)]
    ]
    if shared := [s.cell for s in one.statuses if s.cell in {o.cell for o in other.statuses}]:
        cause = f"both '{first}' and '{second}' choose {shared[0].name}"
        raise AsrunError(f"{cause}. Name what sets the two variants apart.")
    require_labels(evidence, labels, sides)
    cases = one.cases & other.cases
    if not cases:
        raise AsrunError(f"no case of {address} runs on both '{first}' and '{second}'.")
    found = [row for row in compare(sides) if row.case in cases]
    if current := one.current and other.current:
        names = [*listed(rows), *" ".join(notes or ()).split()]
        require_known("row", names, {row.name for row in found})
        require_known("input", listed(inputs), {i for r in found for i in r.answers[1].differences})
    named = [row for row in found if not rows or row.name in listed(rows)]
    known = current and all(answer.verified for row in named for answer in row.answers)
    kinds = set(listed(verdict)) or set(VERDICTS) - {"same"}
    chosen = [row for row in (_narrowed(row, kinds, listed(inputs)) for row in named) if row]
    sources = Sources(evidence.site)
    return Differences(statuses_of(sides), sides, chosen, known, sources, notes or {}, labels or {})


def _narrowed(row: Row, kinds: set[str], inputs: list[str]) -> Row | None:
    """With the results of the inputs that differ in these ways alone, if there are any."""
    found = {i: k for i, k in row.answers[1].differences.items() if not inputs or i in inputs}
    same = "same" in kinds and not any(found.values())
    shown = [input for input in found if same or found[input] & kinds]
    return replace(row, inputs=shown) if shown else None
