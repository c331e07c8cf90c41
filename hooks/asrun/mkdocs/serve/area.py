"""The files that are watched."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from asrun.base.files import Signature, signature
from asrun.model.repository import BUILD_MARKS, BUILD_NAMES, Repository

# What editors write on the way to a save, and asrun on the way to a record.
SCRATCH = re.compile(r"\.#.*|#.*#|.*(~|\.sw[a-p]|\.tmp|___jb_\w+)|4913|\.DS_Store")


@dataclass(frozen=True)
class Area:
    """All of the repository's own files, since a program may turn out to read any of them."""

    repository: Repository
    trees: frozenset[Path]  # even if git ignores them
    single: frozenset[Path]  # files, and folders of which only the entries count

    def scan(self) -> tuple[dict[str, Signature], set[str]]:
        """Each file's signature, and the folders that were walked."""
        folders: set[str] = set()
        names = [*self._walk(sorted(map(str, self.trees)), folders, asks_git=False)]
        names += self._walk([str(self.repository.top)], folders, asks_git=True)
        for name in {*map(str, self.single | self.trees)} - folders - set(names):
            names += [entry.path for entry in _entries(name)] if os.path.isdir(name) else [name]
        return {name: state for name in names if (state := state_of(name))}, folders

    def _walk(self, level: list[str], folders: set[str], *, asks_git: bool) -> Iterator[str]:
        """A level at a time, since each question to git starts a process."""
        tops = set(level)
        while level:
            inner = []
            for folder in (name for name in level if name not in folders and os.path.isdir(name)):
                entries = _entries(folder)
                if folder in tops or not any(entry.name in BUILD_MARKS for entry in entries):
                    folders.add(folder)
                    yield from (entry.path for entry in entries if not _is_folder(entry))
                    inner += [e.path for e in entries if _is_folder(e) and not _leads_back(e)]
            ignored = self.repository.ignored([*map(Path, inner)]) if asks_git else ()
            level = [name for name in inner if not ignored or Path(name) not in ignored]


def state_of(name: str) -> Signature | None:
    """A link that leads nowhere is there too: MkDocs fails on it."""
    return signature(name) or signature(name, follow_links=False)


def _entries(folder: str) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as found:
        return [e for e in found if e.name not in BUILD_NAMES and not SCRATCH.fullmatch(e.name)]
    return []


def _is_folder(entry: os.DirEntry[str]) -> bool:
    with suppress(OSError):  # a loop of links
        return entry.is_dir()
    return False


def _leads_back(entry: os.DirEntry[str]) -> bool:
    if not entry.is_symlink():
        return False
    target = Path(entry.path).resolve()
    return any(above.resolve().is_relative_to(target) for above in Path(entry.path).parents)
