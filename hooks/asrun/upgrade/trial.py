"""One upgrade, from the copy to its findings. The checkout is only read."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from asrun.cell import Cell
from asrun.errors import AsrunError
from asrun.files import write_text
from asrun.page.usage import Usage, Use
from asrun.record import Record, dumps
from asrun.remote.agent import Request, ask
from asrun.remote.snapshot import layout_of, site_at, take
from asrun.result import Result
from asrun.run.machine import PLATFORM
from asrun.site import Site
from asrun.state import States
from asrun.terminal import progress, say
from asrun.upgrade import crates, python
from asrun.upgrade.bump import Bump, Wanted
from asrun.upgrade.change import HARMLESS, Change, change
from asrun.upgrade.statements import Statement, statements


@dataclass(frozen=True)
class Trial:
    bumps: list[Bump]
    changes: list[Change]
    usage: Usage
    restated: dict[Use, tuple[Statement, Statement]]

    @property
    def harmless(self) -> bool:
        fails = any(new.state == "fails" for _, new in self.restated.values())
        return not fails and all(found.kind in HARMLESS for found in self.changes)


def attempt(site: Site, cells: Sequence[Cell], wanted: Wanted, jobs: int | None) -> Trial:
    python.require_installed(wanted.python)
    users = crates.users(site, wanted.crates)
    # Any script may reach a package through another one.
    cells = [c for c in cells if (site.crate(c) in users if c.settings.crate else wanted.python)]
    if not cells:
        raise AsrunError("none of these cells depends on that.")
    usage = Usage(site)
    uses = list(usage.uses())
    with take(site).laid_out() as copy, ExitStack() as cleanup:
        old, changes = _baseline(copy, cells, jobs)
        before = statements(_reopened(copy), (use.directive for use in uses))
        say("upgrading the copy")
        bumps, interpreter = crates.upgrade(copy, wanted.crates), Path(sys.executable)
        if wanted.python:
            env = Path(f"{copy.top}.env")  # a fixed name, so that a killed run leaves only one
            cleanup.callback(shutil.rmtree, env, ignore_errors=True)
            interpreter, installed = python.upgrade(copy, wanted.python, env)
            bumps += installed
        if not bumps:
            raise AsrunError("that is the version in use, so there is nothing to try.")
        for result in _run(copy, list(old), jobs, interpreter):
            changes.append(change(old[result.cell], result, bumps))
            say(f"{changes[-1].kind:<12} {result.cell.name}")
        after = statements(_reopened(copy), before)
    pairs = {use: (before[use.directive], after[use.directive]) for use in uses}
    # A cell that was not asked about goes stale in the copy too, which tells nothing.
    tried = {use for cell in cells for use in usage.of(cell)}
    restated = {
        use: (was, now)
        for use, (was, now) in pairs.items()
        if now.differs_from(was) and (use in tried or now.state != "unverified")
    }
    return Trial(bumps, sorted(changes, key=lambda found: found.cell.file), usage, restated)


def _baseline(
    copy: Site, cells: Sequence[Cell], jobs: int | None
) -> tuple[dict[Cell, Record], list[Change]]:
    """A stale record, or another platform's, would blame the upgrade for what it did not do."""
    twins, states = {cell.file: cell for cell in copy.cells}, States(copy)
    old, behind = {}, []
    for cell in cells:
        status = states.of(twins[cell.file]) if cell.file in twins else None
        if status and status.current and status.record and status.record.platform == PLATFORM:
            old[cell] = status.record
        else:
            behind.append(cell)
    left = []
    for result in _run(copy, behind, jobs, Path(sys.executable)):
        if result.record:
            old[result.cell] = result.record
        else:
            left.append(Change(result.cell, "not compared", message=result.message))
    return old, left


def _run(copy: Site, cells: list[Cell], jobs: int | None, interpreter: Path) -> Iterator[Result]:
    """Records in the copy whatever the outcome, so that claims can be held against it."""
    named = {cell.file: cell for cell in cells}
    answers = ask(copy, Request(list(named), jobs, fork=True), interpreter)
    with progress(len(cells)) as bar, closing(answers):
        for answer in answers:
            if not answer.cell:
                bar.describe(answer.message)
                continue
            result = answer.result(named[answer.cell])
            if record := result.record or result.rejected:
                write_text(copy.records / answer.cell, dumps(record))
            bar.advance()
            yield result


def _reopened(copy: Site) -> Site:
    return site_at(copy.top, layout_of(copy))
