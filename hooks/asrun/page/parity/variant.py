"""A variant: a program's cells on one device, in one build, or with one version set."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from packaging.utils import canonicalize_name as canonical

from asrun.base.errors import AsrunError, unknown
from asrun.model import EVERY, Selector
from asrun.page.directives.value import versions_of
from asrun.page.evidence import Evidence, recorded
from asrun.page.labels import Labels
from asrun.page.parity.side import Side, read_side


@dataclass(frozen=True)
class Variant(Side):
    on: Selector
    numbers: dict[str, str]  # such as 0.11.1, by version set

    @property
    def name(self) -> str:
        return f"{self.address} ({' '.join(name for _, (name,) in self.on.terms)})"

    def names(self, axis: str) -> list[str]:
        return list(dict.fromkeys(status.cell.axes[axis] for status in self.statuses))

    def spoken(self, axes: Iterable[str], t: Labels, labels: Mapping[str, str]) -> list[str]:
        """What a reader calls it on each of these axes."""
        devices = {status.cell.device: t.device(status.cell) for status in self.statuses}
        words = {**devices, **self.numbers, **labels}
        return [t.listed(words.get(name, name) for name in self.names(axis)) for axis in axes]


def chosen_by(evidence: Evidence, address: str, words: str) -> Selector:
    """From names as in `expect`: "cpu release"."""
    cells = evidence.site.of_programs(address)
    axes = {name: axis for cell in cells for axis, name in cell.axes.items()}
    chosen: dict[str, str] = {}
    for word in words.split() or [""]:
        if word not in axes:
            raise AsrunError(f"in {address}: {unknown('device, build or version', word, axes)}")
        if chosen.setdefault(axes[word], word) != word:
            raise AsrunError(f"'{words}' names two {axes[word]}s, and a variant has one.")
    return Selector.of(chosen)


def read_variant(
    evidence: Evidence, address: str, on: Selector, absent: str | None, where: Selector = EVERY
) -> Variant:
    """`on` overrules `where`, axis by axis."""
    where = Selector(tuple(dict(where.terms + on.terms).items()))
    side = read_side(evidence, address, where, absent)
    cases = {cell.case for cell in evidence.site.of_programs(address)}
    side = replace(side, whole=cases == side.cases)
    return Variant(**vars(side), on=on, numbers=_numbers(evidence, side))


def _numbers(evidence: Evidence, side: Side) -> dict[str, str]:
    """The versions that ran, of the packages that the program's sets are about."""
    sets = evidence.sets_of(side.address)
    packages = [canonical(package) for name in sets for package in evidence.site.versions[name]]
    found = {}
    for cell, record in {c.version: (c, r) for c, r in recorded(side.statuses)}.values():
        ran = versions_of(evidence, cell, record)
        numbers = {package: ran[package] for package in packages if package in ran}
        if len(set(numbers.values())) == 1:
            found[cell.version] = numbers.popitem()[1]
        elif numbers:
            found[cell.version] = " + ".join(map(" ".join, numbers.items()))
    return found
