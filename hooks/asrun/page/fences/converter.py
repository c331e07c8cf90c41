"""Converting a fence's Markdown apart from the page's, so that neither can disturb the other."""

import html
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from markdown import Markdown

_ALWAYS = ("toc", "tables", "md_in_html")
# These would obey what a program printed.
_NEVER = ("asrun", "snippets", "markdown_include")


class Heading(NamedTuple):
    level: int
    id: str
    text: str


@dataclass
class Converter:
    """With the site's extensions, by name, and their settings."""

    extensions: Iterable[object]
    settings: Mapping[str, Any]
    _prefix: str = ""

    @cached_property
    def md(self) -> Markdown:
        named = [name for name in self.extensions if isinstance(name, str)]
        names = [name for name in named if not any(word in name for word in _NEVER)]
        added = [name for name in _ALWAYS if not any(own.endswith(name) for own in names)]
        md = Markdown(extensions=[*added, *names], extension_configs=self.settings)
        # After the table of contents (5) has given the headings their ids.
        md.treeprocessors.register(SimpleNamespace(run=self._set_apart), "asrun", 4)  # type: ignore[arg-type]
        return md

    def has(self, extension: str) -> bool:
        own = [*self.md.preprocessors, *self.md.parser.blockprocessors]
        return any(type(step).__module__ == extension for step in own)

    def convert(self, text: str, prefix: str) -> tuple[str, list[Heading]]:
        """`prefix` begins each id, which keeps it apart from the page's."""
        self._prefix = prefix
        converted = self.md.reset().convert(text)
        return converted, list(self._headings(vars(self.md)["toc_tokens"]))

    def _set_apart(self, root: Element) -> None:
        for element in root.iter():
            for key in element.attrib.keys() & {"id", "name", "for"}:
                element.attrib[key] = self._prefix + element.attrib[key]
            if (href := element.get("href", "")).startswith("#"):
                element.set("href", f"#{self._prefix}{href[1:]}")

    def _headings(self, entries: list[dict[str, Any]]) -> Iterator[Heading]:
        for entry in entries:
            yield Heading(entry["level"], self._prefix + entry["id"], html.unescape(entry["name"]))
            yield from self._headings(entry["children"])
