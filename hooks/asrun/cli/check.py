from contextlib import closing

import click

from asrun import report
from asrun.ci.summary import Summary
from asrun.cli.cluster import uses_cluster
from asrun.cli.reports import Reports, writes_reports
from asrun.cli.running import Reporter, jobs_option, run_cells
from asrun.cli.selection import Selection, selects_cells
from asrun.page.usage import Usage
from asrun.policy import Finding, exit_code
from asrun.remote.connection import Cluster

_WORDS = {"same": "ok", "new": "not recorded", "renewed": "stale", "broken": "failed"}


@click.command()
@selects_cells
@jobs_option
@writes_reports
@uses_cluster
def check(selection: Selection, jobs: int | None, reports: Reports, cluster: Cluster | None) -> int:
    """Run the cells again and compare them with their records. Writes nothing.

    Exits with 1 on drift, a wrong outcome or a required cell that is not current, and
    with 2 on a fault in usage or set-up.
    """
    usage = Usage(selection.site)

    def describe(finding: Finding) -> str:
        return report.checked(finding, usage.of(finding.cell) if finding.verdict == "drift" else [])

    reporter = Reporter(selection, describe)
    with reports.log():
        # Never a fork: this is what proves that a fork's record is a new process's.
        with closing(run_cells(selection, jobs, None, cluster)) as found:
            for finding in found:
                reporter.add(finding)
        selection.report_orphans()
        reporter.sum_up(_WORDS)
    if reports.wanted:
        summary = Summary("check", selection.site, selection.require)
        summary.add_findings(reporter.findings, _WORDS, describe)
        reports.write(summary)
    return max(
        (exit_code(f, selection.require, written=False) for f in reporter.findings), default=0
    )
