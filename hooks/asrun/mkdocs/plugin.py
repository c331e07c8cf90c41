"""The events of a build."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from html import unescape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment
from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.utils import write_file

from asrun.base.errors import AsrunError
from asrun.base.files import read_text, shown
from asrun.base.signals import interruptible
from asrun.mkdocs import titles
from asrun.mkdocs.dirty import discard_built_pages
from asrun.mkdocs.macros import bypass_macros
from asrun.mkdocs.meanwhile import load_chinese_dictionary
from asrun.mkdocs.refresh import refresh, unchecked
from asrun.model import Cell, Site
from asrun.page.evidence import Evidence
from asrun.page.extension import AsrunExtension
from asrun.page.fences.converter import Converter
from asrun.page.render import ASSETS, Page
from asrun.page.translation import differences
from asrun.records import in_ci
from asrun.records.volatile import misnamed
from asrun.report.log import inert
from asrun.report.notices import orphan

if TYPE_CHECKING:
    from mkdocs.livereload import LiveReloadServer

    from asrun.mkdocs.serve.session import Session

log = get_plugin_logger("asrun")


class AsrunConfig(Config):  # type: ignore[no-untyped-call]
    dir = config_options.Type(str, default="experiments")
    fences = config_options.Type(bool, default=False)
    captions = config_options.Type(bool, default=True)
    # Whether `serve` drafts pages. By default, only if there is no unknown plugin.
    incremental = config_options.Optional(config_options.Type(bool))


class AsrunPlugin(BasePlugin[AsrunConfig]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._extension = AsrunExtension()
        # By the page's name without its language, then by file.
        self._pages: dict[str, dict[str, Page]] = defaultdict(dict)
        self._session: Session | None = None
        self._serving = ExitStack()
        self._lacking: dict[Cell, str] = {}
        self._dirty = False

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._dirty = dirty
        if command == "serve" and not in_ci():
            from asrun.mkdocs.serve.session import Session  # a plain build needs none of it

            self._session = Session(dirty=dirty)
            self._serving.enter_context(interruptible())

    @event_priority(200)  # so that other plugins get the server that will run
    def on_serve(
        self, server: "LiveReloadServer", config: MkDocsConfig, builder: Callable[[], None]
    ) -> "LiveReloadServer":
        return self._session.take_over(server, config, builder) if self._session else server

    def on_shutdown(self) -> None:
        self._serving.close()

    @event_priority(200)  # before other plugins read `site_dir`
    def _place_build(self, config: MkDocsConfig) -> None:
        if self._session:
            self._session.place(config)

    @event_priority(50)
    def _add_extension(self, config: MkDocsConfig) -> None:
        extensions: list[Any] = config.markdown_extensions
        if self._extension not in extensions:
            extensions.append(self._extension)
            for asset in sorted(ASSETS.iterdir()):
                listed = config.extra_css if asset.suffix == ".css" else config.extra_javascript
                listed.insert(0, f"assets/asrun/{asset.name}")

    on_config = CombinedEvent(_place_build, _add_extension)

    def on_pre_build(self, config: MkDocsConfig) -> None:
        bypass_macros(config)
        self._extension.converter = Converter(config.markdown_extensions, config.mdx_configs)
        if _is_later_language(config):
            return
        self._pages.clear()
        root = Path(config.config_file_path or "mkdocs.yml").absolute().parent
        folders = (root, self.config.dir, config.docs_dir, self.config.fences)
        if self._session:
            self.evidence = self._session.begin(folders, config, self.config.incremental)
            self._extension.evidence = self.evidence
            return
        self.evidence = self._extension.evidence = Evidence(Site(*folders))
        try:
            meanwhile = partial(load_chinese_dictionary, config)
            self._lacking = refresh(self.evidence, lambda text: log.info(inert(text)), meanwhile)
        except AsrunError as error:
            raise PluginError(inert(str(error))) from None

    def on_files(self, files: Files, config: MkDocsConfig) -> None:
        for asset in ASSETS.iterdir():
            uri = f"assets/asrun/{asset.name}"
            if not files.get_file_from_path(uri):  # a site may bring its own
                files.append(File.generated(config, uri, abs_src_path=str(asset)))

    @event_priority(-110)  # after i18n has translated the titles
    def on_nav(self, nav: Navigation, config: MkDocsConfig, files: Files) -> None:
        page = self._page(config, config.config_file_path)
        titles.fill_navigation(nav.items, page)
        with suppress(AsrunError):  # under `serve`, which shows a faulty manifest by itself
            for error in misnamed(self.evidence.site.sound_cells, self.evidence.status).values():
                page.fault(error)
        self._fail_on(page)
        if self._dirty:
            discard_built_pages(files, all_of_them=bool(page.views))
        if self._session:
            self._session.report(page.errors)

    @event_priority(100)  # before other plugins read the title and the description
    def on_page_markdown(
        self, markdown: str, page: MkDocsPage, config: MkDocsConfig, files: Files
    ) -> None:
        file = page.file
        own = self._extension.page = self._page(config, file.abs_src_path, file.src_uri, markdown)
        self._pages[getattr(file, "norm_src_uri", file.src_uri)][file.src_uri] = own
        titles.fill_page(page, own)

    def on_page_content(
        self, html: str, page: MkDocsPage, config: MkDocsConfig, files: Files
    ) -> str:
        if own := self._extension.page:
            page.present_anchor_ids = (page.present_anchor_ids or set()) | own.ids
            titles.fill_page(page, own)  # what other plugins have set since
            self._fail_on(own)
            # A fault in a title, an attribute or a diagram has no place of its own.
            shown = unescape(html) if own.errors else ""
            html = "".join(own.fault(e) for e in own.errors if str(e) not in shown) + html
        return html

    @event_priority(200)  # before other plugins add to pages that are finished
    def _note_pages(self, env: Environment, config: MkDocsConfig, files: Files) -> None:
        if self._session:
            self._session.converted(files)

    @event_priority(-110)  # after other plugins have set the environment up
    def _finish_env(self, env: Environment, config: MkDocsConfig, files: Files) -> None:
        titles.keep_escapes(env)
        if self._session:
            self._session.themed(env, config, files, self.evidence)

    on_env = CombinedEvent(_note_pages, _finish_env)

    @event_priority(-200)  # after other plugins have read the content
    def on_page_context(
        self, context: object, page: MkDocsPage, config: MkDocsConfig, nav: Navigation
    ) -> None:
        if self._session:
            self._session.frame(page, nav)

    def on_post_page(self, output: str, page: MkDocsPage, config: MkDocsConfig) -> None:
        file = page.file
        own = self._pages[getattr(file, "norm_src_uri", file.src_uri)][file.src_uri]
        for name, content in own.files.items():
            data = content.encode() if isinstance(content, str) else content
            write_file(data, str(Path(file.abs_dest_path).with_name(name)))

    @event_priority(200)  # before i18n goes on to the next language
    def _end_language(self, config: MkDocsConfig) -> None:
        if self._session:
            self._session.end_language()

    @event_priority(-110)  # after i18n has built the other languages
    def _end_build(self, config: MkDocsConfig) -> None:
        if _is_later_language(config):
            return
        for translations in self._pages.values():
            messages = list(differences(list(translations.values())))
            for message in messages:
                log.warning(message)
            if self._session and messages:
                self._session.report(messages, translations)
        for path in () if self._session else self.evidence.site.orphans():
            log.info(orphan(path).message)

    on_post_build = CombinedEvent(_end_language, _end_build)

    def _page(self, config: MkDocsConfig, path: str | None, name: str = "", text: str = "") -> Page:
        if path and Path(path).is_file():
            name, text = shown(Path(path)), read_text(Path(path))
        file = Path(path) if path else None
        language, captions = _language(config), self.config.captions
        return Page(
            self.evidence, language, name, text, publishes=True, path=file, captions=captions
        )

    def _fail_on(self, page: Page) -> None:
        """Under `serve` the build goes on, and the page shows each fault in its place."""
        for warning in unchecked(page, self._lacking):
            log.warning(inert(warning))
        message = inert("\n".join(map(str, page.errors)))
        if message and not self._session:
            raise PluginError(message)
        if message:
            log.error(message)


def hook_events(**options: Any) -> dict[str, Callable[..., Any]]:
    """The plugin's event handlers, for a hook file's globals."""
    plugin = AsrunPlugin()
    plugin.load_config(options)
    return {name: getattr(plugin, name) for name in vars(AsrunPlugin) if name.startswith("on_")}


def _is_later_language(config: MkDocsConfig) -> bool:
    """mkdocs-static-i18n builds the site again, events and all, for each further language."""
    return bool(getattr(config.plugins.get("i18n"), "building", False))


def _language(config: MkDocsConfig) -> str:
    i18n = getattr(config.plugins.get("i18n"), "current_language", None)
    return str(i18n or config.theme.get("language") or config.theme.get("locale") or "en")
