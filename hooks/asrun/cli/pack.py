import os
from contextlib import ExitStack
from pathlib import Path

import click

from asrun.base.errors import AsrunError
from asrun.base.files import shown
from asrun.cli.selection import Selection, selects_cells
from asrun.records import Finding, status_of
from asrun.report.log import verbatim
from asrun.report.notices import Notice, recorded, tally
from asrun.report.terminal import say
from asrun.run.pack.archive import require_replaceable
from asrun.run.pack.packing import Pack


@click.command()
@selects_cells
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    default="job.pyz",
    show_default=True,
    help="The pack.",
)
@click.option("--all", "everything", is_flag=True, help="Also the cells that are current.")
@click.option("--no-strip", is_flag=True, help="Keep the symbols of every binary.")
@click.option(
    "--max-size",
    type=click.FloatRange(min=0, min_open=True),
    default=500,
    metavar="MB",
    show_default=True,
    help="Refuse a larger pack.",
)
def pack(
    selection: Selection, output: Path, everything: bool, no_strip: bool, max_size: float
) -> int:
    """Build cells into one file, for a machine without asrun.

    Without an address it takes the cells that are not current, or all if none is behind.
    """
    if os.name == "nt":
        raise AsrunError("packs are made and run on Linux and macOS only.")
    if not selection.cells:
        raise AsrunError("no cell fits these addresses and devices, so there is nothing to pack.")
    require_replaceable(output)
    site = selection.site
    behind = [cell for cell in selection.cells if not status_of(site, cell).current]
    cells = behind if behind and selection.whole and not everything else selection.cells
    with verbatim(), ExitStack() as keep:
        made = Pack(site, keep, lambda step: click.echo(f"pack: {step}", err=True))
        refused = list(made.build(cells, strip=not no_strip))
        say(*dict.fromkeys(recorded(Finding(status_of(site, r.cell), r)) for r in refused))
        words = ["packed"] * len(made.cells) + ["left out"] * len(refused)
        say(tally(words + ["current (--all packs them)"] * (len(selection.cells) - len(cells))))
        if made.cells:
            made.write(output, max_size)
            size = f"{shown(output)} ({output.stat().st_size / 1e6:.1f} MB)"
            say(Notice("wrote", f"{size}. Run `python3 {output.name} -o results.json` there."))
    return max((1 if result.fault == "failed" else 2 for result in refused), default=0)
