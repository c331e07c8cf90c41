import click

from asrun import report
from asrun.cli.reports import Reports, writes_reports
from asrun.cli.selection import Selection, selects_cells
from asrun.policy import is_required
from asrun.state import States
from asrun.terminal import say


@click.command()
@selects_cells
@writes_reports
def status(selection: Selection, reports: Reports) -> int:
    """Show every cell's state, without running anything.

    Exits with 1 if a required cell is not current.
    """
    statuses = list(map(States(selection.site).of, selection.cells))
    behind = [s for s in statuses if not s.current and is_required(s.cell, selection.require)]
    if not reports.json:
        say(*(f"{s.state:<12} {s.cell.name}{s.reason and ': '}{s.reason}" for s in statuses))
        selection.report_orphans()
        say(report.tally([found.state for found in statuses]))
        if behind:
            say(f"Required and not current: {len(behind)}. `asrun record` runs them.")
    if reports.wanted:
        from asrun.ci.summary import Summary

        summary = Summary("status", selection.site, selection.require)
        summary.add_statuses(statuses)
        reports.write(summary)
    return int(bool(behind))
