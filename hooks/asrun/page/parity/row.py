"""A row: one name, and how each program's lines compare with the first program's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from asrun.base.errors import AsrunError, unknown
from asrun.page.parity.line import Line
from asrun.page.parity.side import Operation, Side, loosest
from asrun.page.parity.variant import Variant
from asrun.page.parity.verdicts import VERDICTS, differences, gravest

Fed = tuple[tuple[str, str], ...]  # an input's parts, each with its text


@dataclass(frozen=True)
class Answer:
    """One program in one row."""

    side: Side
    entry: Operation | None  # none: it is not recorded
    differences: dict[str, frozenset[str]]  # by input; empty if there was nothing to compare
    verified: bool

    @property
    def lines(self) -> dict[str, Line]:
        return self.entry.lines if self.entry and self.entry.support != "absent" else {}

    @cached_property
    def verdicts(self) -> dict[str, list[str]]:
        """Each way in which it differs, gravest first, with the inputs that show it."""
        found = {
            verdict: [input for input, kinds in self.differences.items() if verdict in kinds]
            for verdict in VERDICTS
        }
        differing = {verdict: inputs for verdict, inputs in found.items() if inputs}
        return differing or ({"same": list(self.differences)} if self.differences else {})

    @property
    def verdict(self) -> str | None:
        return gravest(self.verdicts) if self.differences else None


class Printed(NamedTuple):
    programs: tuple[str, ...]
    text: str
    differs: bool


@dataclass(frozen=True)
class Row:
    name: str
    answers: list[Answer]  # the reference's first
    inputs: list[str] | None = None  # those whose results are shown, if not all

    @property
    def case(self) -> str:
        return next(answer.entry for answer in self.answers if answer.entry).status.cell.case

    def results(self, fed: Mapping[str, Fed]) -> dict[tuple[Fed, tuple[Printed, ...]], list[str]]:
        """What went in and what was printed, with the inputs' names. Equal ones are listed once."""
        by_input: dict[str, dict[tuple[str, bool], list[str]]] = {}
        for answer in self.answers:
            for input, line in answer.lines.items():
                said = line.text, bool(answer.differences.get(input))
                by_input.setdefault(input, {}).setdefault(said, []).append(answer.side.label)
        found: dict[tuple[Fed, tuple[Printed, ...]], list[str]] = {}
        for input, texts in by_input.items():
            if self.inputs and input not in self.inputs:
                continue
            printed = tuple(Printed(tuple(programs), *said) for said, programs in texts.items())
            found.setdefault((fed.get(input, ()), printed), []).append(input)
        return found


def compare(sides: Sequence[Side]) -> list[Row]:
    reference = sides[0]
    names = dict.fromkeys(name for side in sides for name in side.entries)
    return [Row(name, [answer_of(reference, side, name) for side in sides]) for name in names]


def answer_of(reference: Side, side: Side, name: str) -> Answer:
    ours, theirs = reference.entries.get(name), side.entries.get(name)
    verified = reference.vouches_for(name) and side.vouches_for(name)
    foreign = side is reference and not isinstance(side, Variant)  # a variant is like the other
    if foreign and ours and ours.support == "absent" and verified:
        raise AsrunError(f"'{name}' is absent from {side.address}, which is the reference.")
    if not ours or not theirs:
        has, lacks = (reference, side) if ours else (side, reference)
        if reference.current and side.current and lacks.whole and (ours or theirs):
            raise _omitted(name, has, lacks)
        return Answer(side, theirs, {}, False)
    if side is reference:
        return Answer(side, theirs, {}, verified)
    if (ours.support == "absent") != (theirs.support == "absent"):
        inputs = ours.lines if theirs.support == "absent" else theirs.lines
        kind = "absent" if theirs.support == "absent" else "accepts"
        return Answer(side, theirs, dict.fromkeys(inputs, frozenset({kind})), verified)
    for input, line in (ours.lines | theirs.lines).items() if verified else ():
        if input not in theirs.lines:
            raise _omitted(line.key, reference, side)
        if input not in ours.lines:
            raise _omitted(line.key, side, reference)
    tolerance = loosest(ours.status.cell.settings.tolerance, theirs.status.cell.settings.tolerance)
    found = {
        input: differences(line, theirs.lines[input], tolerance)
        for input, line in ours.lines.items()
        if input in theirs.lines
    }
    return Answer(side, theirs, found, verified)


def _omitted(key: str, has: Side, lacks: Side) -> AsrunError:
    """A line that is left out could hide a difference, so it is a fault and no verdict."""
    keys = [line.key for entry in lacks.entries.values() for line in entry.lines.values()]
    one, other = (side.name for side in (has, lacks))
    return AsrunError(
        f"{one} prints '{key}', and {other} does not. There it is an {unknown('key', key, keys)}"
    )
