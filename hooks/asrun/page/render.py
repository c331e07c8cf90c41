"""One page's directives, as HTML or as plain text."""

import re
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from asrun.base.errors import AsrunError
from asrun.kinds import kind_of
from asrun.model import Cell
from asrun.page import highlight, markup, reproduce, scan
from asrun.page.coverage import coverage
from asrun.page.evidence import Evidence
from asrun.page.labels import Labels
from asrun.page.picture import Picture
from asrun.page.registry import evaluate
from asrun.page.retest import require_retested
from asrun.page.text import escaped
from asrun.page.view import View
from asrun.records import Status

ASSETS = Path(__file__).parent / "assets"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        highlight=highlight, markup=markup, reproduce=reproduce, kind_of=kind_of, coverage=coverage
    )
    return templates


@dataclass
class Page:
    """Faults are collected: a build reports them all, and `serve` shows each in its place."""

    evidence: Evidence
    language: str = "en"
    name: str = ""
    source: str = ""  # the file itself, front matter and all, for line numbers
    errors: list[AsrunError] = field(default_factory=list)
    views: dict[str, View] = field(default_factory=dict)
    ids: set[str] = field(default_factory=set)
    anchors: dict[tuple[str, Cell], str] = field(default_factory=dict)
    blocks: dict[str, str] = field(default_factory=dict)  # each shown output's id, by record file
    rows: dict[str, str] = field(default_factory=dict)  # each parity row's id, by name
    listed: list[dict[str, object]] = field(default_factory=list)  # long tables' rows, for a search
    files: dict[str, str | bytes] = field(default_factory=dict)  # to publish beside it, by name
    publishes: bool = False  # whether `files` reach the site, as they do with the plugin
    link: Callable[[str], str] = str  # from a link as the author writes it to its URL
    scope: str = ""  # begins each id, where several pages are shown as one
    home: str = ""  # the URL of the page itself, where it is shown inside another
    captions: bool = True
    path: Path | None = None  # of its file
    fences: list[Status] = field(default_factory=list)
    _footer: list[tuple[str, str, View]] = field(default_factory=list)
    _noticed: set[str] = field(default_factory=set)

    @property
    def cells(self) -> list[Cell]:
        """Those whose runs the page's directives rest on."""
        runs = (view for view in self.views.values() if not view.is_source)
        return list(dict.fromkeys(s.cell for v in runs for s in v.statuses if not s.cell.quote))

    def html(self, directive: str) -> tuple[str, bool]:
        """A directive's HTML, and whether that is a block."""
        try:
            view = self._view(directive)
            html = self._render(view.template, view=view)
        except AsrunError as error:
            return self._fault(error, directive), False
        return html + self._notices(view.statuses, block=view.block), view.block

    def fence(self, status: Status, html: str) -> str:
        """Its HTML as it is, unless its record is not current."""
        self.fences.append(status)
        marked = html if status.current else self._render("fence", status=status, html=html)
        return marked + self._notices([status], block=True)

    def picture(self, picture: Picture) -> str:
        return self._render("picture", picture=picture)

    def fault(self, error: AsrunError) -> str:
        if all(str(error) != str(known) for known in self.errors):
            self.errors.append(error)
        return self._render("fault", message=str(error))

    def plain(self, directive: str) -> str:
        try:
            return self._view(directive).plain()
        except AsrunError as error:
            self._fault(error, directive)
            return "(!)"

    def escaped(self, directive: str) -> str:
        return escaped(self.plain(directive))

    def beside(self, name: str) -> str:
        """The URL of a file that is published with the page."""
        return self.home[: self.home.rfind("/") + 1] + name

    def footer(self) -> str:
        """The claims' evidence. It stands apart, since a heading's text is copied elsewhere."""
        html = [self._render(template, view=view, id=id) for id, template, view in self._footer]
        self._footer.clear()
        return "".join(html)

    def place(self, directive: str) -> str:
        line = scan.line_of(directive, self.source)
        return f"{self.name}:{line}" if line else self.name

    def id_of(self, *words: str) -> str:
        """The id of the first thing with these words."""
        return re.sub(r"[^\w]+", "-", " ".join([self.scope, *words])).strip("-")

    def new_id(self, *words: str) -> str:
        """An id that is the same in every language, and stays when other blocks are added."""
        id = stem = self.id_of(*words)
        count = 1
        while id in self.ids:
            count += 1
            id = f"{stem}-{count}"
        self.ids.add(id)
        return id

    def anchor(self, view: View, *words: str) -> str:
        """A block's id; claims that read the same cells lead to it."""
        id = self.new_id(view.template, *words)
        for status in view.statuses:
            self.anchors.setdefault((view.template, status.cell), id)
        return id

    def is_bare(self, view: View) -> bool:
        """Whether a block goes without its caption, its status and its provenance."""
        return not (self.captions if view.captions is None else view.captions)

    def defer(self, view: View, template: str = "evidence") -> str:
        self._footer.append((self.new_id("claim", str(len(self._footer) + 1)), template, view))
        return self._footer[-1][0]

    def _view(self, directive: str) -> View:
        if directive not in self.views:
            view = evaluate(self.evidence, directive)
            require_retested(self.evidence.site, directive, view)
            self.views[directive] = view
        return self.views[directive]

    def _fault(self, error: AsrunError, directive: str) -> str:
        shown = textwrap.shorten(directive, 400, placeholder=" ...")
        return self.fault(AsrunError(f"{shown}\n  {error}", self.place(directive)))

    def _notices(self, statuses: Iterable[Status], *, block: bool) -> str:
        """What `serve` is doing with these cells, said once on a page."""
        cells = [status.cell for status in statuses if status.cell.file not in self._noticed]
        running = [cell for cell in cells if cell.file in self.evidence.running]
        failed = [cell for cell in cells if cell.file in self.evidence.failures]
        if block:
            self._noticed.update(cell.file for cell in cells)
        elif not failed:
            return ""
        self._noticed.update(cell.file for cell in failed)
        messages = dict.fromkeys(self.evidence.failures[cell.file] for cell in failed)
        html = [self._render("fault", message=message) for message in messages]
        return "".join([*html, self._render("running", cells=running) if running else ""])

    def _render(self, template: str, **values: object) -> str:
        html = _templates().get_template(f"{template}.html")
        return html.render(values, t=Labels(self.language), page=self).strip()
