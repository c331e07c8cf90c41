from contextlib import closing

import click

from asrun.cli.cluster import uses_cluster
from asrun.cli.pages import is_measured, with_volatile
from asrun.cli.reports import Reports, writes_reports
from asrun.cli.running import Narrator, jobs_option, run_cells
from asrun.cli.selection import Selection, selects_cells
from asrun.page.usage import Usage
from asrun.records import Finding, exit_code
from asrun.report.notices import CHECKED, Notice, checked, word
from asrun.report.summary import Entry, Summary
from asrun.run.remote.connection import Cluster


@click.command()
@selects_cells
@jobs_option
@writes_reports
@uses_cluster
def check(selection: Selection, jobs: int | None, reports: Reports, cluster: Cluster | None) -> int:
    """Run the cells again and compare them with their records. Writes nothing.

    Exits with 1 on drift, a wrong outcome, a false claim on a volatile value or a required
    cell that is not current, and with 2 on a fault in usage or set-up.
    """
    site, require = selection.site, selection.require

    def describe(found: Finding) -> Notice:
        return checked(found, site.part(Usage).of(found.cell) if found.verdict == "drift" else ())

    def entry(found: Finding) -> Entry:
        fault, same = exit_code(found, require, written=False), found.verdict == "same"
        return Entry(found.status, word(found, CHECKED), fault, None if same else describe(found))

    narrator = Narrator(selection, describe)
    measured: list[Finding] = []
    with reports.log():
        # Never a fork: this is what proves that a fork's record is a new process's.
        with closing(run_cells(selection, jobs, cluster, fork=False)) as findings:
            for finding in findings:
                (measured.append if is_measured(finding) else narrator.add)(finding)
        for finding in with_volatile(site, measured):
            narrator.add(finding)
        selection.report_orphans()
        narrator.sum_up(CHECKED)
    in_order = sorted(narrator.findings, key=lambda finding: finding.cell.file)
    reports.write(Summary("check", site, require, list(map(entry, in_order))))
    return narrator.exit_code(written=False)
