"""What the pages need of a new run, beyond that it equals its record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from asrun.model import Site
from asrun.model.compare import changed_files, changed_steps
from asrun.model.fences.cell import FenceCell
from asrun.records import Finding, Result


def with_needs(site: Site, finding: Finding) -> Finding:
    """A record may be older than steps and figures. It lacks only those that a page shows."""
    old, new, settings = finding.status.record, finding.result.record, finding.cell.settings
    if not (old and new and (old.steps, old.files) != (new.steps, new.files)):
        return finding
    from asrun.page.usage import Usage  # late, since it brings Jinja

    steps = changed_steps(old, new, settings.tolerance, settings.volatile)
    files = {} if old.files else changed_files(old, new, settings.tolerance)
    shown = site.part(Usage).parts(finding.cell) if steps or files else set()
    lacking = [f"the step {name}" for name in sorted(steps) if ("output", name) in shown]
    every = isinstance(finding.cell, FenceCell)  # it shows what it draws, with no directive
    lacking += [f"the figure {name}" for name in files if every or ("figure", name) in shown]
    return replace(finding, lacking=tuple(lacking))


def is_measured(finding: Finding) -> bool:
    """Whether its claims are still to be tested: its volatile values were not compared."""
    return bool(finding.cell.settings.volatile and finding.verdict == "same")


def with_claims(site: Site, findings: Sequence[Finding]) -> Iterator[Finding]:
    """All together, since one claim may compare the timings of two programs."""
    from asrun.page.statements import Supposed, statement
    from asrun.page.usage import Usage

    new = Supposed(site, {f.cell: f.result.record for f in findings if f.result.record})
    for finding in findings:
        faults = [
            f"{use.place}: {' '.join(use.directive.split())}\n  {said.text}"
            for use in site.part(Usage).of(finding.cell)
            if use.is_claim and (said := statement(new, use.directive)).state == "fails"
        ]
        if faults and (record := finding.result.record):
            headline = f"{finding.cell.name}: a claim is false for this run, on {record.machine}."
            message = "\n    ".join([headline, *(f.replace("\n", "\n    ") for f in faults)])
            finding = Finding(finding.status, Result(finding.cell, None, "failed", message))
        yield finding
