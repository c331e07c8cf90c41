"""Which files are the repository's own, and which belong to the machine."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from asrun.base.files import digest_of, upwards

# `.git` and build folders: by their name, or by a file in them.
BUILD_NAMES = {".git", "__pycache__", "node_modules", "site-packages"}
BUILD_MARKS = ("CACHEDIR.TAG", "pyvenv.cfg", "conda-meta")


class Repository:
    def __init__(self, top: Path, experiments: Path) -> None:
        self._experiments = experiments
        self._records = experiments / "records"
        self._ignored: dict[Path, bool] = {}
        self._built: dict[Path, bool] = {}
        self._top = top

    @cached_property
    def top(self) -> Path:
        """Where the site is a submodule, the repository around it counts too."""
        top = self._top
        while (top / ".git").is_file() and b"/modules/" in (top / ".git").read_bytes():
            if not (above := _checkout(top.parent)):
                break
            top = above
        return top

    def own(self, paths: Iterable[Path]) -> list[Path]:
        """Those that lie in no build folder, and that git does not ignore."""
        sources = [path for path in paths if not self.is_built(path)]
        ignored = self.ignored(sources)
        return [path for path in sources if path not in ignored]

    def ignored(self, paths: list[Path]) -> set[Path]:
        if unknown := [path for path in paths if path not in self._ignored]:
            # Where the whole site is ignored, git says nothing about what its sources are.
            found = set(self._ask_git([self._experiments, *unknown]))
            self._ignored |= {p: p in found and self._experiments not in found for p in unknown}
        return {path for path in paths if self._ignored[path]}

    def listing(self, folder: Path) -> list[Path] | None:
        """A folder's own entries. In one that git ignores, and that `inputs` names, all count."""
        try:
            paths = [path for path in sorted(folder.iterdir()) if path != self._records]
        except OSError:
            return None
        ignored = self.ignored([folder, *paths])
        return [p for p in paths if not self._marked(p) and (folder in ignored or p not in ignored)]

    def names_in(self, folder: Path) -> str | None:
        """A digest of the listing."""
        paths = self.listing(folder)
        return None if paths is None else digest_of([[p.name, p.is_dir()] for p in paths])

    def walk(self, folder: Path, through: tuple[Path, ...] = ()) -> Iterator[Path]:
        """A folder, and the folders and files beneath it."""
        yield folder
        if folder.is_dir() and (real := folder.resolve()) not in through:  # links can make a loop
            for path in self.listing(folder) or ():
                yield from self.walk(path, (*through, real))

    def is_built(self, path: Path) -> bool:
        if path not in self._built:
            above = self._experiments.is_relative_to(path) or path == path.parent
            self._built[path] = not above and (self._marked(path) or self.is_built(path.parent))
        return self._built[path]

    def _marked(self, path: Path) -> bool:
        return path.name in BUILD_NAMES or any(os.path.exists(path / mark) for mark in BUILD_MARKS)

    def _ask_git(self, paths: list[Path]) -> Iterator[Path]:
        from asrun.base.git import check_ignore  # late: most records need no answer

        asked: dict[Path, dict[str, list[Path]]] = {}
        for path in paths:
            if path != self.top and path.is_relative_to(self.top):
                # Git knows nothing beyond a link, and leaves a submodule's files to that.
                steps = upwards(path, self.top)[:-1]
                known = next((step for step in reversed(steps) if os.path.islink(step)), path)
                checkouts = [up for up in upwards(known.parent, self.top) if _is_checkout(up)]
                checkout = checkouts[0] if checkouts else self.top
                name = known.relative_to(checkout).as_posix()
                asked.setdefault(checkout, {}).setdefault(name, []).append(path)
        for checkout, names in asked.items():
            yield from (path for name in check_ignore(checkout, names) for path in names[name])


def _is_checkout(folder: Path) -> bool:
    return os.path.exists(folder / ".git")


def _checkout(folder: Path) -> Path | None:
    return next(filter(_is_checkout, (folder, *folder.parents)), None)
