"""From a results file to a result for each cell of its pack."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msgspec import ValidationError

from asrun.base.errors import AsrunError, CannotRunError, EvidenceError, TimeLimitError
from asrun.base.files import shown
from asrun.base.out import from_text
from asrun.base.processes import Exited
from asrun.kinds import kind_of
from asrun.kinds.artifact import Run
from asrun.kinds.parcel import Receipt
from asrun.model import Cell, Input, Site
from asrun.model.schema import OUTCOMES
from asrun.records import Result, inputs_now
from asrun.records.inputs import describe
from asrun.run.judge import judge, refusal
from asrun.run.pack.changes import SincePacking
from asrun.run.pack.job.results import FORMAT, is_whole, read_entries
from asrun.run.pack.plan import CellEntry, PackedCell, Plan, from_data

_AGAIN = "Run the pack again with this file, or copy the file again."


class RefusedError(AsrunError):
    """A result that is damaged, foreign or outdated."""


@dataclass
class Results:
    site: Site
    path: Path

    def __post_init__(self) -> None:
        entries, self._readable = read_entries(self.path)
        plans = [entry for entry in entries if "cells" in entry and is_whole(entry)]
        place = shown(self.path)
        if not plans:
            raise AsrunError(f"these are damaged results, or not a pack's results. {_AGAIN}", place)
        try:
            self._plan = from_data(plans[0], Plan) if plans[0].get("format") == FORMAT else None
        except ValidationError:
            self._plan = None
        if not self._plan:
            raise AsrunError("another release of asrun made this pack. Unpack it with that.", place)
        self._name, self._changes = plans[0]["seal"], SincePacking(self.site, self._plan)
        self._entries = [entry for entry in entries if entry is not plans[0]]

    def __iter__(self) -> Iterator[Result | AsrunError]:
        assert self._plan
        cells = {cell.name: cell for cell in self.site.cells}
        named = [str(entry["cell"]) for entry in self._entries if "cell" in entry]
        for name in dict.fromkeys([*self._plan.cells, *named]):
            try:
                if name not in self._plan.cells:
                    raise RefusedError("its result is foreign: this pack has no such cell.")
                if name not in cells:
                    raise RefusedError("its result is foreign: this site has no such cell.")
                yield self._result(cells[name], self._plan)
            except RefusedError as error:
                yield RefusedError(error.cause, repr(name) if not name.isprintable() else name)
            except AsrunError as error:
                yield refusal(cells[name], error)

    def _result(self, cell: Cell, plan: Plan) -> Result:
        site, packed, host = self.site, plan.cells[cell.name], plan.host
        known = {Input(kind, name): state for kind, name, state in packed.inputs}
        now = inputs_now(site, cell, [*known, *kind_of(site, cell).implied(cell)])
        # `expect` judges a run and cannot change it, so it may have been corrected since.
        twins = [kind_of(site, cell).declared(replace(cell, expect=each)) for each in OUTCOMES]
        changed = [key for key in now if all(t.get(key, now[key]) != known.get(key) for t in twins)]
        self._require_unchanged(cell, changed)
        run = self._built(packed.built)
        if not packed.finished:
            entry = self._entry(cell)
            host = replace(entry.host, places=entry.host.places | plan.host.places)
            run = replace(self._concluded(cell, packed, run, entry), hardware=entry.hardware)
        result = judge(site, cell, run, host)
        if record := result.record or result.rejected:
            seen = [(key, state) for key, state in record.inputs.items() if key not in known]
            self._require_unchanged(cell, [k for k, at in seen if not self._changes.holds(k, at)])
        if result.disturbed:
            raise RefusedError("its inputs are not as its run found them. Pack it again.")
        return result

    def _entry(self, cell: Cell) -> CellEntry:
        own: list[dict[str, Any]] = [e for e in self._entries if e.get("cell") == cell.name]
        if not own and self._readable and all(map(is_whole, self._entries)):
            raise CannotRunError("the pack has not run it yet.")
        if not (whole := list(filter(is_whole, own))):
            raise RefusedError(f"its result is damaged{'' if own else ' or missing'}. {_AGAIN}")
        if not (ours := [entry for entry in whole if entry.get("pack") == self._name]):
            raise RefusedError("its result is foreign: it comes from another pack.")
        try:
            return from_data(ours[-1], CellEntry)
        except ValidationError as error:
            raise RefusedError(f"its result is damaged: {error}.") from None

    def _built(self, run: Run) -> Run:
        here = self._changes.from_build
        touches = [touch._replace(path=here(touch.path)) for touch in run.touches]
        return replace(run, files=frozenset(Path(here(p)) for p in run.files), touches=touches)

    def _concluded(self, cell: Cell, packed: PackedCell, built: Run, entry: CellEntry) -> Run:
        if entry.fault == "skipped":
            raise CannotRunError(f"where the pack ran, {entry.cause}")
        if entry.fault:
            raise TimeLimitError(entry.cause, entry.output)
        changes, relative = self._changes, self.site.relative
        touches = entry.touches and [
            t._replace(path=changes.from_run(t.path)) for t in entry.touches
        ]
        exited = Exited(entry.exit, entry.output, touches)
        receipt = Receipt(built, exited, entry.survey, packed.notes, changes.from_run)
        run = kind_of(self.site, cell).conclude(cell, receipt)
        for path in changes.strays(run.touches):
            raise EvidenceError(
                f"it looked for {relative(path)} by the path that it had when it was built. "
                "Use a relative path, or read the folder's variable when the program runs."
            )
        for path in changes.missed([touch for touch in run.touches if touch not in built.touches]):
            raise EvidenceError(
                f"it needs {relative(path)}, which was not in the pack. If git ignores it, list it "
                "in inputs. Secrets, empty folders, links out of the repository and .git never go "
                "along. If the program should do without it, move it away and unpack again."
            )
        try:
            out = {name: from_text(text) for name, text in entry.out.items()}
        except ValueError:
            raise RefusedError(f"its files are damaged. {_AGAIN}") from None
        return replace(run, marked=entry.marked, out=out)

    def _require_unchanged(self, cell: Cell, changed: list[Input]) -> None:
        if names := ", ".join(dict.fromkeys(describe(self.site, cell, k) for k in sorted(changed))):
            raise RefusedError(
                f"its result is outdated or foreign: {names} changed since packing. Pack it again."
            )
