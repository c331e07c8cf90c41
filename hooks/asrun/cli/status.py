import click

from asrun import report
from asrun.cli.selection import Selection, selects_cells
from asrun.policy import is_required
from asrun.state import States
from asrun.terminal import say


@click.command()
@selects_cells
def status(selection: Selection) -> int:
    """Show every cell's state, without running anything.

    Exits with 1 if a required cell is not current.
    """
    statuses = list(map(States(selection.site).of, selection.cells))
    for found in statuses:
        say(f"{found.state:<12} {found.cell.name}{found.reason and ': '}{found.reason}")
    selection.report_orphans()
    say(report.tally([found.state for found in statuses]))
    behind = [s for s in statuses if not s.current and is_required(s.cell, selection.require)]
    if behind:
        say(f"Required and not current: {len(behind)}. `asrun record` runs them.")
    return int(bool(behind))
