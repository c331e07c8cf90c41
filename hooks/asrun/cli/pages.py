"""What the pages need of a new run, beyond that it equals its record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from asrun.model import Site
from asrun.model.compare import changed_files, changed_steps
from asrun.model.fences.cell import FenceCell
from asrun.records import Finding, Result
from asrun.records.volatile import misnamed_after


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
    """Whether its verdict must wait for the other runs, as one with volatile values does."""
    return bool(finding.cell.settings.volatile and finding.result.record)


def with_volatile(site: Site, findings: Sequence[Finding]) -> Iterator[Finding]:
    """Tests what the comparison left out: the names under `volatile`, and the claims on them."""
    faults, same = misnamed_after(site, findings), []
    for finding in findings:
        if fault := faults.get(finding.cell):
            yield Finding(finding.status, Result(finding.cell, None, "broken", str(fault)))
        elif finding.verdict == "same":
            same.append(finding)
        else:
            yield finding
    yield from _with_claims(site, same) if same else ()


def _with_claims(site: Site, findings: Sequence[Finding]) -> Iterator[Finding]:
    """All together, since one claim may compare the timings of two programs."""
    from asrun.page.retest import claims_on, refutation
    from asrun.page.statements import Supposed
    from asrun.page.usage import Usage

    old = Supposed(site, {})
    new = Supposed(site, {f.cell: f.result.record for f in findings if f.result.record})
    for finding in findings:
        faults = [
            f"{use.place}: {' '.join(use.directive.split())}\n  {said}"
            for use in claims_on(site.part(Usage), finding.cell)
            if (said := refutation(old, new, use.directive))
        ]
        if faults and (record := finding.result.record):
            headline = f"{finding.cell.name}: a claim is false for this run, on {record.machine}."
            message = "\n    ".join([headline, *(f.replace("\n", "\n    ") for f in faults)])
            finding = Finding(finding.status, Result(finding.cell, None, "failed", message))
        yield finding
