"""The devices, builds and versions to which a failure is confined."""

from collections.abc import Sequence

from asrun.api import Cell, Evidence, Labels


def scope(evidence: Evidence, cells: Sequence[Cell], labels: Labels) -> list[str]:
    """A phrase for each axis that matters, and none if these cells' cases fail so everywhere."""
    axes = _confined(evidence, cells)
    names = {
        "device": [labels.device(cell) for cell in cells],
        "build": [cell.axes["build"] for cell in cells if "build" in cell.axes],
        "version": _releases(evidence, cells),
    }
    return [labels.listed(dict.fromkeys(names[a])) for a in names if a in axes and names[a]]


def _confined(evidence: Evidence, cells: Sequence[Cell]) -> set[str]:
    """The axes on which one step away from these cells, a current run lacks their failure."""
    seen = {item for cell in cells for item in cell.axes.items()}
    axes = set() if ("device", "cpu") in seen else {"device"}
    for address in {cell.address for cell in cells}:
        for other in evidence.site.of_programs(address):
            steps = [axis for axis, name in other.axes.items() if (axis, name) not in seen]
            if len(steps) == 1 and evidence.status(other).current:
                axes.update(steps)
    return axes


def _releases(evidence: Evidence, cells: Sequence[Cell]) -> list[str]:
    """What these cells ran of the first library in a version set: "candle-core 0.11.1"."""
    packages = [p for named in evidence.site.versions.values() for p in named if p != "python"]
    found = set()
    for cell in cells:
        ran = record.versions if (record := evidence.status(cell).record) else {}
        found.add(next((f"{name} {ran[name]}" for name in packages if name in ran), cell.version))
    return sorted(found)
