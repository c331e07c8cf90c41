"""The `code` and `quote` directives: the source that ran, and the source that it called."""

import os
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from asrun.base.anchors import ANCHOR
from asrun.base.errors import AsrunError, unknown
from asrun.base.files import read_text
from asrun.kinds import kind_of
from asrun.kinds.quote import Quotes
from asrun.model import EVERY, LOCKED, Cell, Record, Selector
from asrun.model.fences.cell import FencePart
from asrun.page.evidence import Evidence, agreed, recorded
from asrun.page.lines import Lines, between, marked_lines
from asrun.page.operand import UNKNOWN
from asrun.page.view import View


@dataclass(frozen=True)
class Code(View):
    file: str
    anchor: str
    text: str
    title: str
    language: str  # where the file's name does not tell it
    marked: tuple[int, ...]  # lines of the text, from 1
    annotate: bool
    excerpt: bool  # only some of the anchor's lines
    template = "code"
    block = True
    is_source = True

    @property
    def ran(self) -> bool:
        return any(status.current for status in self.statuses)

    def operand(self) -> Any:
        return self.text if self.ran else UNKNOWN


@dataclass(frozen=True)
class Quotation(View):
    cell: Cell
    record: Record | None
    published: bool  # docs.rs shows its source
    title: str
    template = "quote"
    block = True
    is_source = True

    @property
    def text(self) -> str:
        return textwrap.dedent(self.record.output).rstrip("\n") if self.record else ""

    def operand(self) -> Any:
        return self.text if self.statuses[0].current else UNKNOWN


def code(
    evidence: Evidence,
    address: str,
    anchor: str = "",
    *,
    where: Selector = EVERY,
    file: str | None = None,
    start: str | None = None,
    end: str | None = None,
    title: str = "",
    hl_lines: Lines = "",
    annotate: bool = False,
    captions: bool | None = None,
) -> Code:
    if not where.on("version") and LOCKED not in (sets := evidence.sets_of(address)):
        where = where.choosing("version", *sets)
    statuses = evidence.of_program(address, where)
    site = evidence.site
    path = agreed(
        [(s.cell, site.relative(kind_of(site, s.cell).source(s.cell))) for s in statuses],
        "their source",
    )
    own = None
    if file:
        wanted = site.relative(os.path.normpath(site.root / path / ".." / file))
        whole = [status for status in statuses if not status.damage]
        read = {name for _, r in recorded(whole) for kind, name in r.inputs if kind == "file"}
        if read and wanted not in read:
            raise AsrunError(f"{address} did not read it: {unknown('file', wanted, read)}")
        if not (site.root / wanted).resolve().is_relative_to(site.top):
            raise AsrunError(f"{file} lies outside the repository.")
        path = wanted
    elif any(texts := [kind_of(site, s.cell).inline(s.cell) for s in statuses]):
        own = agreed([(s.cell, t) for s, t in zip(statuses, texts, strict=True)], "their source")
        assert own
        path = cell.page if isinstance(cell := statuses[0].cell, FencePart) else path
    text = _cut(own.text, anchor, address) if own else anchored(site.root / path, anchor)
    if start or end:
        lines = text.split("\n")
        text = textwrap.dedent("\n".join(lines[n] for n in between(lines, start, end, path)))
    language, marked = own.language if own else "", marked_lines(hl_lines, text)
    shown = text, title, language, marked, annotate, bool(start or end)
    return Code(statuses, path, anchor, *shown, captions=captions)


def anchored(path: Path, anchor: str) -> str:
    return _cut(read_text(path), anchor, path.name)


def _cut(text: str, anchor: str, name: str) -> str:
    """The lines between an anchor's comments, or all lines; never the comments themselves."""
    kept, names, inside = [], set(), not anchor
    for line in text.split("\n"):
        if mark := ANCHOR.match(line):
            names |= {mark[2]} if mark[1] == "ANCHOR" else set()
            inside = mark[1] == "ANCHOR" if mark[2] == anchor else inside
        elif inside:
            kept.append(line)
    if anchor and anchor not in names:
        raise AsrunError(f"in {name}: {unknown('anchor', anchor, names)}")
    if anchor and inside:
        raise AsrunError(f"in {name}: 'ANCHOR: {anchor}' has no 'ANCHOR_END: {anchor}'.")
    return textwrap.dedent("\n".join(kept)).strip("\n")


def quote(evidence: Evidence, address: str, name: str, *, title: str = "") -> Quotation:
    program = evidence.of_program(address, EVERY.choosing("version", *evidence.sets_of(address)))[
        0
    ].cell
    cells = evidence.site.select([f"{program.experiment}/{program.program}"])
    quotes = {cell.quote: cell for cell in cells if cell.quote}
    if name not in quotes:
        raise AsrunError(f"in {address}: {unknown('quote', name, quotes)}")
    status = evidence.status(quotes[name])
    published = evidence.site.part(Quotes).is_published(status.cell)
    return Quotation([status], status.cell, status.record, published, title)
