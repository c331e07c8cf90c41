"""Which paragraphs of which pages rest on a cell, told from the pages' text alone."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from jinja2 import nodes

from asrun.base.errors import AsrunError
from asrun.base.files import Place, read_text
from asrun.model import AXES, LOCKED, Cell, Selector, Site
from asrun.model.fences.cell import FenceCell
from asrun.page import scan
from asrun.page.expression import parse
from asrun.page.registry import DIRECTIVES

_REACH = 8  # lines of a paragraph on either side: a directive with notes can have hundreds


@dataclass(frozen=True)
class Use:
    place: Place
    directive: str
    paragraph: str

    @property
    def name(self) -> str:
        """Of the outermost directive. Arithmetic on values has none."""
        top = parse(self.directive)
        return getattr(top.node, "name", "") if isinstance(top, nodes.Call) else ""


class Usage:
    def __init__(self, site: Site) -> None:
        self._site = site

    def of(self, cell: Cell) -> list[Use]:
        addresses = {f"{cell.experiment}/{cell.program}", cell.address}
        if isinstance(cell, FenceCell):
            addresses = {cell.address, *cell.ids}
        calls = [found for address in addresses for found in self._calls.get(address, ())]
        uses = {
            use
            for use, call in calls
            if _varies_to(call, cell) or (_reads(call, cell) and _means(use, call, cell))
        }
        return sorted(uses, key=lambda use: (use.place, use.directive))

    def parts(self, cell: Cell) -> set[tuple[str, object]]:
        """Each directive that reads the cell, with each of its literals, such as a step."""
        addresses = {f"{cell.experiment}/{cell.program}", cell.address}
        calls = [call for address in addresses for _, call in self._calls.get(address, ())]
        own = [call for call in calls if _reads(call, cell)]
        return {(getattr(c.node, "name", ""), text) for c in own for text in _constants(c)}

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
                yield Use(Place(path, directive.line), directive.text, paragraph)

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
    directive = DIRECTIVES.get(getattr(call.node, "name", ""))
    if not directive or directive.reads != ("quotes" if cell.quote else "runs"):
        return False
    chosen = {k.key: list(map(str, _constants(k))) for k in call.kwargs if k.key in AXES}
    named = not cell.quote or cell.quote in _constants(call)
    return named and Selector.of(chosen).within(cell.axes).fits(cell.axes)


def _varies_to(call: nodes.Call, cell: Cell) -> bool:
    """Whether a comparison names the cell's variant in words, or offers all variants."""
    named = {k.key: k.value for k in call.kwargs}
    given = call.args[1:] if getattr(call.node, "name", "") == "differences" else []
    given = [*given, *(named[key] for key in ("on", "first", "second") if key in named)]
    words = [str(text) for node in given for text in _constants(node)]
    fits = any(Selector.parse(text).fits(cell.axes) for text in words)
    return not cell.quote and (fits or "variants" in named)


def _means(use: Use, call: nodes.Call, cell: Cell) -> bool:
    """A set's cell is read only where a directive names the set, or tries them all."""
    if cell.version == LOCKED or cell.quote or any(k.key == "version" for k in call.kwargs):
        return True
    return use.name == "affected"


def _paragraph(lines: list[str], at: int) -> str:
    first = last = at
    while first > max(at - _REACH, 0) and lines[first - 1].strip():
        first -= 1
    while last + 1 < min(at + _REACH, len(lines)) and lines[last + 1].strip():
        last += 1
    return lines[at] if lines[at].lstrip().startswith("|") else "\n".join(lines[first : last + 1])
