"""The directives as a Python-Markdown extension. It reads records and runs nothing.

Directives become tokens before Markdown can split them at a `|` or a `*`, and are evaluated
in the finished HTML. By then it is plain what is code or math, and nothing is parsed again.
"""

import html
import os
import re
from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown

from asrun.base.errors import AsrunError
from asrun.page import excerpt, scan
from asrun.page.evidence import Evidence
from asrun.page.fences.conversion import FenceConversion
from asrun.page.fences.converter import Converter
from asrun.page.meant import without_marks
from asrun.page.render import Page
from asrun.page.standalone import inline_assets, open_converter, open_page

# Letters and digits alone, so that a highlighter keeps it in one piece. No program can print it,
# which matters since a heading passes through the postprocessors more than once.
_MARK = f"asrunqx{os.urandom(6).hex()}x"
_TOKEN = rf"{_MARK}([0-9]+)xq"
_PIECE = re.compile(
    r'(?P<diagram><(?P<d>pre|div|code)\b[^<>]*class="[^"]*\bmermaid\b[^>]*>.*?</(?P=d)>)'
    r"|(?P<literal><(?P<l>code|script|style|textarea)\b.*?</(?P=l)>|<pre\b[^<>]*>(?!<code).*?</pre>"
    r'|<(?P<m>span|div) class="(?:arithmatex|MathJax_Preview)">.*?</(?P=m)>|<!--.*?-->)'
    rf"|(?P<alone><p>(?:\s*{_MARK}\d+xq)+\s*</p>)"
    rf"|(?P<tag><[A-Za-z][^<>]*{_MARK}\d+xq[^<>]*>)"
    rf"|{_MARK}\d+xq",
    re.DOTALL,
)


class AsrunExtension(Extension):
    """Alone, it opens the site itself and raises on a fault. The plugin hands it each page."""

    def __init__(self, **options: Any) -> None:
        self.config = {
            "root": ["", "The folder of the site's configuration; by default the site's, or here"],
            "dir": ["experiments", "The folder of manifests, relative to root"],
            "language": ["", "The language of the labels; by default the theme's, or English"],
            "captions": [True, "Whether blocks show their captions, status and provenance"],
            "fences": [False, "Whether fences with the option exec are programs"],
        }
        self.converter: Converter | None = None
        self.evidence: Evidence | None = None
        self.page: Page | None = None
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        conversion = _Conversion(self, md)
        fences = FenceConversion(md, cache(lambda: self.converter or open_converter(md)))
        of_fences: list[tuple[Any, object, float]] = [
            # Before snippets (32), and then between the tidying of spaces (30) and other fences.
            (md.preprocessors, lambda lines: fences.take(conversion.open(lines), lines), 33),
            (md.preprocessors, lambda lines: fences.stash(conversion.page, lines), 26),
            # Around the table of contents (5).
            (md.treeprocessors, fences.lend_headings, 5.5),
            (md.treeprocessors, fences.take_headings_back, 4.5),
            (md.postprocessors, fences.inject, -51),
        ]
        for registry, step, rank in of_fences:
            registry.register(SimpleNamespace(run=step), f"asrun fences {rank}", rank)
        steps: list[tuple[Any, object, int]] = [
            # After fences are set aside (25) and before raw HTML is (20).
            (md.preprocessors, conversion.start, 22),
            # After the table of contents (5) and MkDocs' title (1), which postprocess headings.
            (md.treeprocessors, conversion.finish, -50),
            (md.postprocessors, conversion.inject, -50),
        ]
        for registry, step, priority in steps:
            registry.register(SimpleNamespace(run=step), "asrun", priority)


class _Conversion:
    def __init__(self, extension: AsrunExtension, md: Markdown) -> None:
        self.extension = extension
        self.md = md
        self.directives: list[str] = []
        self.finished = False
        self.origin = extension.page  # an excerpt is converted long after its own page

    def open(self, lines: list[str]) -> Page:
        text = "\n".join(lines)
        if self.origin and excerpt.is_excerpt(self.md):
            self.page = excerpt.open_excerpt(self.md, self.origin)
        else:
            self.page = self.extension.page or open_page(self.md, self.extension.getConfigs(), text)
        self.page.link = self._link
        return self.page

    def start(self, lines: list[str]) -> list[str]:
        self.finished, self.directives = False, []
        return without_marks(scan.replace("\n".join(lines), self._token)).split("\n")

    def finish(self, root: Element) -> None:
        self.finished = True

    def _link(self, href: str) -> str:
        """MkDocs resolves and validates a directive's links as it does the page's own."""
        link = Element("a", href=href)
        if "relpath" in self.md.treeprocessors:
            try:
                self.md.treeprocessors["relpath"].run(link)
            except ValueError as error:
                raise AsrunError(f"the link '{href}' is not a valid URL: {error}.") from None
        return link.attrib["href"]

    def _token(self, directive: str) -> str:
        self.directives.append(directive)
        return f"{_MARK}{len(self.directives) - 1}xq"

    def inject(self, text: str) -> str:
        text = _PIECE.sub(self._piece, text)
        if not self.finished:
            return text
        if not self.extension.page and self.page.errors:
            raise AsrunError("\n".join(map(str, self.page.errors)))
        if not self.extension.page and (self.page.views or self.page.fences):
            return text + self.page.footer() + inline_assets()
        if excerpt.is_excerpt(self.md):
            return excerpt.with_footer(text, self.page.footer())
        return text + self.page.footer()

    def _each(self, text: str, new: Callable[[str], str]) -> str:
        def one(token: re.Match[str]) -> str:
            known = int(token[1]) < len(self.directives)
            return new(self.directives[int(token[1])]) if known else token[0]

        return re.sub(_TOKEN, one, text)

    def _piece(self, piece: re.Match[str]) -> str:
        if piece["literal"]:
            return self._each(piece[0], lambda directive: html.escape(directive, quote=False))
        if piece["diagram"]:
            source = self._each(piece[0], str).replace("&quot;", '"')
            return scan.replace(without_marks(source), self._in_diagram)
        if piece["tag"] or not self.finished:
            return self._each(piece[0], self.page.escaped)
        blocks = []

        def render(directive: str) -> str:
            markup, block = self.page.html(directive)
            blocks.append(block)
            return markup

        markup = self._each(piece[0], render)
        return markup[len("<p>") : -len("</p>")] if piece["alone"] and any(blocks) else markup

    def _in_diagram(self, directive: str) -> str:
        """Mermaid's own escapes, since any punctuation may be syntax there."""
        text = self.page.plain(html.unescape(directive))
        return re.sub(r"[^\w .,+-]", lambda char: f"#{ord(char[0])};", text)


def makeExtension(**options: Any) -> AsrunExtension:
    return AsrunExtension(**options)
