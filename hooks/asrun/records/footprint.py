"""From what a run touched to the inputs of its record."""

import os
import re
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from asrun.base.files import MISSING, found_at, normal
from asrun.base.observation import WRITES, Touch
from asrun.kinds import kind_of
from asrun.kinds.artifact import Run
from asrun.kinds.kind import roots
from asrun.model import Cell, Input, Site
from asrun.model.fences.cell import CODE
from asrun.model.fences.listing import NAME
from asrun.records.absent import absent_inputs, first_absent

_PACKAGE = Path(__file__).parents[1]
_SPELLINGS = os.path.normpath, os.path.realpath
# Programs ask whether all sorts of text is a path. A record's header cannot hold such a name.
_NO_NAME = re.compile(r"[\x00-\x1f\ud800-\udfff]|\s$")
# Linkers and loaders try the working folder for this machine's libraries, some as `-lm`.
_LIBRARY = re.compile(r"(?:\.(?:so(?:\.\d+)*|a|o|rlib)|/specs|/-l[\w+.-]+)$")


class Footprint:
    """`inputs` holds each input with what the run first found there, if that is known."""

    def __init__(self, site: Site, cell: Cell, run: Run) -> None:
        self._site, self._record = site, site.records / cell.file
        self._roots = roots(kind_of(site, cell), cell)
        machine = [*run.places, tempfile.gettempdir(), sys.prefix, str(_PACKAGE)]
        self._machine = self._apart(machine)
        self._searched = self._apart(os.get_exec_path())  # for programs, on this machine
        self._stories: dict[Path, list[Touch]] = {}
        for touch in run.touches:
            for path, step in _steps(touch):
                if named := self._in_repository(path):
                    self._stories.setdefault(named, []).append(step)
        # What Python and cargo report counts wherever it lies. Unobserved, no more is known.
        for path in run.files:
            self._stories.setdefault(self._in_repository(path) or path, [Touch("read", str(path))])
        source = kind_of(site, cell).source(cell)
        sources = [path for path in {source, *run.files} if path.suffix == source.suffix]
        spelt = b" ".join(path.read_bytes() for path in sources if path.is_file())
        if inline := kind_of(site, cell).inline(cell):  # the rest of its file is no input
            spelt = inline.text.encode()
        self.left_new_files = any(map(self._appeared, self._stories))
        self.inputs = self._folded(self._inputs(kind_of(site, cell).declared(cell)), spelt)

    def _appeared(self, path: Path) -> bool:
        """Whether it made a file that it had not found. A second run may then go another way."""
        first = self._stories[path][0]
        made = (first.action, first.found, found_at(path)) == ("look", MISSING, "file")
        return made and bool(self._site.repository.own([path]))

    def _apart(self, folders: Iterable[str]) -> tuple[str, ...]:
        """As prefixes. Not those that hold the repository, as the temporary folder may."""
        spellings = {spell(f) for f in folders if os.path.isabs(f) for spell in _SPELLINGS}
        tops = [_prefix(root) for root in self._roots]
        return tuple(p for p in map(_prefix, spellings) if not any(t.startswith(p) for t in tops))

    def _in_repository(self, path: Path) -> Path | None:
        if not (name := _prefix(path)).startswith(self._machine):
            for real, named in self._roots.items():
                if name.startswith(_prefix(real)):
                    return path if real == named else named / path.relative_to(real)
        return None

    def _inputs(self, declared: Collection[Input]) -> dict[Input, str]:
        relative, stories = self._site.relative, self._stories
        written = {p for p, story in stories.items() if any(t.action in WRITES for t in story)}
        made = {path for path in written if _is_made(path, stories[path])}
        # A folder that it sets up, and that holds nothing but its results.
        made |= {
            path
            for path in written
            if path.is_dir() and written.issuperset(self._site.repository.listing(path) or ())
            if any(touch.action == "list" for touch in stories[path])
        }
        found = {
            (kind, path): story[0].found
            for path, story in stories.items()
            if (not made or made.isdisjoint([path, *path.parents]))
            and not self._is_noise(path, story)
            for kind in _kinds(path, story)
        }
        # That a folder exists follows from what lies in it, and git keeps no empty one.
        present = [path for (_, path) in found if os.path.lexists(path)]
        present += [self._site.root / key.name for key in declared if key.kind == "file"]
        present += [self._site.root / NAME] if CODE in declared else []  # a fence runs there
        present += map(Path, self._machine)
        implied = {up for path in present for up in normal(path).parents}
        prepared = {up for path in written for up in path.parents} & stories.keys()
        found |= {("entry", p.parent): "" for p in written if p.parent not in stories}
        for folder in (implied | prepared) & {path for _, path in found}:
            if not folder.is_symlink() and folder.is_dir():
                found.pop(("entry", folder), None)
        keys = {Input(kind, relative(path)): (path, was) for (kind, path), was in found.items()}
        doubtful = [path for key, (path, _) in keys.items() if key not in declared]
        own = set(self._site.repository.own(doubtful))
        return {key: was for key, (path, was) in keys.items() if path in own}

    def _folded(self, found: dict[Input, str], spelt: bytes) -> dict[Input, str]:
        in_vain = [key for key, was in found.items() if (key.kind, was) == ("entry", MISSING)]
        firsts = {key: first_absent(self._site.located(key.name), spelt) for key in in_vain}
        absent = absent_inputs(self._site, filter(None, firsts.values()))
        return {k: was for k, was in found.items() if not firsts.get(k)} | dict.fromkeys(absent, "")

    def _is_noise(self, path: Path, story: list[Touch]) -> bool:
        if _prefix(path).startswith(_prefix(self._site.records)):  # each new record changes it
            return path == self._record or all(touch.action != "read" for touch in story)
        odd = _LIBRARY.search(str(path)) or _NO_NAME.search(str(path))
        return story[0].found == MISSING and bool(odd or _prefix(path.parent) in self._searched)


