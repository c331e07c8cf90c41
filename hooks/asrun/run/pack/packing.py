"""Building cells here, and writing them into a pack."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from asrun.base import environment
from asrun.base.errors import AsrunError, CannotRunError, EvidenceError
from asrun.base.files import digest, now
from asrun.base.processes import Processes
from asrun.kinds import batches, kind_of
from asrun.kinds.artifact import Run, Workshop
from asrun.kinds.parcel import Parcel, away
from asrun.model import Cell, Site, download
from asrun.records import Result, inputs_now
from asrun.records.footprint import Footprint
from asrun.run.downloads import Downloads
from asrun.run.judge import judge, moved, refusal
from asrun.run.machine import this_host
from asrun.run.pack.archive import Contents, write_pack
from asrun.run.pack.job.results import FORMAT, sealed
from asrun.run.pack.order import order
from asrun.run.pack.plan import PackedCell, Plan, as_data
from asrun.run.pack.sources import Payload, secret_in

DOWNLOADS = Path("/asrun-downloads")  # where they lie among a pack's files


@dataclass
class Pack:
    site: Site
    keep: ExitStack  # holds the binaries until they are written
    on_progress: Callable[[str], None]
    cells: dict[Cell, PackedCell] = field(default_factory=dict)
    parcels: dict[Cell, Parcel] = field(default_factory=dict)

    def __post_init__(self) -> None:
        devices = (name for device in self.site.devices.values() for name in device.pass_env)
        named = {*devices, *(name for cell in self.site.cells for name in cell.pass_env)}
        self._secrets = environment.secrets(named)
        self._downloads = Downloads(self.on_progress, fetches=True)

    def build(self, cells: Sequence[Cell], *, strip: bool) -> Iterator[Result]:
        """Yields a result for each cell that cannot go along."""
        workshop = Workshop(Processes(), self.keep, self.on_progress, False, now(), strip)
        for batch in batches(self.site, cells):
            try:
                packer = kind_of(self.site, batch[0]).pack(batch, workshop)
            except AsrunError as error:
                yield from (refusal(cell, error) for cell in batch)
                continue
            for cell in batch:
                try:
                    yield from self._add(cell, packer(cell))
                except AsrunError as error:
                    yield refusal(cell, error)

    def _add(self, cell: Cell, built: Parcel | Run) -> Iterator[Result]:
        site, run = self.site, built if isinstance(built, Run) else built.built
        if run is built and (result := judge(site, cell, run)).fault:
            yield result
            return
        found = Footprint(site, cell, run).inputs
        inputs = inputs_now(site, cell, [*found, *kind_of(site, cell).implied(cell)])
        if any(moved(site, key, found.get(key, "")) for key in inputs):
            raise EvidenceError("its inputs changed while it was built. Pack it again.")
        notes = {} if isinstance(built, Run) else built.notes
        packed = PackedCell(run, run is built, [(*k, v) for k, v in sorted(inputs.items())], notes)
        self._require_no_secret(cell, built)
        if isinstance(built, Parcel):
            if not built.folder.is_relative_to(site.top):
                raise CannotRunError("it lies outside the repository, so it cannot be packed.")
            self.parcels[cell] = self._with_downloads(cell, built)
        self.cells[cell] = packed

    def _with_downloads(self, cell: Cell, parcel: Parcel) -> Parcel:
        """The other machine has no network."""
        files = {DOWNLOADS / name: file for name, file in self._downloads.files(cell).items()}
        env = {download.VARIABLE: away(DOWNLOADS)} if files else {}
        return replace(parcel, files=parcel.files | files, env=parcel.env | env)

    def _require_no_secret(self, cell: Cell, built: Parcel | Run) -> None:
        """A build can read a variable, and compile it in."""
        secrets = environment.secrets(cell.pass_env)
        texts = [built.output] if isinstance(built, Run) else built.env.values()
        files = () if isinstance(built, Run) else built.files.values()
        held = [name for name, value in secrets.items() if any(value in text for text in texts)]
        for name in filter(None, [*held, *(secret_in(path, secrets) for path in files)]):
            raise EvidenceError(f"the pack would hold the value of {name}. Pack it without that.")

    def write(self, path: Path, megabytes: float) -> None:
        top, sources = self.site.top, Payload.of(self.site, self.cells, self._secrets)
        digests = dict(zip(sources.names(sources.files), map(digest, sources.files), strict=True))
        cells = {cell.name: packed for cell, packed in self.cells.items()}
        behind = sources.names(sources.behind)
        host = this_host(self.site)
        host.places[str(DOWNLOADS)] = f"${download.VARIABLE}"
        plan = Plan(FORMAT, str(top), host, digests, behind, cells)
        own = [file for name, file in sources.files.items() if name == file]

        def job(contents: Contents) -> object:
            laid: dict[str, Any] = {str(file): contents[file] for file in own}
            laid |= {str(link): {"link": target} for link, target in sources.links.items()}
            files, orders = {}, {}
            for cell, parcel in self.parcels.items():  # the cases of a program share its files
                key = json.dumps(sorted(parcel.files.items()), default=str)
                files[key] = {str(name): contents[file] for name, file in parcel.files.items()}
                orders[cell.name] = order(self.site, cell, parcel) | {"files": key}
            return {
                "plan": sealed(as_data(plan)),
                "sources": laid,
                "files": files,
                "orders": orders,
            }

        built = [file for parcel in self.parcels.values() for file in parcel.files.values()]
        write_pack(path, [*own, *built], job, megabytes, self.on_progress)
