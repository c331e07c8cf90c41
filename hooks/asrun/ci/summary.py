"""What `check` or `status` found, before it takes a format."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from asrun import report, schema
from asrun.cell import Cell
from asrun.page.usage import Usage
from asrun.policy import Finding, exit_code, is_required
from asrun.site import Site
from asrun.state import Status


@dataclass(frozen=True)
class Place:
    file: str  # from the top of the repository
    line: int


@dataclass(frozen=True)
class Entry:
    status: Status
    verdict: str
    required: bool
    fault: int  # the exit code that this cell alone would give
    message: str
    places: list[Place]  # of a fault: the pages that use the cell, or else its manifest

    @property
    def cell(self) -> Cell:
        return self.status.cell


class Summary:
    def __init__(self, command: str, site: Site, require: tuple[str, ...]) -> None:
        self.command = command
        self.entries: list[Entry] = []
        self._site = site
        self._require = require
        self._usage = Usage(site)

    @property
    def exit(self) -> int:
        return max((entry.fault for entry in self.entries), default=0)

    @property
    def orphans(self) -> list[str]:
        return [self._from_top(path) for path in self._site.orphans()]

    def add_statuses(self, statuses: Iterable[Status]) -> None:
        for status in statuses:
            fault = not status.current and is_required(status.cell, self._require)
            advice = f"{report.not_current(status)}. Run `{report.repair(status.cell)}`."
            self._add(status, status.state, int(fault), "" if status.current else advice)

    def add_findings(
        self, findings: Iterable[Finding], words: dict[str, str], describe: Callable[[Finding], str]
    ) -> None:
        for finding in sorted(findings, key=lambda finding: finding.cell.file):
            fault = exit_code(finding, self._require, written=False)
            message = "" if finding.verdict == "same" else describe(finding).split(maxsplit=1)[1]
            self._add(finding.status, words.get(finding.verdict, finding.verdict), fault, message)

    def _add(self, status: Status, verdict: str, fault: int, message: str) -> None:
        required = is_required(status.cell, self._require)
        places = self._places(status.cell) if fault else []
        self.entries.append(Entry(status, verdict, required, fault, message, places))

    def _places(self, cell: Cell) -> list[Place]:
        found = dict.fromkeys(use.place for use in self._usage.of(cell))
        places = [p.rpartition(":") for p in found or [schema.place(cell.manifest, [cell.program])]]
        return [Place(self._from_top(Path(file)), int(line)) for file, _, line in places]

    def _from_top(self, path: Path) -> str:
        return Path(os.path.relpath(path, self._site.top)).as_posix()
