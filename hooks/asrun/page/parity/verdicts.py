"""How one line differs from the reference's."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from asrun.page.parity.line import NONE, Line, Tensor

if TYPE_CHECKING:  # the record of the series' search rests on all that this module imports
    from asrun.model import Tolerance

# Gravest first: a silent difference is worse than one that stops the program.
VERDICTS = ("values", "missing", "accepts", "shape", "error", "type", "absent", "same")
SUPPORTS = ("direct", "workaround", "absent")


def gravest(verdicts: Iterable[str]) -> str:
    return min(verdicts, key=VERDICTS.index, default="same")


@lru_cache(maxsize=50_000)
def differences(reference: Line, line: Line, tolerance: "Tolerance") -> frozenset[str]:
    """Empty if the two agree, as they do when both refuse the input."""
    if line.absent != reference.absent:
        return frozenset({"absent"})
    if bool(reference.results) != bool(line.results):
        return frozenset({"accepts" if line.results else "error"})
    if len(reference.results) != len(line.results):
        return frozenset({"shape"})
    found = set()
    for ours, theirs in zip(reference.results, line.results, strict=True):
        if (ours is NONE) != (theirs is NONE):
            found.add("missing" if theirs is NONE else "accepts")
            continue
        if ours.type != theirs.type:
            found.add("type")
        if ours.shape != theirs.shape:
            found.add("shape")
        if len(ours.values) == len(theirs.values) and not _close(ours, theirs, tolerance):
            found.add("values")
    return frozenset(found)


def _close(ours: Tensor, theirs: Tensor, tolerance: "Tolerance") -> bool:
    def close(a: float, b: float) -> bool:
        if isinstance(a, int) or isinstance(b, int):
            return a == b
        both_nan = math.isnan(a) and math.isnan(b)
        return both_nan or math.isclose(a, b, rel_tol=tolerance.rel, abs_tol=tolerance.abs)

    return all(map(close, ours.values, theirs.values))
