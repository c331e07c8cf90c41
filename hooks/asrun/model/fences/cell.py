"""The cell of a session, and the part of it that one fence shows."""

from dataclasses import dataclass, replace

from asrun.base.files import Place
from asrun.model.cell import Cell
from asrun.model.fences.fence import Fence
from asrun.model.fences.lines import on_the_page
from asrun.model.fences.listing import Listing, figures_name, outputs
from asrun.model.record import Input, Record

EXPERIMENT = "fences"
CODE = Input("fence", "code")


@dataclass(frozen=True, eq=False)
class FenceCell(Cell):
    """A session, or a fence that is in none. Wherever its code is the same, so is the cell."""

    copies: tuple[Listing, ...]

    @property
    def listing(self) -> Listing:
        return self.copies[0]

    @property
    def args(self) -> tuple[str, ...]:
        return ()

    @property
    def places(self) -> list[Place]:
        return [copy.fences[0].place for copy in self.copies]

    @property
    def ids(self) -> set[str]:
        """The addresses of its fences."""
        return {f"{EXPERIMENT}/{f['id']}" for copy in self.copies for f in copy.fences if f["id"]}

    @property
    def title(self) -> str:
        return f"{self.name} at {self.place()}"

    def place(self, *keys: str) -> Place:
        return self.places[0]

    def naming(self, path: str) -> Place:
        """The first of its fences that names this file, if one does."""
        name = path.rpartition("/")[2]
        return next((f.place for f in self.listing.fences if name in f.code), self.place())

    def reached(self, printed: str) -> Place:
        """The fence that was running when it had printed this much."""
        fences = self.listing.fences
        return fences[: len(outputs(printed, len(fences)))][-1].place


@dataclass(frozen=True, eq=False)
class FencePart(Cell):
    """One fence, which a directive reads as if it were a cell."""

    whole: FenceCell
    listing: Listing
    number: int  # from 0
    page: str

    @property
    def fence(self) -> Fence:
        return self.listing.fences[self.number]

    @property
    def address(self) -> str:
        return f"{EXPERIMENT}/{self.fence['id']}" if self.fence["id"] else self.whole.address

    @property
    def name(self) -> str:
        """Translations share an address, so only the place tells them apart."""
        return f"{self.address} at {self.place()}"

    @property
    def args(self) -> tuple[str, ...]:
        return ()

    def place(self, *keys: str) -> Place:
        return self.fence.place

    def cut(self, record: Record) -> Record:
        """Its share of the session's record. A stale one of other fences has none for it."""
        count = len(self.listing.fences)
        found = outputs(record.output, 2 if record.inputs.get(CODE) != self.digest else count)
        output = found[self.number] if len(found) == count else ""
        if record.inputs.get(CODE) == self.digest:  # or its lines are not these
            output = on_the_page(output, self.listing, self.page)
        if self.number == count - 1:
            return replace(record, output=output)
        code = self.fence.returncode
        return replace(record, output=output, outcome="error" if code else "ok", exit=code)

    def figures(self, record: Record) -> list[str]:
        """The files of those that were captured from it, in their order."""
        names = [name for name in record.files if name.startswith(figures_name(self.number))]
        return sorted((n for n in names if n.endswith(".svg")), key=lambda n: (len(n), n))

    @property
    def digest(self) -> str:
        return self.listing.digest
