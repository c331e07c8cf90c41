"""What the rows were fed, as a program of its own printed it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from asrun.base.errors import AsrunError
from asrun.model import Selector
from asrun.page.evidence import Evidence
from asrun.page.operand import brief
from asrun.page.parity.row import Fed, Row
from asrun.records import Status

_PART = re.compile(r"(\S+) (\S+): +(.+)")
Parts = dict[str, dict[str, str]]  # by key, then by part


@dataclass(frozen=True)
class Feed:
    statuses: list[Status]
    parts: Parts  # none unless every cell is current: old inputs would explain new results

    def of(self, row: Row) -> dict[str, Fed]:
        """By input. Nor do new inputs explain old results."""
        lines = row.answers[0].lines.items() if row.answers[0].verified else ()
        return {input: tuple(self.parts.get(line.key, {}).items()) for input, line in lines}


def read_feed(evidence: Evidence, address: str, where: Selector) -> Feed:
    statuses = evidence.of_program(address, where.within(evidence.choose(address)[0].cell.axes))
    if not all(status.current for status in statuses):
        return Feed(statuses, {})
    outputs = tuple(status.record.output for status in statuses if status.record)
    return Feed(statuses, _parts(address, outputs))


@lru_cache(maxsize=8)
def _parts(address: str, outputs: tuple[str, ...]) -> Parts:
    parts: Parts = {}
    for line in filter(None, map(str.strip, "\n".join(outputs).split("\n"))):
        if not (found := _PART.fullmatch(line)):
            raise AsrunError(f"{address} printed {brief(line)}. Expected 'KEY PART: TEXT'.")
        key, part, text = found.groups()
        if parts.setdefault(key, {}).setdefault(part, text) != text:
            raise AsrunError(f"{address} printed two different lines for '{key} {part}'.")
    return parts
