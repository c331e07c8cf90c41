from contextlib import closing

import click

from asrun import report
from asrun.cli.running import Reporter, jobs_option, run_cells
from asrun.cli.selection import Selection, selects_cells
from asrun.page.usage import Usage
from asrun.policy import Finding, exit_code

_WORDS = {"same": "ok", "new": "not recorded", "renewed": "stale", "broken": "failed"}


@click.command()
@selects_cells
@jobs_option
def check(selection: Selection, jobs: int | None) -> int:
    """Run the cells again and compare them with their records. Writes nothing.

    Exits with 1 on drift, a wrong outcome or a required cell that is not current, and
    with 2 on a fault in usage or set-up.
    """
    usage = Usage(selection.site)

    def describe(finding: Finding) -> str:
        return report.checked(finding, usage.of(finding.cell) if finding.verdict == "drift" else [])

    reporter = Reporter(selection, describe)
    # Never a fork: this is what proves that a fork's record is a new process's.
    with closing(run_cells(selection, jobs, warm=None)) as found:
        for finding in found:
            reporter.add(finding)
    selection.report_orphans()
    reporter.sum_up(_WORDS)
    return max(
        (exit_code(f, selection.require, written=False) for f in reporter.findings), default=0
    )
