"""From a run to a record, or to the reason why it gives none."""

import shlex
import signal
from dataclasses import replace
from urllib.parse import quote

from asrun.base.environment import without_secrets
from asrun.base.errors import AsrunError, CannotRunError, EvidenceError, TimeLimitError
from asrun.base.files import found_at, saved_since
from asrun.kinds import kind_of
from asrun.kinds.artifact import Run
from asrun.kinds.python.modules import modules_at
from asrun.model import Cell, Input, Record, Site
from asrun.model.fences.cell import FenceCell
from asrun.model.fences.listing import tidy
from asrun.model.glyphs import require_glyphs
from asrun.records import Fault, Result, inputs_now
from asrun.records.absent import appeared
from asrun.records.footprint import Footprint
from asrun.records.handover import UNTRACKED, WRITTEN, traffic
from asrun.run.figures import figures_of
from asrun.run.machine import Host, this_host
from asrun.run.misfit import misfit
from asrun.run.mishap import mishap
from asrun.run.noise import without_noise
from asrun.run.normalize import as_lines
from asrun.run.steps import steps_of

SHOWN_LINES = 40


def judge(site: Site, cell: Cell, run: Run, host: Host | None = None) -> Result:
    host = host or this_host(site)
    for pattern in cell.settings.inputs:
        if not site.matching(pattern):  # misspelt, it would never make the cell stale
            raise AsrunError(f"no file matches '{pattern}' in inputs.", cell.place("inputs"))
    places = host.places | run.places
    output = as_lines(run.output) if run.origin else _cleaned(site, cell, run.output, places)
    output = tidy(output) if isinstance(cell, FenceCell) else output
    if cause := mishap(run):
        raise EvidenceError("\n".join([f"{cause}, so the run does not count.", *_excerpt(output)]))
    footprint = Footprint(site, cell, run)
    found = footprint.inputs
    implied, pins = kind_of(site, cell).implied(cell), (Input("pin", name) for name in run.packages)
    noted = traffic(site, cell, run.touches) if isinstance(cell, FenceCell) else ()
    now = inputs_now(site, cell, [*found, *implied, *pins, *noted])
    ran_on = "" if run.origin else host.processor
    only_built = run.outcome == "compile-error" or cell.settings.only_built
    runner = "" if only_built else shlex.join(cell.hardware.runner)
    provenance = run.origin, ran_on, run.observed, run.hardware, " ".join(runner.split())
    record = Record(output, run.outcome, run.exit, host.platform, run.versions, now, *provenance)
    record = replace(record, steps=steps_of(run.marked, output) if run.marked else None)
    if isinstance(cell, FenceCell):
        if fault := misfit(site, cell, run, output):
            message = "\n".join([fault[0], *_excerpt(fault[1]), fault[2]])
            return Result(cell, None, "failed", message, record)
    elif run.outcome != cell.expect:
        return Result(cell, None, "failed", _wrong_outcome(cell, run, output), record)
    if isinstance(cell, FenceCell):  # it shows its figures with no directive
        require_glyphs(cell, output)
    record = replace(record, files=figures_of(cell, run, places))
    changed = any(moved(site, key, found.get(key, "")) for key in now)
    return Result(cell, record, disturbed=changed or footprint.left_new_files)


def refusal(cell: Cell, error: AsrunError) -> Result:
    fault: Fault = "failed" if isinstance(error, EvidenceError) else "broken"
    if isinstance(error, CannotRunError):
        return Result(cell, None, "skipped", error.cause)
    if error.place:
        return Result(cell, None, fault, str(error))
    place = cell.place()
    if isinstance(error, TimeLimitError) and isinstance(cell, FenceCell):
        place = cell.reached(error.printed)
    lines = [f"{place}: {cell.name}: {error.cause}"]
    if isinstance(error, TimeLimitError) and error.printed:
        printed = without_secrets(error.printed, cell.pass_env)
        lines += ["It had printed:", *_excerpt(as_lines(printed))]
    return Result(cell, None, fault, "\n".join(lines))


def _cleaned(site: Site, cell: Cell, output: str, places: dict[str, str]) -> str:
    places = {quote(folder): name for folder, name in places.items()} | places  # as in file:///
    return without_noise(site, cell, without_secrets(output, cell.pass_env), places)


def moved(site: Site, key: Input, found: str) -> bool:
    """Whether an input is no longer what the run found, or was saved since the site was read."""
    path = site.located(key.name)
    # The run was set up from the very values that it lists.
    if key.kind in ("pin", "settings", "versions", "fence"):
        return False
    if key.kind in (WRITTEN, UNTRACKED):
        return False
    if key.kind == "absent":
        return bool(appeared(site, key.name))
    if key.kind == "modules":
        return any(saved_since(module, site.opened) for module in modules_at(site, key.name))
    saved = key.kind != "entry" and saved_since(path, site.opened)
    return saved or found not in ("", found_at(path))


def _excerpt(output: str) -> list[str]:
    lines = output.splitlines()
    if len(lines) > SHOWN_LINES:
        half = SHOWN_LINES // 2
        lines[half:-half] = [f"... {len(lines) - SHOWN_LINES} more lines"]
    return [f"    {line}" for line in lines]


def _wrong_outcome(cell: Cell, run: Run, output: str) -> str:
    ending = (signal.strsignal(-run.exit) or "a signal") if run.exit < 0 else f"exit {run.exit}"
    return "\n".join(
        [
            f"{cell.place()}: {cell.name}: expected {cell.expect}, found {run.outcome} ({ending}).",
            *_excerpt(output),
            f'Repair the program, or set expect = "{run.outcome}" if that is what it shows.',
        ]
    )
