import textwrap
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

import click

from asrun.base.groups import group_by
from asrun.cli.running import Narrator, jobs_option, run_cells
from asrun.cli.selection import Selection, selects_cells
from asrun.model.compare import changed_files
from asrun.model.fences.cell import FenceCell
from asrun.page import scan
from asrun.page.evidence import Evidence
from asrun.page.statements import Supposed, statement
from asrun.page.usage import Usage, Use
from asrun.records import Finding, accepting, exit_code
from asrun.report.gallery import write_gallery
from asrun.report.notices import Notice, checked, drift, recorded
from asrun.report.terminal import say


@click.command()
@selects_cells
@jobs_option
def review(selection: Selection, jobs: int | None) -> int:
    """Go through the cells that have drifted, and accept or skip each.

    A stale cell that prints the same as before is renewed. Exits with 1 if drift is left.
    """
    site = selection.site
    with closing(run_cells(selection, jobs, None, fork=True)) as found:
        by_cell = {finding.cell: finding for finding in found}
    with accepting(site) as accept:
        return _go_through(selection, [by_cell[cell] for cell in selection.cells], accept)


def _go_through(
    selection: Selection, findings: list[Finding], accept: Callable[[Finding], Finding]
) -> int:
    site = selection.site
    drifted = [finding for finding in findings if finding.verdict == "drift"]
    before = Supposed(site, {f.cell: f.status.record for f in findings if f.status.record})
    after = Supposed(site, {f.cell: f.result.record for f in findings if f.result.record})
    narrator = Narrator(selection, _describe)
    codes = [0]
    for finding in findings:
        renewed = finding.verdict in ("renewed", "incomplete")
        if finding.verdict not in ("same", "drift"):
            finding = accept(finding) if renewed else finding
            narrator.add(finding)
            codes.append(exit_code(finding, selection.require, written=renewed))
    usage, accepted = Usage(site), 0
    for number, finding in enumerate(drifted, 1):
        uses = usage.of(finding.cell)
        shown = uses or isinstance(finding.cell, FenceCell)
        resting = _resting(uses, before, after) if shown else ["No page uses it."]
        notice = drift("drift", finding, *resting)
        say("", replace(notice, headline=f"{notice.headline} [{number}/{len(drifted)}]"))
        say(*_figures(finding))
        if (answer := _ask()) == "q":
            break
        if answer == "a":
            finding = accept(finding)
            accepted += finding.verdict == "drift"
            codes.append(exit_code(finding, selection.require, written=True))
            say(recorded(finding) if codes[-1] else Notice("accepted", finding.cell.name))
    left = len(drifted) - accepted
    say(f"{len(drifted)} drifted: {accepted} accepted, {left} left." if drifted else "No drift.")
    return max(*codes, int(left > 0))


def _describe(finding: Finding) -> Notice:
    return checked(finding) if finding.verdict == "new" else recorded(finding)


def _figures(finding: Finding) -> Iterator[str]:
    cell, old, new = finding.cell, finding.status.record, finding.result.record
    if not (old and new):
        return
    if names := changed_files(old, new, cell.settings.tolerance, cell.settings.volatile):
        yield f"\nOld beside new: {write_gallery(cell, old, new, names).as_uri()}"


def _resting(uses: list[Use], before: Evidence, after: Evidence) -> Iterator[str]:
    """The paragraphs with their values filled in, and with what would change in brackets."""

    def filled(directive: str) -> str:
        old, new = statement(before, directive), statement(after, directive)
        if new.state == "fails":
            return "[fails]"
        same = old.state == "fails" or old.text == new.text
        return new.text if same else f"[{old.text} -> {new.text}]"

    for group in group_by(uses, lambda use: (use.place.path, use.paragraph)):
        yield from ("", click.style(str(group[0].place), bold=True))
        yield from textwrap.indent(scan.replace(group[0].paragraph, filled), "  ").split("\n")
        for use in group:
            if (new := statement(after, use.directive)).state == "fails":
                yield click.style(f"  fails: {' '.join(use.directive.split())}", fg="red")
                yield from textwrap.indent(new.text, "    ").split("\n")


def _ask() -> str:
    """The end of the input, or Ctrl-C, is a quit: what was accepted stays."""
    answers = click.Choice(["a", "s", "q", "accept", "skip", "quit"], case_sensitive=False)
    try:
        return str(click.prompt("[a]ccept, [s]kip or [q]uit", type=answers, show_choices=False))[0]
    except click.Abort:
        click.echo()
        return "q"
