"""The table as a page shows it, and as JSON."""

import html
import json
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, ClassVar

from markdown import markdown
from markupsafe import Markup

from asrun.base.errors import AsrunError
from asrun.base.groups import group_by
from asrun.page.labels import Labels
from asrun.page.operand import UNKNOWN, Term, brief
from asrun.page.parity.calls import Source, Sources
from asrun.page.parity.causes import Fixes, Note
from asrun.page.parity.example import Example, Examples
from asrun.page.parity.feed import Feed
from asrun.page.parity.line import Line
from asrun.page.parity.picker import Picker
from asrun.page.parity.row import Answer, Row
from asrun.page.parity.script import publish_rows
from asrun.page.parity.side import Side
from asrun.page.parity.variant import Variant
from asrun.page.parity.verdicts import VERDICTS, gravest
from asrun.page.view import View


class RowName(Term):
    what = "row"

    def __new__(cls, name: str, known: set[str]) -> "RowName":
        term = super().__new__(cls, name)
        term.known = known
        return term


@dataclass(frozen=True)
class Table(View):
    sides: Sequence[Side]
    rows: list[Row]
    known: bool  # whether these are surely the rows that were asked for
    sources: Sources
    notes: dict[str, str]  # Markdown, by names with spaces between them
    labels: dict[str, str]
    file: str = ""
    picker: Picker | None = None
    aliases: dict[str, str] = field(default_factory=dict)  # with spaces between them, by name
    feed: Feed = field(default_factory=lambda: Feed([], {}))
    examples: Examples | None = None
    fixes: Fixes = field(default_factory=dict)
    causes: dict[str, list[Note]] = field(default_factory=dict)  # by row
    search: Feed = field(default_factory=lambda: Feed([], {}))  # counts, by row and program
    wording: ClassVar[str] = "verdict"  # begins the keys of the verdicts' words
    template = "parity"
    block = True

    def operand(self) -> Any:
        if not self.known:
            return UNKNOWN
        if not (names := {name for side in self.sides for name in side.entries}):
            raise AsrunError("these programs print no rows, so there is nothing to check.")
        return [RowName(row.name, names) for row in self.rows]

    @property
    def groups(self) -> list[list[Row]]:
        return group_by(self.rows, lambda row: row.case)

    @property
    def verdicts(self) -> list[str]:
        found = {kind for row in self.rows for answer in row.answers for kind in answer.verdicts}
        return [verdict for verdict in VERDICTS if verdict in found or self.picker]

    def headings(self, t: Labels) -> dict[str, str]:
        """For the programs and cases that do not go by their own names."""
        spoken = {
            side.label: t("comma").join(
                [side.label, *side.spoken(dict(side.on.terms), t, self.labels)]
            )
            for side in self.sides
            if isinstance(side, Variant) and not self.picker
        }
        return spoken | self.labels

    def named(self, *inputs: str) -> str:
        """An input's label has an `@` before its name, as its keys do."""
        return ", ".join(self.labels.get(f"@{input}", input) for input in inputs)

    def aliases_of(self, row: Row) -> list[str]:
        """Those of `sum` hold for `sum.dim` too."""
        names = dict.fromkeys([row.name, row.name.partition(".")[0]])
        return [alias for name in names for alias in self.aliases.get(name, "").split()]

    def source(self, row: Row, answer: Answer) -> Source:
        if not answer.entry or not answer.lines:
            return Source("")
        return self.sources.of(row.name, answer.entry)

    def examples_of(self, row: Row) -> list[Example]:
        if not self.examples or not all(status.current for status in self.feed.statuses):
            return []
        return list(self.examples.of(row, self.fixes_of(row), partial(self.source, row)))

    def fixes_of(self, row: Row) -> list[tuple[Answer, Answer]]:
        """Each program that has a fix in this row, with that fix."""
        found = ((answer, self.fixes.get((row.name, answer.side.label))) for answer in row.answers)
        return [(answer, fix) for answer, fix in found if fix]

    def tried(self, row: Row, answer: Answer) -> int:
        """On how many inputs, named and generated."""
        label = next(side.label for side in self.sides if side.address == answer.side.address)
        found = self.search.parts.get(row.name, {}).get(label, "0")
        if not found.isdecimal():
            raise AsrunError(f"the search printed {brief(found)} for '{row.name}', not a count.")
        return len(answer.differences) + int(found)

    def notes_of(self, row: Row) -> list[str]:
        return [note for names, note in self.notes.items() if row.name in names.split()]

    def markup(self, text: str, link: Callable[[str], str]) -> Markup:
        """A note's Markdown, with its links as the page's own."""
        return Markup(
            re.sub(
                r'(?<=<a href=")[^"]*',
                lambda href: html.escape(link(html.unescape(href[0]))),
                _converted(text),
            )
        )

    def publish_details(
        self, files: dict[str, str], rows: list[Row], *lists: Callable[[Row], str]
    ) -> str:
        details = {row.name: [markup(row).strip() for markup in lists] for row in rows}
        return publish_rows(files, "details", details)

    def publish(self, files: dict[str, str]) -> str:
        """Adds the JSON to a page's files, and returns its name."""
        programs = {
            side.address: next((s.record.versions for s in side.statuses if s.record), {})
            for side in self.sides
        }
        rows = [
            {
                "name": row.name,
                "case": row.case,
                "programs": {a.side.address: self._answer(row, a) for a in row.answers},
            }
            for row in self.rows
        ]
        table = {"format": 1, "reference": self.sides[0].address, "versions": programs}
        files[self.file] = json.dumps(table | {"rows": rows}, ensure_ascii=False) + "\n"
        return self.file

    def _answer(self, row: Row, answer: Answer | None) -> dict[str, object] | None:
        if not answer or not (entry := answer.entry):
            return None
        lines = answer.lines.items()
        verdicts = {input: gravest(kinds) for input, kinds in answer.differences.items()}
        return {
            "support": entry.support,
            "verdict": answer.verdict,
            "verdicts": answer.verdicts,
            "verified": answer.verified,
            "source": self.source(row, answer).text,
            "compiler_error": answer.side.errors.get(row.name),
            "inputs": {i: {"verdict": verdicts.get(i), **_data(line)} for i, line in lines},
            "fix": self._answer(row, self.fixes.get((row.name, answer.side.label))),
        }


@lru_cache(maxsize=1024)
def _converted(note: str) -> str:
    return markdown(note)


def _data(line: Line) -> dict[str, object]:
    if not line.results:
        return {"failure": line.text}
    results = [
        # JSON has no NaN and no infinity.
        vars(result)
        | {"values": [v if -math.inf < v < math.inf else str(v) for v in result.values]}
        for result in line.results
    ]
    return {"results": results}
