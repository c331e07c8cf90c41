"""What a results file holds. The plan goes out with the pack and comes back unchanged, so judging
needs neither the pack nor the target folder."""

from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct

from asrun.base.observation import Touch
from asrun.kinds.artifact import Run
from asrun.run.machine import Host

T = TypeVar("T")


class PackedCell(Struct, frozen=True):
    built: Run
    finished: bool  # a compiler's error or a quote, which needed no process
    inputs: list[tuple[str, str, str]]  # the kind, name and state of those known before the run
    notes: dict[str, Any]


class Plan(Struct, frozen=True):
    format: int
    top: str
    host: Host
    sources: dict[str, str]  # from the top: each file that went along, and its digest
    behind: list[str]  # the entries beside those that did not
    cells: dict[str, PackedCell]


class CellEntry(Struct, frozen=True):
    """What the job says of one cell."""

    host: Host
    hardware: str
    output: str
    exit: int = 0
    touches: list[Touch] | None = None
    survey: Any = None
    fault: Literal["failed", "skipped"] | None = None
    cause: str = ""
    marked: str = ""
    out: dict[str, str] = {}


def as_data(plan: Plan) -> Any:
    return msgspec.to_builtins(plan, enc_hook=str, order="deterministic")


def from_data(data: object, kind: type[T]) -> T:
    return msgspec.convert(data, kind, dec_hook=lambda _, name: Path(name))
