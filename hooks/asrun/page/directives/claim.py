"""The `claim` directive, and `close`, its comparison for floats."""

import math
from dataclasses import dataclass
from typing import Any

from asrun.base.errors import AsrunError
from asrun.page.evidence import Evidence
from asrun.page.operand import (
    COMPUTED_NAN,
    TYPED_NAN,
    UNKNOWN,
    brief,
    flat,
    is_nan,
    kind,
    refuse_empty,
    refuse_nan,
    require,
    unwrapped,
)
from asrun.page.view import View
from asrun.records import Status


@dataclass(frozen=True)
class Reading:
    """One call inside an expression, and what it found."""

    call: str
    view: View
    found: Any

    @property
    def known(self) -> bool:
        return self.found is not UNKNOWN

    @property
    def shown(self) -> str:
        return brief(self.found) if self.known else "?"


@dataclass(frozen=True)
class Claim(View):
    expression: str
    readings: list[Reading]
    verified: bool
    template = "claim"

    @property
    def ran(self) -> list[Status]:
        return [s for each in self.readings if not each.view.is_source for s in each.view.statuses]

    @property
    def read(self) -> list[Status]:
        return [s for each in self.readings if each.view.is_source for s in each.view.statuses]

    @property
    def how(self) -> str:
        """The key of the mark's words."""
        if not self.verified:
            return "unverified"
        return "ran and read" if self.ran and self.read else "ran" if self.ran else "read"

    def plain(self) -> str:
        return "" if self.verified else "(?)"


def claim(expression: str, result: Any, readings: list[Reading]) -> Claim:
    found = "".join(f"\n    {reading.call} is {reading.shown}" for reading in readings)
    if not readings:
        raise AsrunError("this claim reads no record, so it could never fail.")
    if result is not UNKNOWN and not isinstance(result, bool):
        raise AsrunError(f"a claim must be true or false, but this is {kind(result)}.{found}")
    if result is False:
        raise AsrunError(f"this claim is false.{found}\nRewrite the sentence, or the program.")
    statuses = {s.cell: s for reading in readings for s in reading.view.statuses}
    return Claim(list(statuses.values()), expression, readings, result is True)


def close(_: Evidence, a: Any, b: Any, *, rel: float = 1e-5, abs: float = 1e-8) -> Any:
    """Two printed NaNs are close: both libraries gave the same answer."""
    if not (0 <= rel < 1 and 0 <= abs < math.inf):
        raise AsrunError("a tolerance cannot be negative. rel is below 1, and abs is finite.")
    if a is UNKNOWN or b is UNKNOWN:
        return UNKNOWN
    a, b = unwrapped([a, b])
    refuse_empty(a, b)
    if isinstance(a, list) and isinstance(b, list):
        if len(a) != len(b):
            refuse_nan(a, b)
        pairs = [close(_, x, y, rel=rel, abs=abs) for x, y in zip(a, b, strict=False)]
        return len(a) == len(b) and all(pairs)
    require("a number", a, b)
    if not (is_nan(a) or is_nan(b)):
        return math.isclose(a, b, rel_tol=rel, abs_tol=abs)
    both = is_nan(a) and is_nan(b)
    if a is TYPED_NAN or b is TYPED_NAN or (both and COMPUTED_NAN not in (a, b)):
        return both
    raise AsrunError(f"close cannot measure from {a} to {b}. Test for NaN with isnan(...).")


def isnan(_: Evidence, a: Any) -> Any:
    """Whether a number is NaN, or a list holds nothing else."""
    if a is UNKNOWN:
        return UNKNOWN
    refuse_empty(a := unwrapped(a))
    require("a number", *flat(a))
    if len(found := set(map(is_nan, flat(a)))) > 1:
        raise AsrunError(f"only some items of {brief(a)} are NaN. Name those that you mean.")
    return found.pop()
