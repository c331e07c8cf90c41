"""Tying the background work to MkDocs' development server."""

import tempfile
import time
from contextlib import suppress
from pathlib import Path

import click
from mkdocs.livereload import LiveReloadServer
from mkdocs.utils import get_relative_url

from asrun.serve.live import Live

PROGRESS = "asrun-progress.txt"
# Cargo's steps reach the page without a reload, which would lose the reader's selection.
_SCRIPT = """<script>setInterval(async () => {
  const answer = await fetch("%s", { cache: "no-store" });
  const step = answer.ok ? await answer.text() : "";
  for (const note of document.querySelectorAll(".asrun-running")) {
    note.dataset.text ??= note.textContent;
    note.textContent = `${note.dataset.text} ${step}`;
  }
}, 700)</script>"""


def reloads() -> bool:
    """Without live reload there is one build, which has to wait for everything."""
    command = click.get_current_context(silent=True)
    return bool(command.params.get("livereload", True)) if command else True


def with_progress(html: str, url: str) -> str:
    if 'class="asrun-running' not in html:
        return html
    return html.replace("</body>", f"{_SCRIPT % get_relative_url(PROGRESS, url)}</body>")


class Server:
    def __init__(self, server: LiveReloadServer, pages: int) -> None:
        self._progress = Path(server.root, PROGRESS)
        # MkDocs has no call that asks for a rebuild, but it rebuilds when a watched file changes.
        self._folder = tempfile.TemporaryDirectory(prefix="asrun-")
        self._bell = Path(self._folder.name, "bell")
        server.watch(self._folder.name)
        server.build_delay = 0.03  # for saves to stop; one that comes later gets its own rebuild
        # MkDocs looks for changes twice a second, which would be half of the wait, and has no
        # option for it. Should watchdog rename this attribute, that pace is all we get back.
        for emitter in server.observer.emitters:
            emitter._timeout = max(0.05, pages / 2000)

    def follow(self, live: Live) -> None:
        live.watch(self._ring, self._show)

    def close(self) -> None:
        self._folder.cleanup()

    def _ring(self) -> None:
        with suppress(OSError):  # the server is shutting down
            self._bell.write_text(str(time.monotonic_ns()))

    def _show(self, step: str) -> None:
        with suppress(OSError):  # a rebuild is clearing the folder
            self._progress.write_text(step, "utf-8")
