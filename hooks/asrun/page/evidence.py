"""The records that pages draw on, chosen by address."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from asrun.cell import Cell
from asrun.errors import AsrunError, unknown
from asrun.page.expression import brief
from asrun.record import Input, Record
from asrun.site import Site
from asrun.state import States, Status

Choice = str | list[str] | None
T = TypeVar("T")


class Evidence:
    """One build's view of a site. Under `serve`, it also knows what is running or failed."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.failures: dict[str, str] = {}  # by record file
        self.running: set[str] = set()
        self._states = States(site)
        self._statuses: dict[Cell, Status] = {}
        self._versions: dict[str, object] = {}

    def status(self, cell: Cell) -> Status:
        if cell not in self._statuses:
            self._statuses[cell] = self._states.of(cell)
        return self._statuses[cell]

    def inputs_now(self, cell: Cell) -> dict[Input, str]:
        record = self.status(cell).record
        return self._states.inputs.of(cell, record.inputs if record else ())

    def version(self, cells: Iterable[Cell]) -> list[object]:
        """Something that changes whenever a directive on these cells' experiments could."""
        return [self._version(name) for name in sorted({cell.experiment for cell in cells})]

    def _version(self, experiment: str) -> object:
        if experiment not in self._versions:
            try:
                self._versions[experiment] = [
                    (cell.file, cell.settings, cell.hardware, cell.quote, self.status(cell).record,
                     self.inputs_now(cell), cell.file in self.running, self.failures.get(cell.file))
                    for cell in self.site.select([experiment])
                ]  # fmt: skip
            except AsrunError:
                self._versions[experiment] = object()
        return self._versions[experiment]

    def forget(self, cells: Iterable[Cell]) -> None:
        """After their records, or what is running, have changed."""
        self._versions.clear()
        for cell in cells:
            self._statuses.pop(cell, None)

    def choose(self, address: str, device: Choice = None, build: Choice = None) -> list[Status]:
        cells = [cell for cell in self.site.select([address]) if not cell.quote]
        for key, choice in (("device", device), ("build", build)):
            names = [choice] if isinstance(choice, str) else choice or []
            known = {getattr(cell, key) for cell in cells} - {""}
            for name in names:
                if name not in known:
                    raise AsrunError(f"in {address}: {unknown(key, name, known)}")
            cells = [cell for cell in cells if not names or getattr(cell, key) in names]
        return [self.status(cell) for cell in cells]

    def of_program(self, address: str, device: Choice = None, build: Choice = None) -> list[Status]:
        statuses = self.choose(address, device, build)
        if "/" not in address:
            example = statuses[0].cell.address
            raise AsrunError(f"'{address}' is a whole experiment. Name a program: '{example}'.")
        return statuses


def current(statuses: Iterable[Status]) -> list[tuple[Cell, Record]]:
    return [(s.cell, s.record) for s in statuses if s.record and s.current]


def recorded(statuses: Iterable[Status]) -> list[tuple[Cell, Record]]:
    return [(s.cell, s.record) for s in statuses if s.record]


def group_by(items: Iterable[T], key: Callable[[T], object]) -> list[list[T]]:
    groups: dict[object, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def agreed(found: Sequence[tuple[Cell, T]], what: str) -> T:
    """The one thing that some cells say."""
    if any(thing != found[0][1] for _, thing in found):
        listed = "".join(f"\n    {cell.name}: {brief(thing)}" for cell, thing in found)
        raise AsrunError(
            f"the cells disagree on {what}:{listed}\nNarrow it with a case, device= or build=."
        )
    return found[0][1]
