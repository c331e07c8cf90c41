"""How this checkout differs from the files that a pack's programs found."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from asrun.base.files import MISSING, digest, found_at, normal, unbraced, upwards
from asrun.base.observation import WRITES, Touch
from asrun.kinds.parcel import AWAY
from asrun.kinds.python.modules import modules_at
from asrun.model import Input, Site
from asrun.run.pack.plan import Plan

_ELSEWHERE = "/elsewhere"  # before a path that is not this checkout's, though it may look so


class SincePacking:
    def __init__(self, site: Site, plan: Plan) -> None:
        self._site, self._home = site, plan.top
        self._files = {site.top / name: state for name, state in plan.sources.items()}
        self._behind = {site.top / name for name in plan.behind}

    @cached_property
    def _there(self) -> dict[Path, str]:
        above = {up for path in self._files for up in upwards(path.parent, self._site.top)}
        return dict.fromkeys(above, "folder") | dict.fromkeys(self._files, "file")

    def from_build(self, path: str | Path) -> str:
        """A path of the machine that packed, in this checkout."""
        if f"{path}/".startswith(f"{self._home}/"):
            return f"{self._site.top}{str(path).removeprefix(self._home)}"
        return str(normal(self._site.top / os.path.relpath(path, self._home)))

    def from_run(self, path: str) -> str:
        """The same for a path of the machine that ran."""
        if f"{path}/".startswith(f"{AWAY}{self._home}/"):
            return self.from_build(path.removeprefix(AWAY))
        return f"{_ELSEWHERE}/{path.removeprefix('/')}"

    def strays(self, touches: Iterable[Touch]) -> Iterator[Path]:
        """The sources that it sought where they were built, by a path that was compiled in."""
        for touch in touches:
            before, home, below = touch.path.partition(f"{self._home}/")
            if home and before.startswith(_ELSEWHERE):
                path = normal(self._site.top / below)
                if path in self._files or (self._stayed(path) and path.is_file()):
                    yield path

    def missed(self, touches: list[Touch]) -> Iterator[Path]:
        """What it would have read, seen or imported here, and had not gone along."""
        written = [normal(Path(touch.path)) for touch in touches if touch.action in WRITES]
        made = {up for path in written for up in (path, *path.parents)}
        for touch in touches:
            paths = filter(self._stayed, self._sought(touch))
            yield from (path for path in paths if touch.action == "read" or path not in made)

    def _sought(self, touch: Touch) -> list[Path]:
        path, site = normal(Path(touch.path)), self._site
        if touch.action == "list":  # no listing of a repository is the same without these
            inside = sorted(entry for entry in self._behind if entry.parent == path)
            return [p for p in inside if p != site.records and not site.repository.is_built(p)]
        if touch.action == "search":
            folder, names = unbraced(touch.path)
            return [Path(folder, name + end) for name in names for end in (".py", "/__init__.py")]
        if path.is_dir() and path.name != ".git" and site.repository.is_built(path):
            return []  # a loader tries the target's folders
        return [path] if touch.found in ("", MISSING) else []

    def _stayed(self, path: Path) -> bool:
        left = not self._behind.isdisjoint([path, *path.parents])
        return left and os.path.lexists(path) and "__pycache__" not in path.parts

    def holds(self, key: Input, now: str) -> bool:
        """Whether an input that only the run showed is here as it was there."""
        site, path = self._site, self._site.located(key.name)
        match key.kind:
            case "file":
                return self._files.get(path, MISSING) == digest(path)
            case "entry":
                return self._there.get(path, MISSING) == found_at(path)
            case "folder":
                there = {entry for entry in self._there if entry.parent == path}
                differing = there ^ set(site.repository.listing(path) or ())
                return not site.repository.own(differing - {site.records})
            case "absent":
                return now == MISSING and not any(map(self._there.get, self._named(key)))
            case "modules":
                stems = {named.name for named in self._named(key)}
                beside = (entry for entry in self._there if entry.parent == path.parent)
                gone = (p for p in beside if p.name.partition(".")[0] in stems and not p.exists())
                return self._there.keys() >= set(modules_at(site, key.name)) and not any(gone)
            case "written" | "untracked":
                return True
        return key.kind == "pin"  # which were judged by the versions that ran

    def _named(self, key: Input) -> list[Path]:
        folder, names = unbraced(key.name)
        return [self._site.located(f"{folder}{name}") for name in names]
