"""One program's part in a table: its lines by name, and the errors that back an absence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from asrun.base.errors import AsrunError
from asrun.base.groups import group_by
from asrun.model import Selector, Tolerance
from asrun.page.evidence import NARROW, Evidence
from asrun.page.operand import brief
from asrun.page.parity.line import FORMS, Line, parse
from asrun.page.parity.verdicts import differences
from asrun.records import Status


@dataclass(frozen=True)
class Operation:
    """What a program printed under one name."""

    status: Status
    lines: dict[str, Line]  # by input

    @property
    def support(self) -> str:
        """The first line tells: a direct call may need a workaround for a further form."""
        first = next(iter(self.lines.values()))
        return "absent" if first.absent else "workaround" if first.workaround else "direct"


@dataclass(frozen=True)
class Side:
    address: str
    label: str
    statuses: list[Status]
    entries: dict[str, Operation]
    current: bool  # every case has a current cell
    proof: list[Status]  # the cells of the program that must not compile
    errors: dict[str, str]  # the compiler's, by name
    whole: bool  # otherwise it is a variant that leaves some cases out

    @property
    def name(self) -> str:
        """In messages."""
        return self.address

    @property
    def cases(self) -> set[str]:
        return {status.cell.case for status in self.statuses}

    def vouches_for(self, name: str) -> bool:
        entry = self.entries.get(name)
        if not entry or not entry.status.current:
            return False
        return entry.support != "absent" or any(status.current for status in self.proof)


def read_side(evidence: Evidence, address: str, where: Selector, absent: str | None = None) -> Side:
    where = evidence.beside_others(address, where)
    statuses = evidence.of_program(address, where.within(evidence.choose(address)[0].cell.axes))
    cases = [_best(case) for case in group_by(statuses, lambda status: status.cell.case)]
    entries: dict[str, Operation] = {}
    for first, *others in cases:
        for other in others:
            _require_agreement(first, other)
        for line in _lines(first):
            entry = entries.setdefault(line.name, Operation(first, {}))
            if entry.status is first and line.input not in entry.lines:
                entry.lines[line.input] = line
            elif first.current and entry.status.current:
                raise AsrunError(
                    f"{first.cell.name} prints '{line.key}', and {entry.status.cell.name} "
                    "has printed it already. A name belongs to one case, and a key to one line."
                )
    cell = statuses[0].cell
    name = absent or f"{cell.experiment}/{cell.program}-absent"
    exists = absent or any(c.address == name for c in evidence.site.select([cell.experiment]))
    # What one version lacks, another may have.
    sets = Selector.of({"version": sorted({status.cell.version for status in statuses})})
    proof = evidence.of_program(name, evidence.beside_others(name, sets)) if exists else []
    records = [status.record for status in _best(proof) if status.record]
    errors = {key: text for r in records for key, text in _compiler_errors(r.output).items()}
    label, current = address.partition("/")[2], all(case[0].current for case in cases)
    side = Side(address, label, statuses, entries, current, proof, errors, whole=True)
    _require_proof(side, name)
    return side


def loosest(*tolerances: Tolerance | None) -> Tolerance:
    given = [Tolerance(), *filter(None, tolerances)]
    return Tolerance(max(t.rel for t in given), max(t.abs for t in given))


def _best(statuses: Sequence[Status]) -> list[Status]:
    """The current cells; failing that one cell, stale if there is one."""
    current = [status for status in statuses if status.current]
    return current or sorted(statuses, key=lambda status: not status.record)[:1]


def _lines(status: Status) -> Iterator[Line]:
    for number, text in enumerate(status.record.output.split("\n") if status.record else (), 1):
        try:
            if text.strip():
                yield parse(text)
        except ValueError as error:
            if status.current:  # the page may be newer than a stale record
                raise AsrunError(
                    f"line {number} of what {status.cell.name} printed is malformed: {error}."
                    f"\n    Found {brief(text)}.\n    Expected {FORMS}."
                ) from None


def _require_agreement(first: Status, other: Status) -> None:
    tolerance = loosest(first.cell.settings.tolerance, other.cell.settings.tolerance)
    ours, theirs = ({line.key: line for line in _lines(status)} for status in (first, other))
    for key in ours | theirs:
        pair = ours.get(key), theirs.get(key)
        if not pair[0] or not pair[1] or differences(pair[0], pair[1], tolerance):
            listed = "".join(
                f"\n    {status.cell.name}: {brief(line.text) if line else 'no such line'}"
                for status, line in zip((first, other), pair, strict=True)
            )
            raise AsrunError(f"the cells disagree on '{key}':{listed}\n{NARROW}")


@lru_cache(maxsize=64)
def _compiler_errors(output: str) -> dict[str, str]:
    """Each error whose own line, not one that it mentions, ends in `// "name"`."""
    errors: dict[str, str] = {}
    for error in re.split(r"(?m)^(?=error|warning)", output):
        head = re.match(r"(error.*)\n(?:.*\n)*? *--> .*:(\d+):\d+\n", error)
        if head and (line := re.search(rf'(?m)^ *{head[2]} \|[ /|]*(.*?) *// "(\S+)"$', error)):
            errors.setdefault(line[2], f"{line[1]}\n{head[1]}")
    return errors


def _require_proof(side: Side, program: str) -> None:
    for name, entry in side.entries.items():
        checkable = entry.status.current and (not side.proof or side.vouches_for(name))
        if entry.support == "absent" and checkable and name not in side.errors:
            raise AsrunError(
                f"{entry.status.cell.name} says that '{name}' is absent, and no compiler error "
                f'shows it. Make the call in {program}, a program with expect = "compile-error", '
                f'on a line that ends in // "{name}".'
            )
