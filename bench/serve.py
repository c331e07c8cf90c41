"""From saving a file to seeing it in a browser: on 10 pages, on 1,000, and on the series."""

import itertools
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from asrun.api import target_folder
from bench import sites
from bench.measure import REPO, ROUNDS, Row, medians, timed, write

BLOCKS = 5  # on the page that is saved; a block is a source and its output
PAUSE = 1.5  # seconds between saves, so that a whole build has begun
_edits = itertools.count(1)
_CANDLE = "crates/pita-t/src/bin/bench.rs"
_RUST = """use candle_core::{Device, Result, Tensor};

fn main() -> Result<()> {
    println!("{}", Tensor::arange(0f32, 6., &Device::Cpu)?.sum_all()?);
    println!("rust: {}", %d);
    Ok(())
}
"""
_PLAIN = """site_name: Bench
theme: {name: material, font: false}
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
"""
_NOT_COPIED = shutil.ignore_patterns(".*cache", ".git", ".venv*", "node_modules", "target", "site")
Save = Callable[[int], str]  # saves a file, and returns the text that this will bring


@contextmanager
def _serving(folder: Path, tab: Page, page: str = "") -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["mkdocs", "serve", "--livereload", "-a", f"127.0.0.1:{port}"]
    with (log := folder.with_suffix(".log")).open("w") as file:
        server = subprocess.Popen(command, cwd=folder, stdout=file, stderr=file)
    try:
        while "Serving on" not in log.read_text():
            assert server.poll() is None, log.read_text()
            time.sleep(0.5)
        time.sleep(0.5)  # MkDocs says so just before it does
        tab.goto(f"http://127.0.0.1:{port}/{page}")
        yield
    finally:
        server.terminate()  # a job in the background ignores SIGINT
        server.wait()


def _seen(tab: Page, **saves: Save) -> dict[str, float]:
    """The median for each kind of save, after one of each that warms things up."""
    turns = itertools.count()

    def seconds(save: Save) -> float:
        # MkDocs looks for changes twice a second, and the saves fall on every part of that.
        time.sleep(PAUSE + next(turns) % ROUNDS / ROUNDS / 2)
        started = time.perf_counter()
        text = save(next(_edits))
        shown = "text => document.querySelector('article')?.textContent.includes(text)"
        tab.wait_for_function(shown, arg=text, timeout=900_000)
        return time.perf_counter() - started

    work = {name: partial(seconds, save) for name, save in saves.items()}
    medians(work, 1)
    return medians(work)


def _site(folder: Path, pages: int) -> Path:
    """In two languages. The other pages are short, and each has a program of its own."""
    config = sites.mkdocs_yml("asrun").replace("i18n:", "i18n:\n      reconfigure_search: false")
    write(folder, {"mkdocs.yml": config, **sites.experiment(0)})
    for language in sites.LANGUAGES:
        home = sites.page(0, language, *[sites.directives(0)] * BLOCKS)
        write(folder, {f"docs/index.{language}.md": home})
    for number, language in itertools.product(range(1, pages // 2), sites.LANGUAGES):
        page = sites.page(number, language, f'{{{{ output("e{number}/echo") }}}}')
        manifest = f'[echo]\ncommand = ["echo", "{number}"]\n'
        write(
            folder, {f"docs/p{number}.{language}.md": page, f"experiments/e{number}.toml": manifest}
        )
    timed("asrun record", folder)
    return folder


def _page(path: Path, edit: int) -> str:
    with path.open("a") as file:
        file.write(f"\nSaved {edit}.\n")
    return f"Saved {edit}."


def _script(folder: Path, edit: int) -> str:
    write(folder, {"experiments/e0.py": sites.script(0, edit)})
    return f"]\nedit: {edit}"  # the output, not the source


def _rust(folder: Path, edit: int) -> str:
    write(folder, {_CANDLE: _RUST % edit})
    return f"rust: {edit}"


def _plain(folder: Path, tab: Page) -> float:
    page = sites.page(0, "en", *[sites.pasted(0)] * BLOCKS)
    write(folder, {"mkdocs.yml": _PLAIN, "docs/index.md": page})
    with _serving(folder, tab):
        return _seen(tab, page=partial(_page, folder / "docs/index.md"))["page"]


def _made_up(folder: Path, tab: Page, pages: int) -> dict[str, float]:
    with _serving(_site(folder, pages), tab):
        page = partial(_page, folder / "docs/index.en.md")
        return _seen(tab, page=page, script=partial(_script, folder))


def _series(folder: Path, tab: Page) -> float:
    shutil.copytree(REPO, folder, ignore=_NOT_COPIED)
    with _serving(folder, tab, "p05/"):
        return _seen(tab, page=partial(_page, folder / "docs/p05.en.md"))["page"]


def _candle(folder: Path, tab: Page) -> tuple[float, float]:
    """On the site of 10 pages, and with `cargo run` alone."""
    shutil.copytree(REPO / "crates", folder / "crates", ignore=_NOT_COPIED)
    shutil.copy(REPO / "rust-toolchain.toml", folder)
    manifest = '[candle]\ncrate = "../crates/pita-t"\nbin = "bench"\n'
    write(folder, {_CANDLE: _RUST % 0, "experiments/rust.toml": manifest})
    for page in _site(folder, 10).glob("docs/index.*.md"):
        page.write_text(page.read_text("utf-8") + '\n{{ output("rust/candle") }}\n', "utf-8")
    with _serving(folder, tab):
        served = _seen(tab, rust=partial(_rust, folder))["rust"]

    def bare() -> float:
        _rust(folder, next(_edits))
        command = f"cargo run --target-dir '{target_folder()}' --bin bench"
        return timed(command, folder / "crates/pita-t")

    bare()
    return served, medians({"bare": bare})["bare"]


def measure(folder: Path) -> list[Row]:
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        plain = _plain(folder / "plain", tab)
        small, large = _made_up(folder / "small", tab, 10), _made_up(folder / "large", tab, 1000)
        series = _series(folder / "series", tab)
        rust, cargo = _candle(folder / "candle", tab)
    peer, page, more = "plain MkDocs on one page", small["page"], "a page + 0.3 s"
    allowance = page + 1.1 * cargo
    return [
        Row("Serve, a page saved, the series", series, peer, plain, 0.5),
        Row("Serve, a page saved, 1,000 pages", large["page"], peer, plain, 0.5),
        Row("Serve, a page saved, 1,000 pages", large["page"], "10 pages", page, 1.3),
        Row("Serve, a script saved, 10 pages", small["script"], more, page + 0.3, 1),
        Row("Serve, a script saved, 1,000 pages", large["script"], more, large["page"] + 0.3, 1),
        Row("Serve, a candle source saved", rust, "a page + 1.1 cargo run", allowance, 1),
    ]
