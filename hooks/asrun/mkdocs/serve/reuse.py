"""Rebuilding only the pages that a change touches.

MkDocs still walks through a whole build, so navigation, search and every plugin's events come
out as they would. But its three slow steps (Markdown, the search index and the theme) are
answered from the last build for each page whose inputs are the same.
"""

import logging
import pickle
from collections.abc import Callable, Iterable, Iterator, MutableMapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure import StructureItem
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.utils import CountHandler

from asrun.base.files import digest, signature
from asrun.model import Cell
from asrun.page.render import Page

# Those that are known to do nothing else while a page is rendered. Hooks count among them.
SAFE_PLUGINS = {"asrun", "i18n", "mermaid2", "search", "tags", "meta", "group", "offline"}
_CONTEXT = {"nav", "pages", "config", "page", "build_date_utc", "i18n_config"}
_RENDERED = ("content", "toc", "_title_from_render", "present_anchor_ids")
T = TypeVar("T")


def is_safe(config: MkDocsConfig) -> bool:
    plugins = {name.rpartition("/")[2] for name in config.plugins if name not in config.hooks}
    # An appended file is part of every page, and nothing tells us when it changes.
    appends = config.mdx_configs.get("pymdownx.snippets", {}).get("auto_append")
    return plugins <= SAFE_PLUGINS and not appends


@dataclass(frozen=True)
class _Rendered:
    key: object
    attributes: bytes  # pickled, since plugins change a table of contents in place
    links: dict[str, dict[str, str]]
    own: Page
    evidence: object


class Reuse:
    """One language's pages, from one build to the next."""

    def __init__(self) -> None:
        self._rendered: dict[str, _Rendered] = {}
        self._kept: dict[tuple[str, str], tuple[object, Any]] = {}
        self._site: object = None
        self._navigation: object = None

    def begin(self, config: MkDocsConfig, files: Files) -> None:
        """New settings or a new set of files can change any page."""
        custom = Path(config.theme.custom_dir).rglob("*") if config.theme.custom_dir else ()
        site = (
            digest(config.config_file_path or ""),
            repr((config.mdx_configs.keys(), config.extra.keys(), config.site_name)),
            [(path, signature(path)) for path in custom],
            [(file.src_uri, file.dest_uri, file.inclusion) for file in files],
        )
        if site != self._site:
            self._rendered.clear()
            self._kept.clear()
        self._site = site

    def markdown(self, page: MkDocsPage, own: Page) -> None:
        """Stands in for `page.render`."""
        render = page.render

        def render_or_reuse(config: MkDocsConfig, files: Files) -> None:
            key, last = (page.markdown, own.source), self._rendered.pop(page.file.src_uri, None)
            if last and last.key == key and last.evidence == own.evidence.version(_cells(last.own)):
                vars(page).update(pickle.loads(last.attributes))
                page.links_to_anchors = {files.src_uris[uri]: v for uri, v in last.links.items()}
                vars(own).update(vars(last.own), evidence=own.evidence)
                self._rendered[page.file.src_uri] = last
                return
            warnings = CountHandler()
            warnings.setLevel(logging.WARNING)
            logging.getLogger("mkdocs").addHandler(warnings)
            try:
                render(config, files)
            finally:
                logging.getLogger("mkdocs").removeHandler(warnings)
            # A fault is reported at each build, and a snippet comes from another file.
            if not (own.errors or warnings.get_counts() or "-8<-" in (page.markdown or "")):
                attributes = pickle.dumps({name: getattr(page, name) for name in _RENDERED})
                links = {file.src_uri: v for file, v in (page.links_to_anchors or {}).items()}
                version = own.evidence.version(_cells(own))
                self._rendered[page.file.src_uri] = _Rendered(key, attributes, links, own, version)

        vars(page)["render"] = render_or_reuse

    def theme(self, env: jinja2.Environment, config: MkDocsConfig, files: Files) -> None:
        """Stands in for the search index, the templates and what follows them."""
        reuse, self._navigation = self, None
        pages = [file.page for file in files.documentation_pages() if file.page]

        class Template(jinja2.Template):
            def render(self, *args: Any, **named: Any) -> str:
                context = dict(*args, **named)
                if not isinstance(page := context.get("page"), MkDocsPage) or "nav" not in context:
                    return super().render(context)
                added = repr([item for item in context.items() if item[0] not in _CONTEXT])
                key = (self.name, reuse._around(context["nav"], pages), added, _own(page))
                return reuse._keep(
                    "theme", page, key, lambda: jinja2.Template.render(self, context)
                )

        env.template_class = Template
        if env.cache is not None:
            env.cache.clear()
        handlers = config.plugins.events["post_page"]
        for at, handler in enumerate(handlers):
            if getattr(handler, "__module__", "") == "mermaid2.plugin":  # it parses each page again
                handlers[at] = partial(self._diagrams, handler)
        for plugin in config.plugins.values():
            if index := getattr(plugin, "search_index", None):
                self._search(index)

    def _diagrams(self, handler: Callable[..., str], html: str, **event: Any) -> str:
        return self._keep("diagrams", event["page"], html, partial(handler, html, **event))

    def _search(self, index: Any) -> None:
        entries = index.entries if hasattr(index, "entries") else index._entries

        def add(page: MkDocsPage) -> None:
            start = len(entries)

            def parse() -> list[MutableMapping[str, Any]]:
                type(index).add_entry_from_context(index, page)
                return list(entries[start:])

            entries[start:] = map(dict, self._keep("search", page, _own(page), parse))

        index.add_entry_from_context = add

    def _around(self, nav: Navigation, pages: list[MkDocsPage]) -> object:
        """What a theme can show of other pages."""
        if self._navigation is None:
            listed = [(page.url, page.title, page.meta) for page in pages]
            self._navigation = repr((list(_outline(nav.items)), listed))
        return self._navigation

    def _keep(self, step: str, page: MkDocsPage, key: object, make: Callable[[], T]) -> T:
        last = self._kept.get((step, page.file.src_uri))
        if not last or last[0] != key:
            last = self._kept[step, page.file.src_uri] = (key, make())
        return cast(T, last[1])


def _cells(page: Page) -> list[Cell]:
    shown = [status for view in page.views.values() for status in view.statuses]
    return [status.cell for status in (*shown, *page.fences)]


def _own(page: MkDocsPage) -> object:
    return page.url, page.title, page.content, repr(page.meta), str(page.toc)


def _outline(items: Iterable[StructureItem]) -> Iterator[object]:
    for item in items:
        yield item.title, getattr(item, "url", None)
        yield list(_outline(getattr(item, "children", None) or ()))
