"""Which paragraphs of which pages rest on a cell, told from the pages' text alone."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from jinja2 import nodes

from asrun.cell import Cell
from asrun.errors import AsrunError
from asrun.files import read_text, shown
from asrun.page import scan
from asrun.page.expression import parse
from asrun.site import Site

_REACH = 8  # lines of a paragraph on either side: a directive with notes can have hundreds
_RESULTLESS = ("code", "version", "provenance", "matrix")


@dataclass(frozen=True)
class Use:
    page: str
    line: int
    directive: str
    paragraph: str

    @property
    def place(self) -> str:
        return f"{self.page}:{self.line}"


class Usage:
    def __init__(self, site: Site) -> None:
        self._site = site

    def of(self, cell: Cell) -> list[Use]:
        addresses = {f"{cell.experiment}/{cell.program}", cell.address}
        calls = [found for address in addresses for found in self._calls.get(address, ())]
        uses = {use for use, call in calls if _reads(call, cell)}
        return sorted(uses, key=lambda use: (use.page, use.line))

    def uses(self) -> Iterator[Use]:
        """Every directive of every page."""
        for path in sorted(self._site.docs.rglob("*.md")):
            try:
                text = read_text(path)
            except AsrunError:  # the build reports it
                continue
            lines = text.split("\n")
            for directive in scan.in_prose(text):
                paragraph = _paragraph(lines, directive.line - 1)
                yield Use(shown(path), directive.line, directive.text, paragraph)

    @cached_property
    def _calls(self) -> dict[object, list[tuple[Use, nodes.Call]]]:
        found = defaultdict(list)
        for use in self.uses():
            try:
                top = parse(use.directive)
            except AsrunError:
                continue
            for call in [top, *top.find_all(nodes.Call)]:
                if isinstance(call, nodes.Call):
                    for text in _constants(call):
                        found[text].append((use, call))
        return found


def _constants(node: nodes.Node) -> list[object]:
    """The literals in a call, but not those of the calls inside it."""
    if isinstance(node, nodes.Const):
        return [node.value]
    children = (child for child in node.iter_child_nodes() if not isinstance(child, nodes.Call))
    return [value for child in children for value in _constants(child)]


def _reads(call: nodes.Call, cell: Cell) -> bool:
    name = getattr(call.node, "name", "")
    if name in _RESULTLESS or (name == "quote") != bool(cell.quote):
        return False
    if cell.quote:
        return cell.case in _constants(call)
    return all(
        getattr(cell, keyword.key) in _constants(keyword)
        for keyword in call.kwargs
        if keyword.key in ("device", "build")
    )


def _paragraph(lines: list[str], at: int) -> str:
    first = last = at
    while first > max(at - _REACH, 0) and lines[first - 1].strip():
        first -= 1
    while last + 1 < min(at + _REACH, len(lines)) and lines[last + 1].strip():
        last += 1
    return lines[at] if lines[at].lstrip().startswith("|") else "\n".join(lines[first : last + 1])
