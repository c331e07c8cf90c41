"""What the plugin keeps from one rebuild to the next."""

from collections import defaultdict
from functools import partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer

from asrun.mkdocs.serve.live import PATIENCE, Live
from asrun.mkdocs.serve.reuse import Reuse, is_safe
from asrun.mkdocs.serve.server import Server, reloads, with_progress
from asrun.mkdocs.serve.theme import TemplateCache
from asrun.model import Site
from asrun.page.evidence import Evidence

Folders = tuple[Path, str, str, bool]


class Session:
    with_progress = staticmethod(with_progress)

    def __init__(self) -> None:
        self._folders: Folders | None = None
        self._live: Live | None = None
        self._server: Server | None = None
        self._reuse: dict[str, Reuse] | None = None
        self.templates = TemplateCache()
        self._patience = PATIENCE if reloads() else None

    def begin(self, folders: Folders, config: MkDocsConfig, incremental: bool | None) -> None:
        if not self._live or folders != self._folders:
            if self._live:
                self._live.close()
            self._folders, self._live = folders, Live(partial(Site, *folders))
            if self._server:
                self._server.follow(self._live)
        if not (is_safe(config) if incremental is None else incremental):
            self._reuse = None
        elif self._reuse is None:
            self._reuse = defaultdict(Reuse)

    def evidence(self) -> Evidence:
        assert self._live, "a build begins first"
        return self._live.evidence(self._patience)

    def reuse(self, language: str) -> Reuse | None:
        return None if self._reuse is None else self._reuse[language]

    def attach(self, server: LiveReloadServer, pages: int) -> None:
        self._server = Server(server, pages)
        if self._live:
            self._server.follow(self._live)

    def close(self) -> None:
        for part in (self._live, self._server):
            if part:
                part.close()
