"""Dividing cells among machines, from the repository alone, so that all of them agree."""

from collections import defaultdict
from collections.abc import Sequence

from asrun.cell import Cell
from asrun.site import Site

COMPILE = 3  # what building a binary weighs, in cells
Unit = tuple[str, ...]


def shard(site: Site, cells: Sequence[Cell], number: int, count: int) -> list[Cell]:
    """Part `number` of `count`, counted from 1.

    The work is laid in a row and cut at equal weights. Binaries with the same dependencies
    are neighbours, so a cut costs at most one more build of them, and a new cell only nudges
    the cuts. Each device has its own row, since a machine skips the devices that it lacks.
    """
    rows: dict[str, dict[Unit, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        rows[cell.device][_unit(site, cell)].append(cell)
    chosen = set()
    for row in rows.values():
        total, before = sum(map(_weight, row.values())), 0
        for unit in sorted(row):
            weight = _weight(row[unit])
            if (2 * before + weight) * count // (2 * total) == number - 1:  # where its middle lies
                chosen.update(row[unit])
            before += weight
    return [cell for cell in cells if cell in chosen]


def _unit(site: Site, cell: Cell) -> Unit:
    """What is never divided: a binary in one build, or one case of a script."""
    if cell.settings.script:
        return "script", cell.file
    crate = site.crate(cell)
    dependencies, features = " ".join(sorted(crate.dependencies)), " ".join(crate.features(cell))
    return "crate", dependencies, cell.build, features, crate.name, crate.target(cell).name


def _weight(cells: list[Cell]) -> int:
    return len(cells) + (COMPILE if cells[0].settings.crate else 0)
