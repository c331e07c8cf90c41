"""The cells as the files have them now."""

import traceback
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import takewhile
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import normal
from asrun.kinds import kind_of
from asrun.model import Cell, Input, Site
from asrun.records import inputs_now, status_of

Inputs = dict[Input, str]


@dataclass
class Census:
    """Of some record files and experiments, or of all. A faulty cell hides no other."""

    site: Site
    scope: Collection[str] | None = None
    gives_way: Callable[[], bool] = bool  # whether there is something more urgent to do
    is_whole: bool = True
    cells: dict[str, Cell] = field(default_factory=dict)  # by record file, like the next two
    inputs: dict[str, Inputs] = field(default_factory=dict)
    behind: set[str] = field(default_factory=set)
    faults: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        try:
            self.faults += map(str, self.site.faults)
            cells = [cell for cell in self.site.sound_cells if self.covers(cell.file)]
        except Exception as error:
            self.faults.append(explained(error))
            return
        for cell in cells:
            if self.gives_way():
                self.is_whole = False
                return
            try:
                status = status_of(self.site, cell)
                listed = status.record.inputs if status.record else ()
                self.inputs[cell.file] = inputs_now(self.site, cell, listed)
            except Exception as error:
                self.faults.append(explained(error))
                continue
            self.cells[cell.file] = cell
            if not status.current:
                self.behind.add(cell.file)

    def covers(self, file: str) -> bool:
        return self.scope is None or file in self.scope or file.partition("/")[0] in self.scope

    def still(self, file: str, inputs: Inputs) -> bool:
        """Whether the cell is there, and these inputs of it are as they were."""
        with suppress(AsrunError):
            return file in self.cells and inputs_now(self.site, self.cells[file], inputs) == inputs
        return False

    @cached_property
    def readers(self) -> dict[Path, set[str]]:
        """The cells that each file is known to matter to."""
        names: dict[str, set[str]] = {}
        for file, inputs in self.inputs.items():
            for kind, name in inputs:
                if kind in ("file", "folder", "entry", "lock"):
                    names.setdefault(name, set()).add(file)
        return {self.site.located(name): files for name, files in names.items()}

    @cached_property
    def folders(self) -> set[Path]:
        """Where a new file may matter, even if git ignores it or it lies outside the repository."""
        found = {self.site.dir}
        programs = {(c.experiment, c.program, c.case): c for c in self.cells.values()}
        for cell in programs.values():
            found.update(kind_of(self.site, cell).folders(cell))
            for pattern in cell.settings.inputs:
                plain = takewhile(lambda part: not set(part) & set("*?["), Path(pattern).parts)
                found.add(normal(self.site.dir.joinpath(*plain)))
        return found


def explained(error: Exception) -> str:
    """Any other error is asrun's own mistake, and its traceback is what a report needs."""
    if isinstance(error, AsrunError):
        return str(error)
    return "".join(traceback.format_exception(error)).strip()
