"""What a runner hands back, before it is normalized and judged."""

from dataclasses import dataclass, field
from pathlib import Path

from asrun.errors import AsrunError
from asrun.record import Origin
from asrun.schema import Outcome


class CannotRunError(AsrunError):
    """This machine lacks the device, or a tool at its pinned version."""


@dataclass(frozen=True)
class Run:
    output: str
    outcome: Outcome
    exit: int
    versions: dict[str, str]
    files: frozenset[Path] = frozenset()
    packages: frozenset[str] = frozenset()  # Python's; their pins are inputs
    places: dict[str, str] = field(default_factory=dict)
    origin: Origin | None = None
