"""`same`, for claims: whether cells print the same."""

import re
from itertools import combinations

from asrun.base.errors import AsrunError
from asrun.base.groups import group_by
from asrun.model import EVERY, Cell, Record, Selector
from asrun.model.record import trimmed
from asrun.model.volatile import steady_text
from asrun.page.directives.value import Fact
from asrun.page.evidence import Evidence, current, narrowing
from asrun.page.operand import UNKNOWN
from asrun.records import Status

Sides = list[list[Status]]  # the cells that are to be compared with each other
_ELISION = re.compile(r"[\d.\]e],?\s+\.\.\.,?\s+[-\[\dTF]")  # as NumPy and PyTorch shorten one


def same(evidence: Evidence, *addresses: str, where: Selector = EVERY) -> Fact:
    """One address is compared with itself, case by case, and several with each other."""
    if not addresses or len(set(addresses)) < len(addresses):
        raise AsrunError("same has nothing to compare. It takes one address, or different ones.")
    evidence.require_sets(addresses, where)
    chosen = [evidence.of_program(a, evidence.beside_others(a, where)) for a in addresses]
    statuses = [status for side in chosen for status in side]
    if len(addresses) == 1:
        cases = _within(statuses)
    elif all(len(_cases(evidence.choose(address))) == 1 for address in addresses):
        cases = [chosen]
    else:
        cases = _across(dict(zip(addresses, chosen, strict=True)))
    if len({status.cell for status in statuses}) < len(statuses):
        raise AsrunError("these addresses share a cell, which same would compare with itself.")
    if any(map(_differ, cases)):
        return Fact(statuses, False)
    for sides in cases:
        _require_one_result([status for side in sides for status in side])
    if not all(status.current for status in statuses):
        return Fact(statuses, UNKNOWN)
    if not any(record.output.strip() for _, record in current(statuses)):
        raise AsrunError("these cells print nothing, so same has nothing to compare.")
    if any(_ELISION.search(record.output) for _, record in current(statuses)):
        raise AsrunError("these cells print an array with items left out. Print x.tolist().")
    return Fact(statuses, True)


def _within(statuses: list[Status]) -> list[Sides]:
    cases = group_by(statuses, lambda status: status.cell.case)
    for first, *others in cases:
        if not others:
            cause = f"{first.cell.name} is the only cell of its case here"
            raise AsrunError(f"{cause}, so same has nothing to compare it with.")
    return [[[status] for status in case] for case in cases]


def _across(chosen: dict[str, list[Status]]) -> list[Sides]:
    cases = _cases([status for side in chosen.values() for status in side])
    for address, side in chosen.items():
        for case in sorted(cases - _cases(side), reverse=True):
            raise AsrunError(
                f"{address} has no cell of the case '{case}' here, so same has nothing to compare "
                "that case with. Name one case in each address."
            )
    return [[[s for s in side if s.cell.case == c] for side in chosen.values()] for c in cases]


def _differ(sides: Sides) -> bool:
    """Whether two sides have no result in common, at all or where they ran in the same place."""
    for ours, theirs in combinations(sides, 2):
        pairs = [(ours, theirs)]
        for device in {status.cell.device for status in ours}:
            here = [[s for s in side if s.cell.device == device] for side in (ours, theirs)]
            pairs.append((here[0], here[1]))
        pairs += [([a], [b]) for a in ours for b in theirs if a.cell.axes == b.cell.axes]
        results = [(_results(a), _results(b)) for a, b in pairs]
        if any(a and b and a.isdisjoint(b) for a, b in results):
            return True
    return False


def _require_one_result(statuses: list[Status]) -> None:
    if len(_results(statuses)) > 1:
        groups = group_by(current(statuses), lambda found: _result(*found))
        listed = "".join(f"\n    {', '.join(cell.name for cell, _ in group)}" for group in groups)
        raise AsrunError(
            "these programs agree in some cells and not in others. "
            f"The cells on each line print the same:{listed}\n{narrowing(statuses[0].cell)}"
        )


def _results(statuses: list[Status]) -> set[tuple[str, int]]:
    return {_result(cell, record) for cell, record in current(statuses)}


def _result(cell: Cell, record: Record) -> tuple[str, int]:
    return trimmed(steady_text(record.output, cell.settings.volatile)), record.exit


def _cases(statuses: list[Status]) -> set[str]:
    return {status.cell.case for status in statuses}
