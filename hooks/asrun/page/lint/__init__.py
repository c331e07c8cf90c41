"""The facts that an author typed, and that no directive supplies or checks."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from asrun.base.errors import AsrunError
from asrun.base.files import Place
from asrun.model import Site
from asrun.model.fences.pages import pages_in
from asrun.model.record import read_record
from asrun.page.lint.facts import Typed, facts_in
from asrun.page.lint.passages import Passage, of_causes, of_page


class Complaint(NamedTuple):
    place: Place
    message: str


def files_of(site: Site) -> list[Path]:
    return [*map(Path, pages_in(site.docs)), *sorted((site.dir / "notes").rglob("*.toml"))]


def recorded_errors(site: Site) -> str:
    """What failing runs have said, without the lines of source that they show."""
    lines = []
    for path in site.records.rglob("*.txt"):
        with suppress(AsrunError):  # other commands report a damaged record
            if (record := read_record(path)) and record.outcome != "ok":
                lines += [line for line in record.output.split("\n") if line[:1].isalpha()]
    return "\n".join(lines)


def complaints(path: Path, errors: str) -> list[Complaint]:
    passages = of_causes(path) if path.suffix == ".toml" else of_page(path)
    found = [each for passage in passages for each in _complaints(path, passage, errors)]
    return sorted(dict.fromkeys(found), key=lambda complaint: complaint.place.line)


def _complaints(path: Path, passage: Passage, errors: str) -> Iterator[Complaint]:
    unchecked: list[tuple[int, Typed]] = [
        (sentence.line + sentence.text.count("\n", 0, fact.start), fact)
        for sentence in passage.sentences
        for fact in sorted(facts_in(sentence.text, errors), key=lambda fact: fact.start)
        if not fact.is_in(sentence.checked)
    ]
    for line, fact in unchecked:
        if not fact.is_in([text for _, text in passage.meant]):
            yield Complaint(Place(path, line), f"the {fact.kind} {fact.shown} is typed.")
    for line, text in passage.meant:
        if not any(fact.is_in([text]) for _, fact in unchecked):
            message = f"'meant: {text}' names nothing here that is typed and unchecked. Remove it."
            yield Complaint(Place(path, line), message)
