"""Notes that the build checks: each names the differences that it explains, and has a fix."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from fnmatch import fnmatchcase
from pathlib import Path

from asrun.base.errors import AsrunError, require_known
from asrun.base.files import read_toml, shown
from asrun.base.groups import group_by
from asrun.model import Site
from asrun.model.schema import Section, parse, place
from asrun.page.parity.row import Answer, Row
from asrun.page.parity.verdicts import VERDICTS

Difference = tuple[str, str]  # a verdict, and the input that shows it
Spot = tuple[str, str]  # a row and a program
Fixes = Mapping[Spot, Answer]
_EXPLAINED = [verdict for verdict in VERDICTS if verdict not in ("absent", "same")]


class Cause(Section, frozen=True):
    """The lists are words with spaces between them."""

    rows: dict[str, str]  # by program
    verdicts: str
    text: dict[str, str]  # Markdown, by language
    inputs: str = "*"
    says: str = ""
    meant: str = ""  # what `asrun lint` may find typed in the text
    fix: bool | str = True  # a row has one; there is none; or a link to where it is shown

    @property
    def spots(self) -> list[Spot]:
        return [(row, program) for program, rows in self.rows.items() for row in rows.split()]

    def explains(self, answer: Answer) -> set[Difference]:
        return {
            (verdict, input)
            for verdict, input in _differences(answer)
            if verdict in self.verdicts.split()
            and any(fnmatchcase(input, pattern) for pattern in self.inputs.split())
            and self.says in answer.lines[input].text
        }


@dataclass(frozen=True)
class Note:
    """A cause in one row."""

    cause: Cause
    programs: list[str]
    fixed: str  # the row that shows the fix, if one does


@dataclass(frozen=True)
class Causes:
    path: Path
    causes: dict[str, Cause]

    def notes(self, rows: Sequence[Row], fixes: Fixes, check: bool) -> dict[str, list[Note]]:
        """By row. With `check`, each cause must hold, and each difference must have one."""
        answers = {(row.name, a.side.label): a for row in rows for a in row.answers[1:]}
        left = {spot: _differences(answer) for spot, answer in answers.items()}
        notes: dict[str, list[Note]] = {}
        faults = []
        for name, cause in self.causes.items():
            if check:
                at = place(self.path, [name])
                require_known("program", cause.rows, {program for _, program in answers}, at)
                require_known("row", (row for row, _ in cause.spots), {r.name for r in rows}, at)
            found = {spot: cause.explains(answers[spot]) for spot in cause.spots if spot in answers}
            fixed = [s for s in found if s in fixes and _removes(fixes[s], found[s])]
            leads = {spot: (spot[0], _nearest(spot, fixed)) for spot in found}
            for spots in group_by(leads, leads.get):
                row, fix = leads[spots[0]]
                notes.setdefault(row, []).append(Note(cause, [p for _, p in spots], fix))
            for spot in found:
                left[spot] -= found[spot]
            faults += [f"'{name}' {fault}" for fault in _faults(cause, found, fixed)]
        if check and (faults := [*faults, *_unexplained(left)]):
            listed = "".join(f"\n    {fault}" for fault in faults)
            raise AsrunError(f"the causes do not fit the records:{listed}", shown(self.path))
        return notes


def read_causes(site: Site, name: str) -> Causes:
    path = site.dir / "notes" / name
    return Causes(path, causes_in(path))


def causes_in(path: Path) -> dict[str, Cause]:
    causes = {key: parse(Cause, table, path, [key]) for key, table in read_toml(path).items()}
    for key, cause in causes.items():
        require_known("verdict", cause.verdicts.split() or [""], _EXPLAINED, place(path, [key]))
        if not cause.text or not "".join(cause.rows.values()).strip():
            raise AsrunError(f"the cause '{key}' needs rows and a text.", place(path, [key]))
    return causes


def _differences(answer: Answer) -> set[Difference]:
    found = answer.differences.items()
    return {(kind, input) for input, kinds in found for kind in kinds if kind != "absent"}


def _nearest(spot: Spot, fixed: list[Spot]) -> str:
    """The row with a fix for this program whose name is most alike: `sum` for `sum.dim`."""
    row, program = spot

    def likeness(other: str) -> tuple[bool, float]:
        related = row.partition(".")[0] == other.partition(".")[0]
        return related, SequenceMatcher(None, row, other).ratio()

    return max((other for other, mended in fixed if mended == program), key=likeness, default="")


def _removes(fix: Answer, explained: set[Difference]) -> bool:
    """It may not trade them for a failure, nor for other values."""
    traded = {(kind, input) for _, input in explained for kind in ("error", "values", "missing")}
    return bool(explained) and not _differences(fix) & (explained | traded)


def _faults(
    cause: Cause, found: Mapping[Spot, set[Difference]], fixed: list[Spot]
) -> Iterator[str]:
    for row, program in (spot for spot, explained in found.items() if not explained):
        yield f"names {row}, which has no such difference in {program}."
    for program in cause.rows if cause.fix is True else ():
        if all(program != mended for _, mended in fixed):
            yield f"has no row whose fix for {program} removes the difference."


def _unexplained(left: Mapping[Spot, set[Difference]]) -> Iterator[str]:
    for (row, program), differences in left.items():
        for group in group_by(sorted(differences), lambda difference: difference[0]):
            inputs = ", ".join(input for _, input in group)
            yield f"No cause explains {row} in {program}: {group[0][0]} on {inputs}."
