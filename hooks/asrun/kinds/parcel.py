"""An artifact that travels to another machine, and what comes back of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from asrun.kinds.artifact import Run
from asrun.model import Cell

if TYPE_CHECKING:
    from asrun.base.processes import Exited

AWAY = "<pack>"  # the folder on that machine below which our paths are laid out again
PYTHON = "<python>"  # the interpreter that runs the pack


def away(path: str | Path) -> str:
    return f"{AWAY}{path}"


@dataclass(frozen=True)
class Parcel:
    """It holds nothing of this machine's environment. The repository's files go along anyway."""

    command: list[str]
    folder: Path
    env: dict[str, str]  # on top of the fixed environment there
    built: Run  # what is known without running it: versions, places and the build's inputs
    files: dict[Path, Path] = field(default_factory=dict)  # by the path there: the content
    search: dict[str, list[str]] = field(default_factory=dict)  # go before a variable's folders
    check: list[str] = field(default_factory=list)  # runs first; if it fails, it prints why
    survey: list[str] = field(default_factory=list)  # runs last, and prints JSON
    notes: dict[str, Any] = field(default_factory=dict)  # JSON, for the kind itself
    idle: list[str] = field(default_factory=list)  # as an artifact's
    runner_at: int = 0


@dataclass(frozen=True)
class Receipt:
    """The paths in `built` and in `exited.touches` are those of this checkout."""

    built: Run
    exited: "Exited"
    survey: Any
    notes: dict[str, Any]
    here: Callable[[str], str]  # the same for a path in the survey


Packer = Callable[[Cell], Parcel | Run]
