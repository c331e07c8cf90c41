"""One upgrade, from the copy to its findings. The checkout is only read."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.groups import group_by
from asrun.base.processor import PLATFORM
from asrun.cli.upgrade.change import HARMLESS, Change, Effect, change
from asrun.kinds.artifact import Bump
from asrun.kinds.upgrade import Wanted
from asrun.model import Cell, Record, Site
from asrun.page.evidence import Evidence
from asrun.page.statements import Statement, statement
from asrun.page.usage import Usage, Use
from asrun.records import Result, status_of
from asrun.records.store import write_record
from asrun.report.terminal import progress, say
from asrun.run.remote.agent import Request, ask
from asrun.run.remote.snapshot import layout_of, site_at, take


@dataclass(frozen=True)
class Trial:
    bumps: list[Bump]
    changes: list[Change]
    usage: Usage
    restated: dict[Use, tuple[Statement, Statement]]
    relocking: list[tuple[Path, str]]  # lock files, each with the command that moves it

    @property
    def harmless(self) -> bool:
        fails = any(new.state == "fails" for _, new in self.restated.values())
        return not fails and all(found.effect in HARMLESS for found in self.changes)

    def alike(self, effect: Effect) -> list[list[Change]]:
        return group_by((c for c in self.changes if c.effect == effect), lambda c: c.evidence)

    def uses(self, changes: list[Change]) -> list[Use]:
        return [use for found in changes for use in self.usage.of(found.cell)]

    def only_moved(self, use: Use) -> bool:
        effects = {found.effect for found in self.changes if use in self.uses([found])}
        return "moved" in effects and effects.issubset(HARMLESS)


def attempt(site: Site, cells: Sequence[Cell], wanted: Wanted, jobs: int | None) -> Trial:
    cells = wanted.affected(site, cells)
    if not cells:
        raise AsrunError("none of these cells depends on that.")
    usage = Usage(site)
    uses = list(usage.uses())
    with take(site).laid_out() as copy, ExitStack() as cleanup:
        old, changes = _baseline(copy, cells, jobs)
        before = _statements(copy, uses)
        say("upgrading the copy")
        env = Path(f"{copy.top}.env")  # a fixed name, so that a killed run leaves only one
        cleanup.callback(shutil.rmtree, env, ignore_errors=True)
        interpreter, bumps = wanted.apply(copy, env)
        if not bumps:
            raise AsrunError("that is the version in use, so there is nothing to try.")
        for result in _run(copy, list(old), jobs, interpreter):
            changes.append(change(old[result.cell], result, bumps))
            say(f"{changes[-1].effect:<12} {result.cell.name}")
        after = _statements(copy, uses)
    pairs = {use: (before[use.directive], after[use.directive]) for use in uses}
    # A cell that was not asked about goes stale in the copy too, which tells nothing. Nor is
    # the upgrade to blame for what failed already.
    tried = {use for cell in cells for use in usage.of(cell)}
    restated = {
        use: (was, now)
        for use, (was, now) in pairs.items()
        if now != was and (now.state != was.state or now.state == "shows")
        if use in tried or now.state != "unverified"
    }
    changes.sort(key=lambda found: found.cell.file)
    return Trial(bumps, changes, usage, restated, wanted.relocking(site))


def _baseline(
    copy: Site, cells: Sequence[Cell], jobs: int | None
) -> tuple[dict[Cell, Record], list[Change]]:
    """A stale record, or another platform's, would blame the upgrade for what it did not do."""
    twins = {cell.file: cell for cell in copy.cells}
    old, behind = {}, []
    for cell in cells:
        status = status_of(copy, twins[cell.file]) if cell.file in twins else None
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
    replies = ask(copy, Request(list(named), jobs, fork=True), interpreter)
    with progress(len(cells)) as bar, closing(replies):
        for reply in replies:
            if not reply.cell:
                bar.describe(reply.message)
                continue
            result = reply.result(named[reply.cell])
            if record := result.record or result.rejected:
                write_record(copy.records / reply.cell, record)
            bar.advance()
            yield result


def _statements(copy: Site, uses: list[Use]) -> dict[str, Statement]:
    evidence = Evidence(site_at(copy.top, layout_of(copy)))  # opened anew, since it has changed
    return {text: statement(evidence, text) for text in {use.directive for use in uses}}
