"""The plugin's part in each build under `mkdocs serve`, in whichever process that runs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click
from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from asrun.base.files import now
from asrun.mkdocs.serve import content, forks
from asrun.mkdocs.serve.builds import Builds
from asrun.mkdocs.serve.draft import Drafter
from asrun.mkdocs.serve.moment import EVERY_PAGE, Edition, Folders, Moment
from asrun.mkdocs.serve.runs import run_all
from asrun.mkdocs.serve.server import Server
from asrun.model import Site
from asrun.page.evidence import Evidence

# Those that are known to work in a copy of the process, and on one page alone. So do hooks.
KNOWN_PLUGINS = {"asrun", "i18n", "mermaid2", "search", "tags", "meta", "group", "offline"}


class Session:
    def __init__(self, *, dirty: bool) -> None:
        self._dirty = dirty
        self._began = now()
        command = click.get_current_context(silent=True)
        self._reloads = bool(command.params.get("livereload", True)) if command else True
        self._may_fork = self._reloads and not dirty
        self._built: Edition | None = None
        self._drafter: Drafter | None = None
        self._converted: dict[str, str | None] = {}
        self._names: dict[str, set[str]] = defaultdict(set)  # each Markdown file's HTML files

    def place(self, config: MkDocsConfig) -> None:
        """Each build has a folder of its own, so that the last one is served meanwhile."""
        self._built = self._built or Edition(Moment(), Path(config.site_dir))
        config.site_dir = str(self._built.folder)

    def begin(self, folders: Folders, config: MkDocsConfig, incremental: bool | None) -> Evidence:
        assert self._built
        plugins = {name.rpartition("/")[2] for name in config.plugins if name not in config.hooks}
        wanted = plugins <= KNOWN_PLUGINS if incremental is None else incremental
        self._built.folders = folders
        hooks: Any = config.hooks  # MkDocs declares a list, and makes a dictionary
        self._built.hooks = tuple(hook.__file__ for hook in hooks.values())
        self._built.incremental = wanted and self._may_fork and forks.can_fork()
        # Without live reload there is one build, which has to wait for everything.
        moment = self._built.moment if self._reloads else Moment(failures=run_all(Site(*folders)))
        evidence = Evidence(Site(*folders))
        evidence.running, evidence.failures = moment.running, moment.failures
        return evidence

    def report(self, faults: Sequence[object], pages: Iterable[str] | None = None) -> None:
        """Those that have no place in a page's text: for these Markdown files, or for all."""
        assert self._built
        names = [EVERY_PAGE] if pages is None else [n for uri in pages for n in self._names[uri]]
        for name in names:
            self._built.faults.setdefault(name, []).extend(map(str, faults))

    def converted(self, files: Files) -> None:
        pages = (file.page for file in files.documentation_pages() if file.page)
        self._converted = {page.file.dest_uri: page.content for page in pages}

    def themed(self, env: Environment, config: MkDocsConfig, files: Files, own: Evidence) -> None:
        assert self._built
        self._drafter = Drafter(config, files, env, own, self._built.moment)
        copied = (file for file in files if not file.is_documentation_page())
        self._built.sources |= {f.dest_uri: f.abs_src_path for f in copied if f.abs_src_path}
        # What a plugin adds once it has seen all pages, such as a list of tags, no draft has.
        for page in (file.page for file in files.documentation_pages() if file.page):
            self._names[page.file.src_uri].add(page.file.dest_uri)
            if page.content == self._converted.get(page.file.dest_uri):
                self._drafter.pages[page.file.dest_uri] = page

    def frame(self, page: Page, nav: Navigation) -> None:
        if self._drafter and self._reloads:
            self._drafter.nav = nav
            page.content = content.marked(page.content or "")

    def end_language(self) -> None:
        assert self._built and self._drafter
        if self._built.incremental and forks.can_fork():
            self._built.pages |= dict.fromkeys(self._drafter.pages, len(self._built.drafters))
            self._built.drafters.append(forks.connected(self._drafter.serve))

    def take_over(
        self, server: LiveReloadServer, config: MkDocsConfig, builder: Callable[[], None]
    ) -> Server:
        def build(built: Edition, *, in_copy: bool) -> None:
            self._built, self._may_fork = built, in_copy
            builder()

        assert self._built
        builds = Builds(self._built, build, dirty=self._dirty)
        self._built = None  # its drafters end when nothing holds them
        return Server(server, config, builds, self._began)
