"""Programs that stand on the pages, in fences."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import Place
from asrun.base.groups import group_by
from asrun.model.axes import LOCKED
from asrun.model.fences.cell import EXPERIMENT, FenceCell, FencePart
from asrun.model.fences.fence import Fence
from asrun.model.fences.listing import Listing
from asrun.model.fences.names import assign, page_name
from asrun.model.fences.pages import pages_with_fences
from asrun.model.schema import Device, Outcome, Settings

_AXES = {"device": "cpu", "version": LOCKED}
_SETTINGS = Settings(env={"MKDOCS_CONFIG_DIR": "."})  # markdown-exec's users know it


class Fences:
    """Those of one site. `relative` gives a page's name."""

    def __init__(
        self, docs: Path, records: Path, cpu: Device, relative: Callable[[Path], str]
    ) -> None:
        self._docs = docs
        self.pages = dict(pages_with_fences(docs))
        self.faults: list[AsrunError] = []
        self.cells: list[FenceCell] = []
        self.parts: dict[Place, FencePart] = {}
        sessions: dict[str, list[Listing]] = defaultdict(list)
        for page in self.pages.values():
            fences = [fence for _, fence in page if isinstance(fence, Fence)]
            self.faults += [fault for _, fault in page if isinstance(fault, AsrunError)]
            for some in group_by(fences, lambda f: (f.runs_as, f["session"] or f.place)):
                sessions[(listing := Listing(some)).digest].append(listing)
        names = assign(sessions, records / EXPERIMENT, docs)
        for digest, copies in sessions.items():
            first, last = copies[0].fences[0], copies[0].fences[-1]
            expect: Outcome = "error" if last.returncode else "ok"
            what = first.place.path, EXPERIMENT, *names[digest], f"{first.runs_as} fence"
            fields = (*what, _AXES, expect, _SETTINGS, cpu)
            self.cells.append(cell := FenceCell(*fields, tuple(copies)))
            for copy in copies:
                for number, fence in enumerate(copy.fences):
                    page_path = relative(fence.place.path)
                    self.parts[fence.place] = FencePart(*fields, cell, copy, number, page_path)
        self.named: dict[str, list[FencePart]] = defaultdict(list)  # by the address of an id
        for part in self.parts.values():
            if part.fence["id"]:
                self.named[part.address].append(part)

    def addressed(self, address: str) -> list[FencePart]:
        """The fence with this id. Translations may differ in its code, and then each counts."""
        found = self.named.get(address, [])
        parts = [same[0] for same in group_by(found, lambda part: (part.whole, part.number))]
        pages = [part.fence.place.path for part in parts]
        if len(set(pages)) < len(pages) or len({page_name(p, self._docs) for p in pages}) > 1:
            places = " and ".join(str(part.place()) for part in parts)
            raise AsrunError(f"the fences at {places} have the same id. Rename one.")
        return parts
