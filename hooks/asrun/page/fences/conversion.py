"""The steps of a page's conversion that put each fence's HTML in its place.

No custom fence of SuperFences is used: that would swallow every fault, and it knows no lines.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.util import HTML_PLACEHOLDER_RE

from asrun.base.errors import AsrunError
from asrun.model.fences.blocks import Fenced, fenced
from asrun.model.fences.fence import OF_THE_SOURCE, OPTIONS
from asrun.model.fences.pages import Written
from asrun.page.fences.converter import Converter, Heading
from asrun.page.fences.shown import shown
from asrun.page.render import Page

_MARK = f"asrunfx{os.urandom(6).hex()}x"
_TOKEN = re.compile(rf"{_MARK}(\d+)x")
_STAND_IN = re.compile(rf"<div>{_MARK}(\d+)x</div>")
_FOREIGN = (
    "a fence that starts with `{}` is not in the page's own file as it stands here. "
    "asrun cannot run one that a snippet, a macro or a docstring brings or changes."
)


class FenceConversion:
    def __init__(self, md: Markdown, converter: Callable[[], Converter]) -> None:
        self._md, self._converter = md, converter
        self._shown: list[tuple[str, list[Heading]]] = []
        self._stashed: dict[str, list[Heading]] = {}  # by the number of Markdown's placeholder
        self._lent: list[tuple[Element, Element]] = []

    def take(self, page: Page, lines: list[str]) -> list[str]:
        """Each fence becomes a token, while its text is still as it was written."""
        self._shown, self._stashed = [], {}
        if not (fences := page.evidence.site.fences) or not any("exec" in line for line in lines):
            return lines
        own = list(fences.pages.get(page.path, ())) if page.path else []
        lines, kept, at = [line.removesuffix("\r") for line in lines], [], 0
        for block in fenced(lines):
            kept += lines[at : block.start]
            if not block.runs:
                kept, at = [*kept, _plain_opening(block)], block.start + 1
                continue
            kept.append(f"{block.indent}{_MARK}{len(self._shown)}x")
            self._shown.append(self._show(page, block, own))
            at = (block.end or block.start) + 1
        return kept + lines[at:]

    def stash(self, page: Page, lines: list[str]) -> list[str]:
        """After snippets, and after Markdown has removed what looks like a placeholder."""
        if page.evidence.site.fences and any("exec" in line for line in lines):
            for block in fenced(lines):
                if block.runs:
                    page.fault(_foreign(page, block))

        def stashed(token: re.Match[str]) -> str:
            self._stashed[str(self._md.htmlStash.html_counter)] = self._shown[int(token[1])][1]
            return self._md.htmlStash.store(f"<div>{token[0]}</div>")

        return [_TOKEN.sub(stashed, line) for line in lines] if self._shown else lines

    def lend_headings(self, root: Element) -> None:
        """The table of contents finds printed headings where their fence stands."""
        for parent in list(root.iter()) if any(self._stashed.values()) else ():
            texts = [parent.text, *(child.tail for child in parent)]
            for at, text in reversed(list(enumerate(texts))):
                numbers = HTML_PLACEHOLDER_RE.findall(text or "")
                for heading in [h for n in numbers for h in self._stashed.get(n, ())][::-1]:
                    parent.insert(at, element := Element(f"h{heading.level}", id=heading.id))
                    element.text = heading.text
                    self._lent.append((parent, element))

    def take_headings_back(self, root: Element) -> None:
        while self._lent:
            parent, element = self._lent.pop()
            with suppress(ValueError):  # another extension has moved it
                parent.remove(element)

    def inject(self, text: str) -> str:
        """Last of all, so that nothing looks for directives in what was printed."""
        return _STAND_IN.sub(lambda n: self._shown[int(n[1])][0], text) if self._shown else text

    def _show(self, page: Page, block: Fenced, own: list[Written]) -> tuple[str, list[Heading]]:
        fences = page.evidence.site.fences
        same = (w for w in own if w.block[4:] == block[4:])  # its language, options and text
        if not fences or not (written := next(same, None)):
            return page.fault(_foreign(page, block)), []
        own.remove(written)
        if isinstance(written.fence, AsrunError):
            return page.fault(written.fence), []
        try:
            return shown(page, fences.parts[written.fence.place], self._converter())
        except AsrunError as error:
            return page.fault(error), []


def _foreign(page: Page, block: Fenced) -> AsrunError:
    return AsrunError(_FOREIGN.format(block.text.strip().partition("\n")[0][:60]), page.name)


def _plain_opening(block: Fenced) -> str:
    """Of a fence that is switched off. Markdown knows none of the options for running it."""
    kept = [name for name in block.options if name in OF_THE_SOURCE or name not in OPTIONS]
    options = [f'{name}="{block.options[name]}"' for name in kept]
    return " ".join([f"{block.indent}{block.mark}{block.language}", *options])
