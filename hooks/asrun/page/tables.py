"""The `provenance` and `matrix` directives: what ran where, and how each cell ended."""

from dataclasses import dataclass

from asrun.page.evidence import Choice, Evidence, group_by
from asrun.page.view import View
from asrun.state import Status


@dataclass(frozen=True)
class Provenance(View):
    address: str
    rows: list[list[Status]]  # cells of one program with one state, platform and versions
    template = "provenance"
    block = True


@dataclass(frozen=True)
class Matrix(View):
    address: str
    columns: list[tuple[str, str]]  # device and build
    rows: list[dict[tuple[str, str], Status]]
    template = "matrix"
    block = True


def provenance(
    evidence: Evidence, address: str, *, device: Choice = None, build: Choice = None
) -> Provenance:
    def origin(status: Status) -> object:
        ran = status.record and (status.record.platform, *sorted(status.record.versions.items()))
        return status.cell.program, status.state, ran

    statuses = evidence.choose(address, device, build)
    return Provenance(statuses, address, group_by(statuses, origin))


def matrix(
    evidence: Evidence, address: str, *, device: Choice = None, build: Choice = None
) -> Matrix:
    statuses = evidence.choose(address, device, build)
    order = list(evidence.site.devices)
    places = dict.fromkeys((status.cell.device, status.cell.build) for status in statuses)
    built = {device for device, build in places if build}
    # A script has no build, and spans the columns of its device.
    columns = [(device, build) for device, build in places if build or device not in built]
    rows = [
        {(status.cell.device, status.cell.build): status for status in row}
        for row in group_by(statuses, lambda status: status.cell.address)
    ]
    return Matrix(statuses, address, sorted(columns, key=lambda c: order.index(c[0])), rows)
