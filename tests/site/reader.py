"""Building the series, and a reader whose browser is watched."""

import functools
import gzip
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from project import REPO, Ran

REPOSITORY = "https://github.com/example/series"
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}
LANGUAGES = {"en": "", "zh": "zh/"}
NAMES = sorted(
    {path.relative_to(REPO / "docs").as_posix().split(".")[0] for path in REPO.glob("docs/**/*.md")}
)
PAGES = [folder + f"{n}/".removesuffix("index/") for n in NAMES for folder in LANGUAGES.values()]

_MKDOCS = """
import sys
from mkdocs.__main__ import cli

def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print("network:", arguments)
        raise OSError("the build must not use the network")

sys.addaudithook(watch)
cli()
"""
# The theme closes a diagram's shadow root, which would hide it from these tests.
_OPEN_SHADOWS = """{
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function () { return attach.call(this, { mode: "open" }); };
}"""
# An annotation's mark pulses without end.
_SETTLE = """document.getAnimations().forEach((one) =>
  one.effect.getComputedTiming().endTime === Infinity ? one.cancel() : one.finish())"""
# Runs of letters and digits that a table's cell shows on two lines.
_BROKEN = """() => [...document.querySelectorAll("article table")].flatMap((table) => {
  const [texts, range, found] = [document.createTreeWalker(table, NodeFilter.SHOW_TEXT), new Range(), []];
  const unseen = ".asrun-rows thead, summary span, details:not([open]), .asrun-missing";
  while (texts.nextNode())
    for (const word of texts.currentNode.data.matchAll(/[A-Za-z0-9]{2,}/g)) {
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      const boxes = [...range.getClientRects()].filter((box) => box.width);
      if (new Set(boxes.map((box) => box.bottom)).size > 1 && !texts.currentNode.parentElement.closest(unseen))
        found.push(word[0]);
    }
  return found;
})"""
_SMALLEST = """() => Math.min(99, ...[...document.querySelectorAll("div.mermaid")].map(({ shadowRoot }) => {
  const svg = shadowRoot.querySelector("svg");
  return parseFloat(getComputedStyle(svg).fontSize) * svg.getScreenCTM().a;
}))"""
# The rule `region` is slow, and its findings are only ever moderate. A long table's rows all come
# from one template, so the first few of each group stand for the others.
_AXE = """async (only) => {
  const options = { resultTypes: ["violations"], rules: { region: { enabled: false } } };
  if (only.length) options.runOnly = only;
  const { violations } = await axe.run({ exclude: ".asrun-rows tr:nth-child(n + 9)" }, { ...options, preload: false });
  return violations.filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map((node) => `${id}: ${node.html}`));
}"""


def build(folder, settings="", **env):
    """`settings` overrule those of mkdocs.yml."""
    inherited = {name: value for name, value in os.environ.items() if name != "REPO_URL"}
    command = [sys.executable, "-c", _MKDOCS, "build", "--strict", "--site-dir", folder]
    done = subprocess.run(
        [*command, "--config-file", "-"] if settings else command,
        input=f"INHERIT: mkdocs.yml\n{settings}",
        cwd=REPO,
        env=inherited | {"CI": "true", "NO_MKDOCS_2_WARNING": "1", **env},
        capture_output=True,
        encoding="utf-8",
    )
    return Ran(done.returncode, done.stdout + done.stderr)


@functools.cache
def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@functools.cache
def ids(path):
    return {element["id"] for element in parse(path).find_all(id=True)}


@functools.cache
def gzipped(path):
    return len(gzip.compress(path.read_bytes(), 6))


@dataclass
class Published:
    folder: Path
    url: str
    log: str

    def file(self, url):
        path = self.folder / unquote(urlsplit(url.removeprefix(self.url)).path)
        return path / "index.html" if path.is_dir() else path

    def html(self, path):
        return parse(self.file(path))


class Reader:
    def __init__(self, context, site):
        self.site, self.requests, self.faults = site, [], []
        context.add_init_script(_OPEN_SHADOWS)
        context.route(re.compile(f"^(?!{re.escape(site.url)})"), lambda route: route.abort())
        context.on("request", lambda request: self.requests.append(request.url))
        context.on("requestfailed", lambda request: self.faults.append(f"failed: {request.url}"))
        context.on("response", lambda got: got.status < 400 or self.faults.append(got.url))
        context.on("weberror", lambda error: self.faults.append(str(error.error)))
        context.on("console", lambda said: said.type != "error" or self.faults.append(said.text))
        self.page = context.new_page()
        self.page.set_default_timeout(60_000)

    def open(self, path):
        self.requests, self.faults = [], []
        self.page.goto(self.site.url + path)
        return self

    def drawn(self):
        self.page.wait_for_function("!document.querySelector('.series-diagram pre')")
        return self

    def sideways(self):
        return self.page.evaluate("document.documentElement.scrollWidth - innerWidth") > 0

    def broken_words(self):
        return self.page.evaluate(_BROKEN)

    def smallest_text_in_a_diagram(self):
        return self.page.evaluate(_SMALLEST)

    def barriers(self, *only):
        """What axe-core finds serious or critical, by all its rules or by some."""
        if not self.page.evaluate("'axe' in window"):
            self.page.add_script_tag(path=REPO / "node_modules/axe-core/axe.min.js")
        self.page.evaluate(_SETTLE)
        return self.page.evaluate(_AXE, list(only))
