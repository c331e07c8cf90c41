"""From saving a file to seeing it in a browser, with 100 pages in each language."""

import itertools
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from asrun.api import target_folder
from bench import sites
from bench.measure import REPO, Row, medians, timed, write

PAGES, BLOCKS = 100, 5  # each page has its own script; a block is its source and its output
_edits = itertools.count(1)
_CANDLE = "crates/pita-t/src/bin/bench.rs"
_RUST = """use candle_core::{Device, Result, Tensor};

fn main() -> Result<()> {
    println!("{}", Tensor::arange(0f32, 6., &Device::Cpu)?.sum_all()?);
    println!("rust: {}", %d);
    Ok(())
}
"""


@contextmanager
def _serving(folder: Path, tab: Page) -> Iterator[None]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["mkdocs", "serve", "--livereload", "-a", f"127.0.0.1:{port}"]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        while "Serving on" not in (folder / "log").read_text():
            assert server.poll() is None, (folder / "log").read_text()
            time.sleep(0.5)
        time.sleep(1)
        tab.goto(f"http://127.0.0.1:{port}/p0/")
        yield
    finally:
        server.terminate()  # a job in the background ignores SIGINT
        server.wait()


def _seen(tab: Page, save: Callable[[int], str]) -> Callable[[], float]:
    def run() -> float:
        time.sleep(2)  # the last reload has settled
        started = time.perf_counter()
        text = save(next(_edits))
        shown = "text => document.querySelector('article')?.textContent.includes(text)"
        tab.wait_for_function(shown, arg=text, timeout=300_000)
        return time.perf_counter() - started

    return run


def _site(folder: Path, plugin: str, block: Callable[[int], str]) -> None:
    write(folder, sites.home(plugin))
    for number, language in itertools.product(range(PAGES), sites.LANGUAGES):
        blocks = [block(number)] * BLOCKS
        write(folder, {f"docs/p{number}.{language}.md": sites.page(number, language, *blocks)})


def _append(folder: Path, text: str, name: str = "docs/p0.en.md") -> str:
    with (folder / name).open("a") as file:
        file.write(f"\n{text}\n")
    return text


def measure(folder: Path) -> list[Row]:
    plain, ours = folder / "plain", folder / "asrun"
    _site(plain, "", sites.pasted)
    _site(ours, "asrun", sites.directives)
    shutil.copytree(REPO / "crates", ours / "crates", ignore=shutil.ignore_patterns("target"))
    shutil.copy(REPO / "rust-toolchain.toml", ours)
    manifest = '[candle]\ncrate = "../crates/pita-t"\nbin = "bench"\n'
    write(ours, {_CANDLE: _RUST % 0, "experiments/rust.toml": manifest})
    for number in range(PAGES):
        write(ours, sites.experiment(number))
    for language in sites.LANGUAGES:
        _append(ours, '{{ output("rust/candle") }}', f"docs/p0.{language}.md")
    timed("asrun record", ours)
    target = target_folder()

    def script(edit: int) -> str:
        write(ours, {"experiments/e0.py": sites.script(0, edit)})
        return f"]\nedit: {edit}"  # the output, not the source

    def rust(edit: int) -> str:
        write(ours, {_CANDLE: _RUST % edit})
        return f"rust: {edit}"

    def bare() -> float:
        rust(next(_edits))
        return timed(f"cargo run --target-dir '{target}' --bin bench", ours / "crates/pita-t")

    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        with _serving(plain, tab):
            times = medians({"plain": _seen(tab, lambda n: _append(plain, f"Saved {n}."))}, 3)
        with _serving(ours, tab):
            page = _seen(tab, lambda n: _append(ours, f"Saved {n}."))
            times |= medians({"page": page, "script": _seen(tab, script), "rust": _seen(tab, rust)})
    times |= medians({"bare": bare})
    allowance = times["page"] + 1.1 * times["bare"]
    return [
        Row("Serve, a page saved", times["page"], "plain MkDocs", times["plain"], 0.2),
        Row("Serve, a script saved", times["script"], "a page + 0.3 s", times["page"] + 0.3, 1),
        Row("Serve, a candle source saved", times["rust"], "a page + 1.1 cargo run", allowance, 1),
    ]
