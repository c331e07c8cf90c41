"""The records that pages draw on, chosen by address."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import TypeVar

from packaging.utils import canonicalize_name as canonical

from asrun.base.errors import AsrunError, require_known, unknown
from asrun.kinds import kind_of
from asrun.model import EVERY, LOCKED, Cell, Record, Selector, Site
from asrun.model.fences.cell import FencePart
from asrun.page.operand import brief
from asrun.records import Status, status_of

T = TypeVar("T")
NARROW = "Narrow it with a case, device= or build=."


class NotLockedError(AsrunError):
    """A program runs only with version sets, and a directive names none."""

    def __init__(self, address: str, sets: list[str]) -> None:
        super().__init__(f"{address} runs only with {', '.join(sets)}. Choose one with version=.")
        self.sets = sets


class Evidence:
    """One build's view of a site. Under `serve`, it also knows what is running or failed."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.failures: Mapping[str, str] = {}  # by record file
        self.running: Collection[str] = ()
        self._usual = LOCKED  # what a directive means without version=
        self._statuses: dict[Cell, Status] = {}

    def status(self, cell: Cell) -> Status:
        if isinstance(cell, FencePart):
            whole = self.status(cell.whole)
            return replace(whole, cell=cell, record=whole.record and cell.cut(whole.record))
        if cell not in self._statuses:
            self._statuses[cell] = status_of(self.site, cell)
        return self._statuses[cell]

    def reopen(self) -> None:
        """In place, since other hooks hold on to this object."""
        self.site = self.site.reopened()
        self._statuses.clear()

    def forget(self, cells: Iterable[Cell]) -> None:
        """After their records have changed."""
        for cell in cells:
            self._statuses.pop(cell, None)

    def choose(self, address: str, where: Selector = EVERY) -> list[Status]:
        cells = self.site.of_programs(address)
        for axis, names in where.terms:
            known = {cell.axes[axis] for cell in cells if axis in cell.axes}
            for name in sorted(set(names) - known):
                if (axis, name) == ("version", LOCKED) and LOCKED not in self.sets_of(address):
                    raise NotLockedError(address, self.sets_of(address))
                raise AsrunError(f"in {address}: {unknown(axis, name, known)}")
            cells = [cell for cell in cells if Selector(((axis, names),)).fits(cell.axes)]
        if not cells:
            sets = len(self.sets_of(address)) > 1
            hint = f" Without version=, it is {self._usual}." if sets else ""
            raise AsrunError(f"no cell of {address} fits all of these choices.{hint}")
        return list(map(self.status, cells))

    def of_program(self, address: str, where: Selector = EVERY) -> list[Status]:
        if not where.on("version"):
            where = self.beside_others(address, where.choosing("version", self._usual))
        statuses = self.choose(address, where)
        if "/" not in address:
            example = statuses[0].cell.address
            raise AsrunError(f"'{address}' is a whole experiment. Name a program: '{example}'.")
        return statuses

    def sets_of(self, address: str) -> list[str]:
        return list(dict.fromkeys(cell.version for cell in self.site.of_programs(address)))

    def under(self, version: str) -> "Evidence":
        """The same records, for directives that mean this set unless they name another."""
        other = copy(self)
        other._usual = version
        return other

    def beside_others(self, address: str, where: Selector) -> Selector:
        """In a comparison, a program that the chosen sets do not concern stays as it is locked."""
        if (chosen := where.on("version")) in ((), (LOCKED,)):
            return where
        require_known("version", chosen, self.site.versions)
        own = [name for name in chosen if name in self.sets_of(address)]
        named = {
            canonical(p) for name in chosen if name not in own for p in self.site.versions[name]
        }
        if named and any(named & self.packages(status) for status in self.choose(address)):
            return where
        return where.choosing("version", *own or [LOCKED])

    def packages(self, status: Status) -> set[str]:
        """All that a cell is known to depend on."""
        names = [*kind_of(self.site, status.cell).locked(status.cell)]
        if record := status.record:
            names += [*record.versions, *(name for kind, name in record.inputs if kind == "pin")]
        return set(map(canonical, names))

    def require_sets(self, addresses: Iterable[str], where: Selector) -> None:
        known = {name for address in addresses for name in self.sets_of(address)}
        require_known("version", where.on("version"), known)


def current(statuses: Iterable[Status]) -> list[tuple[Cell, Record]]:
    return [(s.cell, s.record) for s in statuses if s.record and s.current]


def recorded(statuses: Iterable[Status]) -> list[tuple[Cell, Record]]:
    return [(s.cell, s.record) for s in statuses if s.record]


def measured_on(record: Record) -> str:
    name = record.hardware or record.processor or record.platform
    return f"{name} ({record.runner.split()[0]})" if record.runner else name


def agreed(found: Sequence[tuple[Cell, T]], what: str) -> T:
    """The one thing that some cells say."""
    if any(thing != found[0][1] for _, thing in found):
        listed = "".join(f"\n    {cell.name}: {brief(thing)}" for cell, thing in found)
        raise AsrunError(f"the cells disagree on {what}:{listed}\n{narrowing(found[0][0])}")
    return found[0][1]


def narrowing(cell: Cell) -> str:
    """What to do when this cell and the others under its address disagree."""
    if isinstance(cell, FencePart):
        return (
            "A fence and its translations count together. Make them agree, or give each its own id."
        )
    return NARROW
