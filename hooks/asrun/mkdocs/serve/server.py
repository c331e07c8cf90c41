"""MkDocs' development server, with asrun's loop in place of its own."""

import hashlib
import json
import logging
import mimetypes
import posixpath
import re
import webbrowser
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer

from asrun.mkdocs.serve import content
from asrun.mkdocs.serve.builds import Builds
from asrun.mkdocs.serve.loop import Loop
from asrun.mkdocs.serve.stage import Scene, Stage

log = logging.getLogger("mkdocs.plugins.asrun")
NEWS = "/asrun-news"
_SCRIPT = Path(__file__).with_name("live.js").read_text("utf-8")
_BUILD_DATE = re.compile(r"Build Date UTC : .*")  # the themes of MkDocs end the home page with it


class Server(LiveReloadServer):
    def __init__(
        self, usual: LiveReloadServer, config: MkDocsConfig, builds: Builds, since: float
    ) -> None:
        host, port = config.dev_addr
        super().__init__(usual.builder, host, port, usual.root, usual.mount_path)
        usual.server_close()
        self._builds, self._since = builds, since
        self._stage = Stage(Scene(builds.shown, builds.shown.moment))
        self.error_handler = self._error_page
        self._watched: list[Path] = []
        for path in (*(e.watch.path for e in usual.observer.emitters), config.theme.custom_dir):
            if path:
                self.watch(path)

    def watch(self, path: str, func: None = None, *, recursive: bool = True) -> None:
        self._watched.append(Path(path).resolve())

    def unwatch(self, path: str) -> None:
        self._watched.remove(Path(path).resolve())

    def serve(self, *, open_in_browser: bool = False) -> None:
        with closing(self._builds):
            try:
                self.server_bind()
            except OSError as error:
                raise Abort(f"Cannot serve on {self.url}: {error.strerror}.") from None
            self.server_activate()
            with closing(Loop(self._builds, self._stage, self._watched, self._since)) as loop:
                self.serve_thread.start()
                log.info(f"Serving on {self.url}")
                if open_in_browser:
                    webbrowser.open(self.url)
                loop.run()

    def handle_error(self, request: Any, client_address: Any) -> None:
        log.debug("A request broke off.", exc_info=True)

    def serve_request(
        self, environ: WSGIEnvironment, start_response: StartResponse
    ) -> Iterable[bytes]:
        path = environ["PATH_INFO"].encode("latin-1").decode("utf-8", "ignore")
        name = posixpath.normpath(f"/{path.removeprefix(self.mount_path)}").lstrip("/")
        name = posixpath.join(name, "index.html") if path.endswith("/") else name
        scene = self._stage.scene
        if path == NEWS:
            status, kind = "200 OK", "application/json"
            body = json.dumps(self._news(dict(parse_qsl(environ["QUERY_STRING"])))).encode()
        elif path.startswith(self.mount_path) and name.endswith(".html"):
            state, text = self._page(name)
            status, kind = "200 OK" if state["found"] else "404 Not Found", "text/html"
            body = _with_script(text, state).encode("utf-8", "surrogateescape")
        elif source := _newer_source(scene, name):
            status, kind = "200 OK", mimetypes.guess_type(name)[0] or "application/octet-stream"
            body = source.read_bytes()
        else:
            self.root = str(scene.built.folder)
            return super().serve_request(environ, start_response)
        start_response(status, [("Content-Type", kind), ("Cache-Control", "no-store")])
        return [body]

    def _error_page(self, code: int) -> bytes | None:
        page = self._stage.scene.built.folder / f"{code}.html"
        return page.read_bytes() if page.is_file() else None

    def _page(self, name: str) -> tuple[dict[str, object], str]:
        """With what the script needs to know of it."""
        version, scene, text = self._stage.page(name)
        found = text is not None
        text = (
            text or self._stage.page("404.html")[2] or "<!DOCTYPE html><body>404 Not Found</body>"
        )
        parts = content.split(text)
        frame = _BUILD_DATE.sub("", parts.before + parts.after if parts else text)
        return {
            "page": name,
            "found": found,
            "version": version,
            "frame": hashlib.sha256(frame.encode("utf-8", "surrogateescape")).hexdigest(),
            "assets": f"{self._since} {scene.moment.assets} {scene.built.moment.assets}",
        }, text

    def _news(self, known: dict[str, str]) -> dict[str, object]:
        """Waiting and drafting are two requests, since a tab that waited may be gone by then."""
        if "page" not in known:
            return {
                "changed": self._stage.wait(known.get("version", ""), known.get("step", "")),
                "step": self._stage.step,
            }
        state, text = self._page(posixpath.normpath(f"/{known['page']}").lstrip("/"))
        if parts := content.split(text):
            state["content"] = parts.content
            if state["frame"] != known.get("frame"):  # it grows with the site
                state["around"] = parts.before + parts.after
        return state


def _newer_source(scene: Scene, name: str) -> Path | None:
    """A stylesheet or a picture that was saved need not wait for the whole build."""
    behind = scene.moment.assets != scene.built.moment.assets
    source = scene.built.sources.get(name) if behind else None
    return Path(source) if source and Path(source).is_file() else None


def _with_script(text: str, state: dict[str, object]) -> str:
    """Right after the content, so that it sees that before the theme's scripts change it."""
    given = json.dumps(state | {"news": NEWS}).replace("<", r"\u003c")
    script = f"<script>((state) => {{\n{_SCRIPT}}})({given})</script>"
    if content.split(text):
        return text.replace(content.END, content.END + script, 1)
    before, end, after = text.rpartition("</body>")
    return f"{before}{script}{end}{after}" if end else text + script
