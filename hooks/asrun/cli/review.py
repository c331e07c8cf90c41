import textwrap
from collections.abc import Iterator
from contextlib import closing

import click

from asrun import report
from asrun.cli.running import Reporter, jobs_option, run_cells
from asrun.cli.selection import Selection, selects_cells
from asrun.page.evidence import group_by
from asrun.page.preview import Preview
from asrun.page.usage import Usage, Use
from asrun.policy import Finding, accept, exit_code
from asrun.run.fork import WarmPool
from asrun.terminal import say


@click.command()
@selects_cells
@jobs_option
def review(selection: Selection, jobs: int | None) -> int:
    """Go through the cells that have drifted, and accept or skip each.

    A stale cell that prints the same as before is renewed. Exits with 1 if drift is left.
    """
    site = selection.site
    with closing(WarmPool()) as warm, closing(run_cells(selection, jobs, warm)) as found:
        by_cell = {finding.cell: finding for finding in found}
    findings = [by_cell[cell] for cell in selection.cells]
    drifted = [finding for finding in findings if finding.verdict == "drift"]
    preview = Preview(
        site,
        old={f.cell: f.status.record for f in findings if f.status.record},
        new={f.cell: f.result.record for f in findings if f.result.record},
    )
    reporter = Reporter(selection, _describe)
    codes = [0]
    for finding in findings:
        renewed = finding.verdict == "renewed"
        if finding.verdict not in ("same", "drift"):
            finding = accept(site, finding) if renewed else finding
            reporter.add(finding)
            codes.append(exit_code(finding, selection.require, written=renewed))
    usage, accepted = Usage(site), 0
    for number, finding in enumerate(drifted, 1):
        details = [*report.changes(finding), *_resting(usage.of(finding.cell), preview)]
        say("")
        say("\n    ".join([f"drift     {finding.cell.name} [{number}/{len(drifted)}]", *details]))
        if (answer := _ask()) == "q":
            break
        if answer == "a":
            finding = accept(site, finding)
            accepted += finding.verdict == "drift"
            codes.append(exit_code(finding, selection.require, written=True))
            say(f"accepted  {finding.cell.name}" if not codes[-1] else report.recorded(finding))
    left = len(drifted) - accepted
    say(f"{len(drifted)} drifted: {accepted} accepted, {left} left." if drifted else "No drift.")
    return max(*codes, int(left > 0))


def _describe(finding: Finding) -> str:
    return report.checked(finding, []) if finding.verdict == "new" else report.recorded(finding)


def _resting(uses: list[Use], preview: Preview) -> Iterator[str]:
    if not uses:
        yield "No page uses it."
    for group in group_by(uses, lambda use: (use.page, use.paragraph)):
        yield from ("", click.style(group[0].place, bold=True))
        yield from textwrap.indent(preview.paragraph(group[0].paragraph), "  ").split("\n")
        for use in group:
            if fault := preview.fault(use.directive):
                yield click.style(f"  fails: {' '.join(use.directive.split())}", fg="red")
                yield from textwrap.indent(fault, "    ").split("\n")


def _ask() -> str:
    """The end of the input, or Ctrl-C, is a quit: what was accepted stays."""
    answers = click.Choice(["a", "s", "q", "accept", "skip", "quit"], case_sensitive=False)
    try:
        return str(click.prompt("[a]ccept, [s]kip or [q]uit", type=answers, show_choices=False))[0]
    except click.Abort:
        click.echo()
        return "q"
