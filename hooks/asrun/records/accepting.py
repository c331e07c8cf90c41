"""Accepting new records, and then moving out of them the inputs that they have in common.

Each record is first written whole, and the shared file is written before any record that needs
it. So a kill at any moment leaves every finished cell current.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from asrun.base.files import digest_of
from asrun.model import Cell, Site
from asrun.records.policy import Finding, accept
from asrun.records.shared import SharedFiles
from asrun.records.sharing import Sharing, common_inputs
from asrun.records.store import write_record


@contextmanager
def accepting(
    site: Site,
    part: list[Cell] | None = None,
    copy_to: Path | None = None,
    *,
    prune: bool = False,
    force: bool = False,
) -> Iterator[Callable[[Finding], Finding]]:
    """Gives `accept`. A `part` of the cells has its own shared file, which no copy overwrites."""
    written: dict[Cell, str] = {}  # with the `shared` line that each had before

    def accept_one(finding: Finding) -> Finding:
        finding = accept(site, finding, force)
        if (new := finding.result.record) and (force or finding.verdict != "same"):
            if copy_to:
                write_record(copy_to / finding.cell.file, new)
            before = finding.status.record.shared if finding.status.record else ""
            files = any(key.kind == "file" for key in common_inputs(site, finding.cell, new))
            # A record that only lacked an input gains that line, and keeps its format.
            if before or (files and finding.verdict != "incomplete"):
                written[finding.cell] = before
        return finding

    try:
        yield accept_one
    finally:
        if written or (prune and site.part(SharedFiles).paths()):
            with _alone(site):
                Sharing(site, part, copy_to).share(written, prune=prune)


@contextmanager
def _alone(site: Site) -> Iterator[None]:
    from filelock import FileLock  # late: most commands share nothing
    from platformdirs import user_cache_path

    folder = user_cache_path("asrun") / "locks"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    with FileLock(folder / f"{digest_of(site.records.resolve())}.lock"):
        yield
