"""The real site, built once and served under a sub-path."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from reader import REPOSITORY, Published, Reader, build


class Handler(SimpleHTTPRequestHandler):
    def send_error(self, code, message=None, explain=None):
        """As GitHub Pages does."""
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        with open(f"{self.directory}/series/404.html", "rb") as page:
            self.wfile.write(page.read())

    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("published")
    handler = functools.partial(Handler, directory=root)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        url = f"http://127.0.0.1:{server.server_port}/series/"
        ran = build(root / "series", SITE_URL=url, REPO_URL=REPOSITORY).expect(0)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Published(root / "series", url, ran.output)
        server.shutdown()


@pytest.fixture
def read(browser, site):
    """`read("zh/p05/", ...)` opens a page, with Playwright's options for a context."""
    contexts = []

    def open_page(path, **options):
        contexts.append(browser.new_context(**options))
        return Reader(contexts[-1], site).open(path)

    yield open_page
    for context in contexts:
        context.close()
