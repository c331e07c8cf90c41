from contextlib import closing, suppress
from pathlib import Path

import click

from asrun import report
from asrun.cli.cluster import uses_cluster
from asrun.cli.reports import verbatim
from asrun.cli.running import Reporter, jobs_option, run_cells
from asrun.cli.selection import Selection, selects_cells
from asrun.files import shown, write_text
from asrun.flaky import Flaky
from asrun.policy import Finding, accept, exit_code
from asrun.record import dumps
from asrun.remote.connection import Cluster
from asrun.run.fork import WarmPool
from asrun.site import Site
from asrun.terminal import say

_WORDS = {"same": "unchanged", "new": "recorded", "drift": "changed", "broken": "failed"}


@click.command()
@selects_cells
@jobs_option
@click.option("--prune", is_flag=True, help="Also remove the records that no cell owns.")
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
    repeat: int | None,
    copy_to: Path | None,
    cluster: Cluster | None,
) -> int:
    """Run the cells again, current or not, and write what changed."""
    reporter = Reporter(selection, _describe)
    with verbatim(), closing(WarmPool()) as pool:
        # Forks share their parent's addresses and seeds, which would hide what varies.
        warm = None if repeat else pool
        with closing(run_cells(selection, jobs, warm, cluster, repeat or 1)) as found:
            for finding in (accept(selection.site, finding) for finding in found):
                reporter.add(finding)
                if copy_to and finding.result.record and finding.verdict != "same":
                    write_text(copy_to / finding.cell.file, dumps(finding.result.record))
        if prune:
            _prune(selection.site)
        selection.report_orphans()
        reporter.sum_up(_WORDS)
    return max(
        (exit_code(f, selection.require, written=True) for f in reporter.findings), default=0
    )


def _describe(finding: Finding) -> str:
    flaky = isinstance(finding.result, Flaky)
    return f"flaky     {finding.result.message}" if flaky else report.recorded(finding)


def _prune(site: Site) -> None:
    for path in site.orphans():
        path.unlink()
        say(f"removed   {shown(path)}")
    for folder in sorted(site.records.rglob("*/"), reverse=True):
        with suppress(OSError):  # it still holds records
            folder.rmdir()
