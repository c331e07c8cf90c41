"""What a kind builds, and what comes of running that."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from asrun.base.observation import Touch
from asrun.model import Cell, Origin, Outcome

if TYPE_CHECKING:  # `asrun status` starts no process, and should not wait for the import
    from asrun.base.processes import Exited, Processes


@dataclass(frozen=True)
class Run:
    """What a program printed and depended on, before it is normalized and judged."""

    output: str
    outcome: Outcome
    exit: int
    versions: dict[str, str]
    files: frozenset[Path] = frozenset()  # those that the interpreter or the compiler reports
    packages: frozenset[str] = frozenset()  # Python's; their pins are inputs
    places: dict[str, str] = field(default_factory=dict)  # this machine's folders, and their names
    origin: Origin | None = None
    touches: Sequence[Touch] = ()
    observed: bool | None = None  # whether `touches` is all that it touched
    hardware: str = ""  # as its device names it
    marked: str = ""  # the output with the marks of its steps, if it has any
    out: dict[str, bytes] = field(default_factory=dict)  # the files that it wrote into ASRUN_OUT


@dataclass(frozen=True)
class Artifact:
    """A cell that is ready to start. A launcher runs it, and `conclude` reads how it ended."""

    command: list[str]
    folder: Path
    env: dict[str, str]
    conclude: Callable[["Exited"], Run]
    preload: tuple[str, ...] = ()  # if a fork equals a new process: what its parent may import
    idle: Callable[[], list[str]] = list  # a like command that does nothing, to try a runner with
    stdin: str = ""  # the runner puts the cell's here
    runner_at: int = 0  # where a device's runner goes in the command
    held: Callable[[], AbstractContextManager[object]] = nullcontext  # keeps its files as they are


@dataclass(frozen=True)
class Workshop:
    """What a build may use."""

    processes: "Processes"
    keep: ExitStack  # holds the artifacts' files until their runs are over
    on_progress: Callable[[str], None]
    thorough: bool = False  # rebuild whatever cannot be proved to come from these sources
    began: float = 0
    strip: bool = True  # for a pack: leave out the symbols that no output can show


class Bump(NamedTuple):
    """A package's move from one version to another."""

    package: str
    old: str
    new: str


# A compiler's error, or a quote, is a run that needs no process.
Builder = Callable[[Cell], Artifact | Run]
