"""What a command was seen to touch. `observer.py` watches it, and writes the log.

An entry of the log is `BRANCH ACTION FOUND PATH`, ended by a zero byte. The branch is the id of
the command's child that the entry comes from or descends from, or 0 for the command itself.
"""

from __future__ import annotations  # a pack runs this under Python 3.9

import os
import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Optional

from asrun.base.errors import EvidenceError

OBSERVER = Path(__file__).with_name("observer.py")
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/lib", "/lib64", "/bin", "/usr")
_WATCHABLE = sys.platform == "linux" and os.uname().machine in ("x86_64", "aarch64")

# The folders in which a run is not observed. None stands for all.
Skipped = Optional[tuple[str, ...]]  # noqa: UP045
Mode = Literal["tied", "free", "late"]
# `create` fails if the path exists. `search` is a look for modules, which only their kind can tell.
Action = Literal["read", "look", "list", "write", "append", "create", "search"]
WRITES = ("write", "append", "create")
_ACTIONS: dict[str, Action] = {
    "r": "read", "s": "look", "l": "list", "w": "write", "a": "append", "c": "create"
}  # fmt: skip


class Touch(NamedTuple):
    action: Action
    path: str  # absolute, as the program spelt it
    found: str = ""  # what lay there just before: file, folder or missing; empty if unknown


@dataclass
class Branch:
    touches: list[Touch] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)  # those that cargo sets for a unit
    whole: bool = True  # False if a process forbade being read


@dataclass(frozen=True)
class Observation:
    log: Path

    def command(
        self, command: Sequence[str], env: Mapping[str, str], skipped: Iterable[str], mode: Mode
    ) -> list[str]:
        """A `tied` command ends with the thread that starts it. A `late` one filters its forks."""
        self.log.touch()
        relative = "/" in command[0] and not os.path.isabs(command[0])  # to the command's folder
        program = command[0] if relative else shutil.which(command[0], path=env.get("PATH"))
        if not (_WATCHABLE and program):
            return list(command)
        options = str(self.log), os.pathsep.join(skipped), mode
        return [sys.executable, "-I", "-S", str(OBSERVER), *options, program, *command]

    def branches(self, start: int = 0) -> dict[int, Branch]:
        """From a position in the log on. Empty if the system did not let the command be watched."""
        found: dict[int, Branch] = {}
        for branch, entry in self._entries(start):
            _add(found.setdefault(branch, Branch()), *entry)
        return found

    def touches(self, only: int | None = None, start: int = 0) -> list[Touch] | None:
        """Of one branch, or of all in their order. None unless all of them were seen."""
        merged = Branch()
        for branch, entry in self._entries(start):
            if only in (None, branch):
                _add(merged, *entry)
        return merged.touches if merged.whole and self.log.stat().st_size else None

    def _entries(self, start: int) -> list[tuple[int, list[str]]]:
        if not self.log.exists():
            raise EvidenceError(f"asrun could not write to {self.log.parent}. Is the disk full?")
        with self.log.open("rb") as file:
            file.seek(start)
            entries = [entry.split(" ", 3) for entry in os.fsdecode(file.read()).split("\0")[:-1]]
        return [(int(branch), rest) for branch, *rest in entries]


def _add(branch: Branch, action: str, found: str, path: str) -> None:
    if action == "?":
        branch.whole = False
    elif action == "=":
        name, _, value = path.partition("=")
        branch.variables[name] = value
    else:
        branch.touches.append(Touch(_ACTIONS[action], path, found))


def skippable(folders: Iterable[str | Path], wanted: Iterable[Path]) -> list[str]:
    """The system's folders and these, but for those that hold a wanted one."""
    kept = [real for path in wanted for real in (path, path.resolve())]
    names = [*_SYSTEM, *map(str, folders)]
    return [
        name
        for name in names
        if os.pathsep not in name and not any(path.is_relative_to(name) for path in kept)
    ]
