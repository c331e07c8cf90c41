import click

from asrun.cli.reports import Reports, writes_reports
from asrun.cli.selection import Selection, selects_cells
from asrun.records import is_required, status_of
from asrun.report.log import on_github
from asrun.report.notices import Notice, behind, tally
from asrun.report.terminal import say


@click.command()
@selects_cells
@click.option("--no-stale", is_flag=True, help="Fail on any stale record, whatever its device.")
@writes_reports
def status(selection: Selection, no_stale: bool, reports: Reports) -> int:
    """Show every cell's state, without running anything.

    Exits with 1 if a required cell is not current.
    """
    site, require = selection.site, selection.require
    statuses = [status_of(site, cell) for cell in selection.cells]
    due = {s.cell for s in statuses if not s.current and is_required(s.cell, require)}
    stale = {s.cell for s in statuses if no_stale and s.state == "stale"} - due
    if not reports.json:
        lines = [Notice(s.state, f"{s.cell.title}{s.reason and ': '}{s.reason}") for s in statuses]
        say(*lines, width=12)
        selection.report_orphans()
        say(tally([found.state for found in statuses]))
        if due:
            say(f"Required and not current: {len(due)}. `asrun record` runs them.")
        if stale:
            say(f"Stale on other devices: {len(stale)}. Record them there, or undo the change.")
    due |= stale
    if reports.json or reports.junit or on_github():
        from asrun.report.summary import Entry, Summary

        entries = [
            Entry(s, s.state, int(s.cell in due), None if s.current else behind(s))
            for s in statuses
        ]
        reports.write(Summary("status", site, require, entries))
    return int(bool(due))
