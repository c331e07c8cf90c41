"""Dividing cells among machines, from the repository alone, so that all of them agree."""

from collections.abc import Sequence

from asrun.base.groups import group_by
from asrun.kinds import batch_key, kind_of
from asrun.model import Cell, Site

COMPILE = 3  # what building a binary weighs, in cells


def shard(site: Site, cells: Sequence[Cell], number: int, count: int) -> list[Cell]:
    """Part `number` of `count`, counted from 1.

    The work is laid in a row and cut at equal weights. Binaries with the same dependencies
    are neighbours, so a cut costs at most one more build of them, and a new cell only nudges
    the cuts. Each device has its own row, since a machine skips the devices that it lacks.
    """

    def unit(cell: Cell) -> tuple[str, ...]:
        """What is never divided: all that needs one binary, or else a single cell."""
        if cell.settings.volatile:  # a claim may compare these timings, so one machine takes all
            return "volatile", cell.experiment
        kind = kind_of(site, cell)
        own = site.relative(kind.source(cell)) if kind.compiles else cell.file
        return *batch_key(site, cell), own

    chosen = set()
    for row in group_by(sorted(cells, key=unit), lambda cell: cell.device):
        units = group_by(row, unit)
        weights = [len(some) + COMPILE * kind_of(site, some[0]).compiles for some in units]
        total, before = sum(weights), 0
        for some, weight in zip(units, weights, strict=True):
            if (2 * before + weight) * count // (2 * total) == number - 1:  # where its middle lies
                chosen.update(some)
            before += weight
    return [cell for cell in cells if cell in chosen]
