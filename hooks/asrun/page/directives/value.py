"""Single facts from records: `value`, `version`, and for claims `outcome` and `same`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from packaging.utils import canonicalize_name as canonical

from asrun.base.errors import AsrunError, unknown
from asrun.kinds import kind_of
from asrun.model import EVERY, Cell, Record, Selector
from asrun.model.volatile import steady
from asrun.page.evidence import Evidence, agreed, current, measured_on, recorded
from asrun.page.operand import UNKNOWN, KeyedText, OutcomeName
from asrun.page.pattern import Pattern
from asrun.page.printed import after_key, read
from asrun.page.view import View
from asrun.records import Status


@dataclass(frozen=True)
class Fact(View):
    found: Any

    def operand(self) -> Any:
        return self.found


@dataclass(frozen=True)
class Value(Fact):
    text: str | None  # as printed; from a stale record if none is current
    template = "value"

    @property
    def known(self) -> bool:
        return self.found is not UNKNOWN

    def plain(self) -> str:
        return (self.text or "") + ("" if self.known else "(?)")


def _value(
    statuses: Sequence[Status],
    what: str,
    take: Callable[[Cell, Record], str],
    reading: Callable[[str], Any],
) -> Value:
    if cells := current(statuses):
        text = agreed([(cell, take(cell, record)) for cell, record in cells], what)
        return Value(statuses, reading(text), text)
    for cell, record in recorded(statuses):
        try:
            return Value(statuses, UNKNOWN, take(cell, record))
        except AsrunError:  # the page may be newer than a stale record
            continue
    return Value(statuses, UNKNOWN, None)


def value(
    evidence: Evidence,
    address: str,
    key: str | None = None,
    *,
    where: Selector = EVERY,
    pattern: str | None = None,
) -> Value:
    if key is None and pattern is None:
        raise AsrunError("value needs a key or a pattern=.")
    wanted = Pattern(pattern) if pattern else None
    statuses = evidence.of_program(address, where)
    terms = [f"'{key}'"] * (key is not None) + [f"pattern={pattern!r}"] * (pattern is not None)
    what = " with ".join(terms)

    def matches(record: Record) -> Sequence[str]:
        lines = record.output.split("\n")
        texts: Sequence[str] = [line.strip() for line in lines]
        if key is not None:
            keyed = [at for at, text in enumerate(texts) if f"{text} ".startswith(f"{key}: ")]
            texts = [texts[at][len(key) + 1 :].strip() for at in keyed]
            if len(keyed) == 1:  # several are an error, unless the pattern chooses among them
                texts = [after_key(texts[0], lines[keyed[0] + 1 :])]
        return wanted.matches(texts) if wanted else texts

    def take(cell: Cell, record: Record) -> str:
        if len(found := matches(record)) == 1:
            return found[0] if isinstance(found[0], KeyedText) else KeyedText(found[0])
        if found:
            raise AsrunError(f"{what} is on {len(found)} lines of {cell.name}: {found[:5]}.")
        keys = re.findall(r"(?m)^\s*([^:\n]+): ", record.output)
        hint = f" It has an {unknown('key', key, keys)}" if key and key not in keys else ""
        printed = "".join(f"\n    {line}" for line in record.output.splitlines()[:8])
        raise AsrunError(f"{what} is on no line of {cell.name}.{hint} It printed:{printed}")

    measured = [
        measured_on(record)
        for cell, record in current(statuses) or recorded(statuses)[:1]
        if (keys := cell.settings.volatile) and matches(steady(record, keys)) != matches(record)
    ]
    return replace(_value(statuses, what, take, read), measured=tuple(dict.fromkeys(measured)))


def versions_of(evidence: Evidence, cell: Cell, record: Record) -> dict[str, str]:
    locked = kind_of(evidence.site, cell).locked(cell) if evidence.status(cell).current else {}
    return {canonical(name): number for name, number in (locked | record.versions).items()}


def version(evidence: Evidence, address: str, package: str, *, where: Selector = EVERY) -> Value:
    def take(cell: Cell, record: Record) -> str:
        versions = versions_of(evidence, cell, record)
        if canonical(package) not in versions:
            raise AsrunError(f"in {address}: {unknown('package', package, versions)}")
        return versions[canonical(package)]

    return _value(evidence.of_program(address, where), f"{package}'s version", take, str)


def outcome(evidence: Evidence, address: str, *, where: Selector = EVERY) -> Fact:
    statuses = evidence.of_program(address, where)
    found = [(cell, record.outcome) for cell, record in current(statuses)]
    cases = {status.cell.case for status in statuses}
    if cases != {cell.case for cell, _ in found}:
        return Fact(statuses, UNKNOWN)
    return Fact(statuses, OutcomeName(agreed(found, "their outcome")))