def _prefix(folder: str | Path) -> str:
    """Paths are compared as text, since a run has many and `pathlib` is slow at it."""
    return os.path.join(folder, "")


def _steps(touch: Touch) -> Iterator[tuple[Path, Touch]]:
    """The path without `..`, after a look at each folder that it leaves again."""
    head, up, tail = touch.path.partition("/../")
    if touch.path.endswith("/..") and not up:
        head, up = touch.path.removesuffix("/.."), "/../"
    if not up:
        yield normal(Path(touch.path)), touch
        if touch.action == "read" and os.path.islink(touch.path):  # the link may be ignored
            yield Path(os.path.realpath(touch.path)), touch
        return
    folder = normal(Path(head or "/"))
    links = [path for path in (folder, *folder.parents) if path.is_symlink()]
    yield from ((path, Touch("look", str(path))) for path in {folder, *links})
    if folder.is_dir():
        parent = (folder.resolve() if links else folder).parent
        yield from _steps(touch._replace(path=f"{str(parent).rstrip('/')}/{tail}"))


def _is_made(path: Path, story: list[Touch]) -> bool:
    """From nothing, or only for a while. Then all that lies beneath it is a result too."""
    return story[0].found == MISSING and (story[0].action == "write" or found_at(path) == MISSING)


def _kinds(path: Path, story: list[Touch]) -> Iterator[str]:
    """What the record must hold about a path. What follows a write sees the run's own work."""
    actions = [touch.action for touch in story]
    before = set(actions[: actions.index("write")] if "write" in actions else actions)
    now, is_result = found_at(path), not set(actions).isdisjoint(WRITES)
    if "search" in before:
        yield "modules"
    elif "list" in actions and now == "folder":
        yield "folder"
    elif now == "file" and ("read" in before or not is_result):
        yield "file"
    elif "read" in before or not is_result:
        yield "entry"
    if "look" in before and os.path.islink(path):
        yield "entry"
