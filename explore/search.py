"""Finds, for one row and one library, the verdicts that the row's inputs do not show."""

import contextlib
import math
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import hypothesis
from hypothesis import HealthCheck, Phase

from asrun.page.parity.line import Line
from asrun.page.parity.verdicts import VERDICTS, differences, gravest
from explore import ROOT, strategy
from explore.libraries import Library, reference
from ops.inputs import Input
from ops.row import GROUPS, Row, rows


@dataclass(frozen=True)
class Tolerance:
    rel: float
    abs: float


COUNT = 200
_MANIFEST = tomllib.loads((ROOT / "experiments/ops.toml").read_text("utf-8"))
TOLERANCE = Tolerance(**_MANIFEST["torch"]["tolerance"])
# An error below this share of the largest number in play is rounding: about 100 steps of an f32.
ROUNDING = 1e-5


@dataclass(frozen=True)
class Finding:
    row: Row
    library: str
    verdict: str
    input: Input
    expected: Line
    got: Line

    def __str__(self) -> str:
        """Ready for `inputs.txt`."""
        named = replace(self.input, name=f"{self.library}_{self.verdict}")
        return (
            f"# {self.row.name} in {self.library}: {self.verdict}\n"
            f"#   torch: {self.expected.text}\n#   {self.library}: {self.got.text}\n"
            f"{self.row.name}@{named}"
        )


class _Differs(Exception):
    """Tells Hypothesis to shrink the input."""


class _Enough(BaseException):
    """Ends a search. Hypothesis lets it pass, as it does an interrupt."""


def verdicts(row: Row, library: Library, inputs: Iterable[Input]) -> set[str]:
    """What the table says with these inputs. None is "same"."""
    pairs = ((reference(row, input), library.ask(row, input)) for input in inputs)
    return {verdict for pair in pairs for verdict in differences(*pair, TOLERANCE)}


def same_rows(library: Library) -> Iterator[Row]:
    """Those that say "same", and have an operand to vary."""
    for row in rows(*GROUPS):
        if row.parameters != ("_",) and not verdicts(row, library, row.inputs):
            yield row


@dataclass(frozen=True)
class Search:
    row: Row
    library: Library
    count: int
    seed: int
    tried: set[str] = field(default_factory=set)  # two draws can give one input

    def findings(self, known: set[str]) -> Iterator[Finding]:
        """One for each new verdict. The last `count` inputs have shown no further one."""
        wanted = set(VERDICTS) - known
        while finding := self._smallest(wanted):
            yield finding
            wanted.remove(finding.verdict)

    def _smallest(self, wanted: set[str]) -> Finding | None:
        row, library, found = self.row, self.library, list[Finding]()
        self.tried.clear()

        @hypothesis.seed(f"{self.seed} {row.name}")
        @hypothesis.settings(
            max_examples=10 * self.count,
            database=None,
            deadline=None,
            phases=[Phase.generate, Phase.shrink],
            suppress_health_check=list(HealthCheck),
            report_multiple_bugs=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(strategy.inputs(row))
        def agree(input: Input) -> None:
            if not found and len(self.tried) == self.count:
                raise _Enough
            self.tried.add(str(input))
            expected, got = reference(row, input), library.ask(row, input)
            new = differences(expected, got, _beyond_rounding(input, expected)) & wanted
            # While it shrinks, the verdict stays the one that was found.
            if new and (verdict := found[0].verdict if found else gravest(new)) in new:
                found.append(Finding(row, library.name, verdict, input, expected, got))
                raise _Differs

        # Flaky: a library may read memory that it never wrote.
        with contextlib.suppress(_Enough, _Differs, hypothesis.errors.Flaky):
            agree()
        return found[-1] if found else None


def _beyond_rounding(input: Input, expected: Line) -> Tolerance:
    """Where large terms cancel, the order of a sum decides the last digits."""
    numbers = [v for tensor in (*input.operands, *expected.results) for v in tensor.values]
    largest = max((abs(v) for v in numbers if math.isfinite(v)), default=0)
    return Tolerance(TOLERANCE.rel, max(TOLERANCE.abs, ROUNDING * largest))
