"""The `affected` directive: the versions of a package for which a condition holds."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from packaging.utils import canonicalize_name as canonical
from packaging.version import InvalidVersion, Version

from asrun.base.errors import AsrunError, unknown
from asrun.base.groups import group_by
from asrun.model import LOCKED, Cell
from asrun.page.directives.claim import Reading
from asrun.page.directives.value import versions_of
from asrun.page.evidence import NARROW, Evidence, NotLockedError, current
from asrun.page.operand import UNKNOWN, kind
from asrun.page.view import View
from asrun.records import Status

Condition = Callable[[Evidence], tuple[Any, list[Reading]]]


class Sighting(NamedTuple):
    """What the condition is in one version set."""

    number: str
    company: str
    result: Any


@dataclass(frozen=True)
class Affected(View):
    package: str
    holds: list[str]  # each list is in the order of release
    fixed: str
    free: list[str]  # but not by a fix: before the pitfall, or between two that have it
    unchecked: list[str]
    template = "affected"

    def plain(self) -> str:
        raise AsrunError("affected gives a phrase in the page's language, and does not fit here.")


def affected(evidence: Evidence, package: str, condition: Condition) -> Affected:
    try:
        first, readings = LOCKED, condition(evidence)[1]
    except NotLockedError as error:
        first, readings = error.sets[0], condition(evidence.under(error.sets[0]))[1]
    read = [status for status in _statuses(readings) if not status.cell.quote]
    if not read:
        raise AsrunError("this condition reads no run, so it could not tell versions apart.")
    if not (usual := [status for status in read if status.cell.version == first]):
        raise AsrunError("affected tries each version set itself. Leave version= out.")
    answers: list[Sighting] = []
    statuses: list[Status] = []
    others = [name for name in evidence.site.versions if name not in (LOCKED, first)]
    for name in [first, *(name for name in others if _is_tried(evidence, package, name, read))]:
        found, readings = condition(evidence.under(name))
        if found is not UNKNOWN and not isinstance(found, bool):
            raise AsrunError(f"a condition must be true or false, but this is {kind(found)}.")
        own = [s for s in _statuses(readings) if s.cell.version == name and not s.cell.quote]
        if number := _number(evidence, package, name, own, found):
            company = _company(evidence, package, name, own, usual if first == LOCKED else [])
            answers.append(Sighting(number, company, found))
            statuses += _statuses(readings)
        elif name == first:
            raise unknown("package", package, dict(_versions(evidence, own)))
    return _summed(list({s.cell: s for s in statuses}.values()), package, answers)


def _statuses(readings: list[Reading]) -> list[Status]:
    return [status for reading in readings for status in reading.view.statuses]


def _is_tried(evidence: Evidence, package: str, name: str, read: list[Status]) -> bool:
    """Whether the cells have this set, and use the package in it."""
    named = set(map(canonical, evidence.site.versions[name]))
    twins = {status.cell: _twin(evidence, status.cell, name) for status in read}
    used = (named | evidence.packages(evidence.status(twin)) for twin in twins.values() if twin)
    if not any(canonical(package) in names for names in used):
        return False
    for cell, _ in current(read):
        if not twins[cell] and name in evidence.sets_of(cell.address):
            cause = f"{cell.name} does not run with the version set {name}, so nothing shows a fix"
            raise AsrunError(f"{cause} there. {NARROW}")
    return True


def _twin(evidence: Evidence, cell: Cell, version: str) -> Cell | None:
    axes = {**cell.axes, "version": version}
    return next((c for c in evidence.site.of_programs(cell.address) if c.axes == axes), None)


def _versions(evidence: Evidence, statuses: list[Status]) -> set[tuple[str, str]]:
    return {item for found in current(statuses) for item in versions_of(evidence, *found).items()}


def _company(
    evidence: Evidence, package: str, name: str, own: list[Status], locked: list[Status]
) -> str:
    """What else the set moves for these cells, and so may decide the condition."""
    ran, package = _versions(evidence, own), canonical(package)
    named = set(map(canonical, evidence.site.versions[name]))
    moved = sorted(item for item in ran - _versions(evidence, locked) if item[0] in named)
    # candle-nn 0.11.1 is part of the same release as candle-core 0.11.1.
    release = (package.partition("-")[0], dict(ran).get(package))
    return ", ".join(f"{p} {n}" for p, n in moved if (p.partition("-")[0], n) != release)


def _number(evidence: Evidence, package: str, name: str, own: list[Status], found: Any) -> str:
    """The package's version in a set. Nothing if the set's cells do not use it."""
    numbers = {number for each, number in _versions(evidence, own) if each == canonical(package)}
    if len(numbers) > 1:
        raise AsrunError(f"these cells ran {package} {sorted(numbers)}. Narrow it with device=.")
    if not numbers and found is UNKNOWN:
        named = {canonical(key): number for key, number in evidence.site.versions[name].items()}
        return named.get(canonical(package), name)
    return "".join(numbers)


def _summed(statuses: list[Status], package: str, answers: list[Sighting]) -> Affected:
    results: dict[str, Any] = {}
    company: dict[str, str] = {}
    for same in group_by(sorted(answers, key=lambda a: _order(a.number)), lambda a: a.number):
        if len({answer.result for answer in same} - {UNKNOWN}) > 1:
            cause = f"two version sets disagree on {package} {same[0].number}"
            raise AsrunError(f"{cause}, so another package decides this condition.")
        best = min(same, key=lambda answer: (answer.result is UNKNOWN, len(answer.company)))
        label = f"{best.number} ({best.company})" if best.company else best.number
        results[label], company[label] = best.result, best.company
    holds, free, unchecked = (
        [n for n in results if results[n] is r] for r in (True, False, UNKNOWN)
    )
    if not holds and not unchecked:
        cause = f"this condition is false for {package} {', '.join(free)}, so none is affected."
        raise AsrunError(f"{cause} Rewrite the sentence, or the program.")
    later = list(results)[list(results).index(holds[-1]) + 1 :] if holds else []
    # One that is not checked may have the pitfall again, or its fix.
    fixed = later[0] if later and not unchecked and company[later[0]] == company[holds[-1]] else ""
    others = [number for number in free if not (fixed and number in later)]
    return Affected(statuses, package, holds, fixed, others, unchecked)


def _order(number: str) -> tuple[int, Version | str]:
    try:
        return 0, Version(number)
    except InvalidVersion:
        return 1, number
