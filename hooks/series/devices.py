"""What has been run on which device."""

from collections import Counter
from dataclasses import dataclass

from asrun.api import Cell, Evidence, Page, group_by


@dataclass(frozen=True)
class Coverage:
    cell: Cell  # any of the device's, for its label
    states: dict[str, Counter[str]]  # by experiment
    platforms: list[str]
    versions: dict[str, list[str]]  # by package

    @property
    def shown(self) -> bool:
        """The other devices share one line below the table."""
        return bool(self.platforms) or self.cell.device == "cpu"

    @property
    def total(self) -> Counter[str]:
        return sum(self.states.values(), Counter())


def coverage(evidence: Evidence) -> list[Coverage]:
    """One for each device that has a cell."""
    statuses = [evidence.status(cell) for cell in evidence.site.of_programs()]
    order = list(evidence.site.devices)
    found = []
    for of_device in group_by(statuses, lambda status: status.cell.device):
        records = [status.record for status in of_device if status.record]
        states = {
            some[0].cell.experiment: Counter[str](status.state for status in some)
            for some in group_by(of_device, lambda status: status.cell.experiment)
        }
        platforms = sorted({record.machine for record in records})
        ran = sorted({item for record in records for item in record.versions.items()})
        versions = {some[0][0]: [n for _, n in some] for some in group_by(ran, lambda v: v[0])}
        found.append(Coverage(of_device[0].cell, states, platforms, versions))
    return sorted(found, key=lambda device: order.index(device.cell.device))


def ran_where(evidence: Evidence, page: Page) -> dict[str, list[Cell]]:
    """The cells of a page's programs, by whether their device ran all of them, some or none."""
    order = list(evidence.site.devices)
    addresses = dict.fromkeys(cell.address for cell in page.cells)
    listed = evidence.site.of_programs(*addresses) if addresses else []
    listed.sort(key=lambda cell: order.index(cell.device))
    used = {cell.device for cell in page.cells if evidence.status(cell).current}
    lacking = {cell.device for cell in listed if not evidence.status(cell).record}
    groups = {"all": used - lacking, "some": used & lacking, "none": lacking - used}
    return {name: [c for c in listed if c.device in devices] for name, devices in groups.items()}
