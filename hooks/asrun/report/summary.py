"""What `check` or `status` found, before it takes a format."""

import os
from dataclasses import dataclass
from pathlib import Path

from asrun.model import Cell, Site
from asrun.model.fences.cell import FenceCell
from asrun.page.usage import Usage
from asrun.records import Status, is_required
from asrun.report.notices import Notice


@dataclass(frozen=True)
class Entry:
    """One cell in a report."""

    status: Status
    verdict: str
    fault: int  # the exit code that this cell alone would give
    notice: Notice | None

    @property
    def cell(self) -> Cell:
        return self.status.cell

    @property
    def message(self) -> str:
        return self.notice.message if self.notice else ""


@dataclass(frozen=True)
class Summary:
    command: str
    site: Site
    require: tuple[str, ...]
    entries: list[Entry]

    def required(self, entry: Entry) -> bool:
        return is_required(entry.cell, self.require)

    def places(self, entry: Entry) -> list[tuple[str, int]]:
        """Of a fault: the pages that use the cell, or else its manifest."""
        if not entry.fault:
            return []
        own = entry.cell.places if isinstance(entry.cell, FenceCell) else []
        used = dict.fromkeys([*own, *(use.place for use in self.site.part(Usage).of(entry.cell))])
        return [(self.from_top(path), line) for path, line in used or [entry.cell.place("")]]

    def from_top(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.site.top)).as_posix()
