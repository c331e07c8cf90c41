"""The MkDocs events. Each fires once for each language."""

import re
from contextlib import suppress
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from asrun import api
from asrun.api import (
    AsrunError,
    Labels,
    unknown,
)
from series import finish
from series.article import PATHS, Article, read_article
from series.contents import Contents
from series.crates import Crate
from series.devices import coverage, ran_where
from series.failures import Failure, Shown, failures
from series.render import render, words
from series.scope import scope
from series.search import known_errors, menu, split_index

_MARKER = re.compile(r"<!-- series: (\S+) ?(\S*) -->")


class SeriesPlugin:
    def __init__(self) -> None:
        self._searched: dict[str, dict[str, object]] = {}  # by language
        self._serving = False

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._serving = command == "serve"

    @event_priority(-110)  # after i18n has chosen this language's files
    def on_files(self, files: Files, config: MkDocsConfig) -> None:
        self.language: str = _i18n(config).current_language
        self.evidence = api.evidence_of(config)
        pages = files.documentation_pages()
        self.contents = Contents(read_article(file, self.evidence) for file in pages)
        self._shown: dict[str, Shown] = {}  # by page
        self._rows: list[dict[str, object]] = []  # of the operation table
        self._found: list[Failure] = []
        config.nav = self.contents.navigation(words(self.language))
        config.mdx_configs["toc"]["permalink_title"] = words(self.language)["permalink"]
        # Pages render in this order, and the error index leads to blocks of all the others.
        if index := self.contents.articles.get("errors"):
            files.remove(index.file)
            files.append(index.file)

    def on_page_content(self, html: str, page: Page, config: MkDocsConfig, files: Files) -> str:
        article = self.contents.articles.get(page.file.src_uri.partition(".")[0])
        if not article:  # a draft
            return html
        if article.name == "ops":
            self._rows = api.page_of(config).listed
        if article.meta.date:  # the manual's examples explain no failure
            self._shown[article.name] = Shown(html, api.page_of(config))
        html = finish.translate_callouts(html, words(self.language)["callouts"])
        try:
            if article.fault:
                raise article.fault
            self._crates(article)  # for its errors, also on a page that has no link
            if article.meta.date:
                libraries = finish.libraries(article, self.evidence)
                values = {"libraries": libraries, "minutes": finish.minutes(html)}
                values["ran"] = ran_where(self.evidence, api.page_of(config))
                values["tables"] = 'id="ran"' in html
                byline = self._render("byline", page, article=article, **values)
                html = html.replace("</h1>", f"</h1>{byline}", 1)
            html = _MARKER.sub(lambda found: self._generated(page, article, *found.groups()), html)
        except AsrunError as error:
            if not self._serving:
                raise PluginError(str(error)) from None
            html = f'<samp class="asrun-fault" role="alert">{escape(str(error))}</samp>{html}'
        return finish.frame_diagrams(html)

    def on_env(self, env: Environment, config: MkDocsConfig, files: Files) -> None:
        articles = {article.file.src_uri: article for article in self.contents.articles.values()}
        env.globals.update(words=words(self.language), articles=articles, contents=self.contents)

    @event_priority(-90)  # before i18n goes on to the next language
    def _write_feed(self, config: MkDocsConfig) -> None:
        dated = [article for article in self.contents.articles.values() if article.meta.date]
        home = self.contents.articles["index"].file
        feed = render("feed.xml", self.language, config=config, articles=dated, home=home)
        Path(home.abs_dest_path).with_name("feed.xml").write_text(feed, "utf-8")

    @event_priority(-90)
    def _prepare_search(self, config: MkDocsConfig) -> None:
        said = words(self.language)
        self._searched[self.language] = {
            "menu": menu(self.contents),
            "errors": known_errors(self._failures(), said["signals"]),
            "table": {"location": "ops/", "rows": self._rows, "nearest": said["nearest"]},
        }

    @event_priority(-120)  # after i18n has built every language and merged their indexes
    def _split_search(self, config: MkDocsConfig) -> None:
        i18n = _i18n(config)
        if not i18n.building:
            split_index(Path(config.site_dir), i18n.default_language, self._searched)

    def _write_crates(self, config: MkDocsConfig) -> None:
        if self.language == _i18n(config).default_language:
            for article in self.contents.articles.values():
                crates = []
                with suppress(AsrunError):  # its page has reported it
                    crates = self._crates(article)
                for crate in crates:
                    crate.write(Path(config.site_dir))

    on_post_build = CombinedEvent(_write_crates, _write_feed, _prepare_search, _split_search)

    def _failures(self) -> list[Failure]:
        self._found = self._found or failures(self.evidence, self.contents, self._shown)
        return self._found

    def _crates(self, article: Article) -> list[Crate]:
        try:
            crates = [Crate(self.evidence, address) for address in article.meta.crates]
        except AsrunError as error:
            raise AsrunError(f"in 'crates': {error}", article.file.src_uri) from None
        return [crate for crate in crates if crate.recorded]

    def _generated(self, page: Page, article: Article, name: str, argument: str) -> str:
        match name:
            case "crates":
                href = partial(get_relative_url, other=page.url)
                return self._render(name, page, crates=self._crates(article), href=href)
            case "paths" | "tags":
                return self._render(name, page)
            case "devices" | "experiments":
                devices = coverage(self.evidence)
                shown = [device for device in devices if device.shown]
                others = [device.cell for device in devices if not device.shown]
                return self._render(name, page, devices=shown, unrecorded=others)
            case "failures":
                found = self._failures()
                where = partial(scope, self.evidence, labels=Labels(self.language))
                return self._render(name, page, failures=found, outcome=argument, scope=where)
        names = ["crates", "paths", "tags", "devices", "experiments", "failures"]
        raise unknown("listing", name, names, page.file.src_uri)

    def _render(self, template: str, page: Page, **values: object) -> str:
        values |= {"contents": self.contents, "paths": PATHS, "t": Labels(self.language)}
        values["url"] = lambda article: article.file.url_relative_to(page.file)
        return render(f"{template}.html", self.language, **values)


def _i18n(config: MkDocsConfig) -> Any:
    return config.plugins["i18n"]
