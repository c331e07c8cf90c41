from contextlib import closing, suppress

import click

from asrun import report
from asrun.cli.running import Reporter, jobs_option, run_cells
from asrun.cli.selection import Selection, selects_cells
from asrun.files import shown
from asrun.policy import accept, exit_code
from asrun.run.fork import WarmPool
from asrun.site import Site
from asrun.terminal import say

_WORDS = {"same": "unchanged", "new": "recorded", "drift": "changed", "broken": "failed"}


@click.command()
@selects_cells
@jobs_option
@click.option("--prune", is_flag=True, help="Also remove the records that no cell owns.")
def record(selection: Selection, jobs: int | None, prune: bool) -> int:
    """Run the cells again, current or not, and write what changed."""
    reporter = Reporter(selection, report.recorded)
    with closing(WarmPool()) as warm, closing(run_cells(selection, jobs, warm)) as found:
        for finding in found:
            reporter.add(accept(selection.site, finding))
    if prune:
        _prune(selection.site)
    selection.report_orphans()
    reporter.sum_up(_WORDS)
    return max(
        (exit_code(f, selection.require, written=True) for f in reporter.findings), default=0
    )


def _prune(site: Site) -> None:
    for path in site.orphans():
        path.unlink()
        say(f"removed   {shown(path)}")
    for folder in sorted(site.records.rglob("*/"), reverse=True):
        with suppress(OSError):  # it still holds records
            folder.rmdir()
