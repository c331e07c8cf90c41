"""Rendering one page again, in a copy of the process that was made as its build ended.

The copy holds that build's navigation, settings and plugins, in the page's language. So the page
goes through the same events as before, and no other page needs to.
"""

import logging
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection

from jinja2 import Environment
from mkdocs.commands import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from asrun.base.files import saved_since
from asrun.mkdocs.serve import content
from asrun.mkdocs.serve.moment import Moment
from asrun.page.evidence import Evidence


@dataclass
class Drafter:
    config: MkDocsConfig
    files: Files
    env: Environment
    evidence: Evidence
    moment: Moment
    nav: Navigation | None = None
    pages: dict[str, Page] = field(default_factory=dict)  # by HTML file
    _frames: dict[str, tuple[object, content.Parts]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._built, self._began = self.moment, self.evidence.site.opened

    def serve(self, connection: Connection) -> None:
        """Answers each request with the page, or with nothing and any fault."""
        logging.disable()  # the whole build will say it all
        while True:
            name, moment = connection.recv()
            page = self.pages[name]
            try:
                answer = "" if self._is_as_built(page, moment) else self._draft(page, moment), ""
            except Exception as error:
                answer = "", f"{page.file.src_uri}: {error}"
            connection.send(answer)

    def _is_as_built(self, page: Page, moment: Moment) -> bool:
        """Whether only other pages have been saved, and it takes no snippet from one."""
        only_text = moment == replace(self._built, text=moment.text)
        saved = saved_since(page.file.abs_src_path or "", self._began)
        return only_text and not saved and "-8<-" not in (page.markdown or "")

    def _draft(self, page: Page, moment: Moment) -> str:
        if moment.evidence != self.moment.evidence:
            self.evidence.reopen()
        self.evidence.running, self.evidence.failures = moment.running, moment.failures
        self.moment = moment
        build._populate_page(page, self.config, self.files)
        page.active = True
        try:
            html = self._themed(page)
            return self.config.plugins.on_post_page(html, page=page, config=self.config)
        finally:
            page.active = False

    def _themed(self, page: Page) -> str:
        """The theme walks the whole navigation, so its part is kept while the outline is."""
        assert self.nav
        context = build.get_context(self.nav, self.files, self.config, page)
        context = self.config.plugins.on_page_context(
            context, page=page, config=self.config, nav=self.nav
        )
        outline = page.title, repr(page.meta), str(page.toc)
        known, frame = self._frames.get(page.file.dest_uri, (None, None))
        if frame and known == outline:
            return f"{frame.before}{page.content}{frame.after}"
        html = self.env.get_template(page.meta.get("template", "main.html")).render(context)
        if frame := content.split(html):
            self._frames[page.file.dest_uri] = outline, frame
        return html
