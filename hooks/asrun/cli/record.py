from contextlib import closing, suppress
from pathlib import Path

import click

from asrun.base.files import shown
from asrun.cli.cluster import uses_cluster
from asrun.cli.lock import lock_new_sets
from asrun.cli.running import Narrator, force_option, jobs_option, run_cells
from asrun.cli.selection import Selection, selects_cells
from asrun.model import Site
from asrun.records import accepting
from asrun.records.volatile import require_named
from asrun.report.log import verbatim
from asrun.report.notices import FORCED, RECORDED, Notice, recorded
from asrun.report.terminal import say
from asrun.run.remote.connection import Cluster


@click.command()
@selects_cells
@jobs_option
@click.option("--prune", is_flag=True, help="Also remove the records that no cell owns.")
@force_option
@click.option(
    "--repeat",
    type=click.IntRange(min=1),
    metavar="N",
    help="Run each cell N times, in new processes, and refuse one that varies.",
)
@click.option(
    "--copy-to",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also copy there the records that this run writes.",
)
@uses_cluster
def record(
    selection: Selection,
    jobs: int | None,
    prune: bool,
    force: bool,
    repeat: int | None,
    copy_to: Path | None,
    cluster: Cluster | None,
) -> int:
    """Run the cells again, current or not, and write what changed."""
    narrator = Narrator(selection, lambda finding: recorded(finding, force))
    with verbatim():
        lock_new_sets(selection.site, selection.cells)
        # Forks share their parent's addresses and seeds, which would hide what varies.
        found = run_cells(selection, jobs, cluster, fork=not repeat, repeat=repeat or 1)
        part = selection.cells if selection.sharded or copy_to else None
        writing = accepting(selection.site, part, copy_to, prune=prune, force=force)
        with writing as accept, closing(found):
            for finding in map(accept, found):
                narrator.add(finding)
            if prune:
                _prune(selection.site)
        selection.report_orphans()
        narrator.sum_up(FORCED if force else RECORDED)
    require_named(selection.site, narrator.findings)
    return narrator.exit_code(written=True)


def _prune(site: Site) -> None:
    for path in site.orphans():
        path.unlink()
        say(Notice("removed", shown(path)))
    for folder in sorted(site.records.rglob("*/"), reverse=True):
        with suppress(OSError):  # it still holds records
            folder.rmdir()
