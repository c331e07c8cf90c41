"""Whether each fence of a session ended as its page says."""

import signal

from asrun.kinds.artifact import Run
from asrun.model import Site
from asrun.model.fences.cell import FenceCell
from asrun.model.fences.lines import first_line, on_the_page
from asrun.model.fences.listing import MARK, outputs


def misfit(site: Site, cell: FenceCell, run: Run, output: str) -> tuple[str, str, str] | None:
    """The fault, what the fence at fault printed, and the repair. A session ends at a fault."""
    listing, fences = cell.listing, cell.listing.fences
    printed = outputs(output, len(fences))
    if len(printed) > len(fences):
        cause = f"this session prints a line that starts with '{MARK}', which asrun reserves."
        return f"{cell.place()}: {cause}", "", "Print it in a fence that is in no session."
    fence = fences[len(printed) - 1]
    if run.exit == fence.returncode and fence is fences[-1]:
        return None
    line = first_line(printed[-1]) if run.exit != fence.returncode else None
    place = listing.place(line) if line else fence.place
    repair = f'Repair the fence, or set returncode="{run.exit}" if that is what it shows.'
    if run.outcome == "compile-error":
        cause = "the fence does not compile"
        repair = repair if len(fences) == 1 else "Only a fence outside a session can show that."
    elif run.exit < 0:
        cause, repair = f"the fence was ended: {signal.strsignal(-run.exit)}", "Repair the fence."
    elif run.exit == fence.returncode:
        cause = "the fence ends its session's process, so the later fences do not run"
        repair = "Take it out of the session, or put it last."
    else:
        cause = f"the fence ended with the status {run.exit}, not {fence.returncode}"
    shown = on_the_page(printed[-1], listing, site.relative(fence.place.path))
    return f"{place}: {cell.name}: {cause}.", shown, repair
