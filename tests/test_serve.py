"""`mkdocs serve`, watched from a browser."""

import json
import signal
import sys
import time
from contextlib import contextmanager, suppress
from urllib.error import HTTPError
from urllib.request import urlopen

import psutil
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from project import BILINGUAL, has_ended, wait_for

LONG = 45_000


@contextmanager
def serving(project):
    command = f'exec "{project.python}" -m mkdocs serve -a 127.0.0.1:0 > ../log 2>&1'
    with project.start("sh", "-c", command) as server:
        try:
            log = project.root / "../log"
            wait_for(lambda: server.poll() or (log.exists() and "Serving on" in log.read_text()))
            assert server.poll() is None, log.read_text()
            # A port chosen beforehand could be taken by another test in the meantime.
            process = psutil.Process(server.pid)
            (port,) = [c.laddr.port for c in process.net_connections() if c.status == "LISTEN"]
            yield f"http://127.0.0.1:{port}/"
            children = process.children(recursive=True)
        finally:
            server.send_signal(signal.SIGINT)
            server.wait(60)
    wait_for(lambda: all(has_ended(child.pid) for child in children))
    assert "Traceback" not in log.read_text().replace("    Traceback", "")


def fetch(url):
    def answer():
        # A rebuild that has just begun empties the site's folder.
        with suppress(HTTPError), urlopen(url) as response:
            return response.read().decode()

    return wait_for(answer)


@pytest.fixture
def tab(browser):
    with browser.new_context() as context:
        yield context.new_page()


def sees(tab, text, where="body"):
    expect(tab.locator(where).first).to_contain_text(text, timeout=LONG)


def material(project, config=BILINGUAL):
    config = config.replace("plugins: [", "plugins: [search, ")
    return project.write({"mkdocs.yml": config + "theme: {name: material, font: false}\n"})


def test_each_kind_of_edit_arrives_and_rebuilding_stops(project, tab):
    material(project).crate('fn main() { println!("rust one"); }', '[py]\nscript = "e.py"')
    project.write(
        {
            "experiments/e.py": "import sys, helper\nprint('python one', helper.N, *sys.argv[1:])",
            "experiments/helper.py": "N = 1",
            "docs/index.md": '# Home\n\nprose one\n\n{{ output("e/py") }}\n\n{{ output("e/rs") }}',
        }
    )
    with serving(project) as url:
        tab.goto(url)
        sees(tab, "rust one")
        for name, old, new, shown in [
            ("docs/index.md", "prose one", "prose two", "prose two"),
            ("experiments/e.py", "python one", "python two", "python two 1"),
            ("experiments/helper.py", "1", "2", "python two 2"),
            ("crate/src/main.rs", "rust one", "rust two", "rust two"),
            ("experiments/e.toml", '"e.py"', '"e.py"\nargs = ["given"]', "python two 2 given"),
        ]:
            project.edit(name, old, new)
            sees(tab, shown)
            assert tab.inner_text("article").count(shown) == 1
        # Each rebuild is logged, so a server that rebuilds for ever never falls silent.
        wait_for(lambda: time.time() - (project.root / "../log").stat().st_mtime > 2)


def test_a_fault_shows_in_its_place_until_it_is_repaired(project, tab):
    material(project).script("print('total: 1')")
    project.write({"docs/index.md": '# Home\n\n## Here\n\n{{ output("e/py") }}\n\nEnd.'})
    with serving(project) as url:
        tab.goto(url)
        for name, good, bad, shown in [
            ("docs/index.md", "e/py", "e/pi", "Did you mean 'e/py'"),
            ("experiments/e.py", "print", "prnt", "NameError"),
            ("experiments/e.toml", "script", "scrpt", "e.toml:2: unknown key"),
        ]:
            project.edit(name, good, bad)
            sees(tab, shown, "#here ~ .asrun-fault, #here ~ * .asrun-fault")
            project.edit(name, bad, good)
            expect(tab.locator(".asrun-fault")).to_have_count(0, timeout=LONG)
            sees(tab, "total: 1")


def test_prose_arrives_while_a_long_compile_shows_its_progress(project, tab):
    gate = project.root / "gate"
    wait = f"while !std::path::Path::new({json.dumps(str(gate))}).exists()"
    pause = "std::thread::sleep(std::time::Duration::from_millis(50))"
    material(project).write({"crate/build.rs": f"fn main() {{ {wait} {{ {pause} }} }}"})
    project.env["CARGO_TARGET_DIR"] = str(project.root / "../target")  # it holds the lock
    project.crate('fn main() { println!("built"); }')
    project.write({"docs/index.md": '# Home\n\nprose one\n\n{{ output("e/rs") }}'})
    with serving(project) as url:
        tab.goto(url)
        sees(tab, "Compiling demo", ".asrun-running")
        project.edit("docs/index.md", "prose one", "prose two")
        sees(tab, "prose two")
        sees(tab, "Running", ".asrun-running")
        gate.touch()
        sees(tab, "built", ".asrun-output")


def test_repairing_an_endless_loop_ends_it(project, tab):
    material(project).script("import time\ntime.sleep(999)\nprint('done')")
    project.write({"docs/index.md": '{{ output("e/py") }}'})
    with serving(project) as url:
        tab.goto(url)
        sees(tab, "Running", ".asrun-running")
        project.edit("experiments/e.py", "999", "0")
        sees(tab, "done", ".asrun-output")


def test_rebuilding_some_pages_equals_a_full_build(project):
    page = (
        '# {0} {{{{ value("e/py", "n") }}}}\n\n## 形状\n\n{{{{ code("e/py") }}}}\n\n[a](a.md#x)\n'
    )
    material(project).script("print('n: 1')")
    project.write({"docs/a.md": "# A\n\n## X\n", "docs/gone.md": "# Gone\n"})
    project.write({f"docs/b.{language}.md": page.format(language) for language in ("en", "zh")})

    def comparable(name, text):
        if name.endswith(".json"):
            return json.loads(text)
        soup = BeautifulSoup(text, "html.parser")
        return [str(soup.select_one(part)) for part in ("title", "main", "footer")]

    def agrees(url):
        project.run(sys.executable, "-m", "mkdocs", "build", CI="1").expect(0)
        site = project.root / "site"
        built = [*site.rglob("index.html"), site / "search/search_index.json"]
        for name in (path.relative_to(site).as_posix() for path in built):
            assert comparable(name, fetch(url + name)) == comparable(
                name, project.read(f"site/{name}")
            ), name

    with serving(project) as url:
        project.edit("docs/a.md", "## X", "## X\n\nMore words.")
        wait_for(lambda: "More words" in fetch(url + "zh/a/"))
        agrees(url)
        project.edit("experiments/e.py", "n: 1", "n: 22")  # a title, so every page's navigation
        wait_for(lambda: "zh 22" in fetch(url + "zh/a/"))
        agrees(url)
        (project.root / "docs/gone.md").rename(project.root / "docs/new.md")
        wait_for(lambda: "../new/" in fetch(url + "zh/a/"))
        agrees(url)


# Changes Markdown while it is converted, so a page that was reused keeps its old stamp.
STAMPING = """
    from pathlib import Path
    from markdown import Extension
    from markdown.preprocessors import Preprocessor

    class Stamp(Extension, Preprocessor):
        def extendMarkdown(self, md):
            md.preprocessors.register(self, "stamp", 0)

        def run(self, lines):
            return [*lines, "", Path("../stamp").read_text()]

    def on_config(config):
        config.markdown_extensions.append(Stamp())
"""
STRANGER = {
    "stranger-1.dist-info/METADATA": "Name: stranger\nVersion: 1\n",
    "stranger-1.dist-info/entry_points.txt": "[mkdocs.plugins]\nstranger = mkdocs.plugins:BasePlugin\n",
}


@pytest.mark.parametrize(
    ("plugins", "stamp"),
    [
        ("asrun", "old stamp"),
        ("asrun: {incremental: false}", "new stamp"),
        ("asrun, stranger", "new stamp"),
        ("asrun: {incremental: true}, stranger", "old stamp"),
    ],
)
def test_incremental_decides_whether_an_untouched_page_is_reused(project, plugins, stamp):
    config = f"site_name: Test\nhooks: [stamp.py]\nplugins: [{plugins}]\n"
    project.script("").write({"mkdocs.yml": config, "stamp.py": STAMPING, **STRANGER})
    project.write({"docs/untouched.md": "# Untouched\n", "../stamp": "old stamp"})
    with serving(project) as url:
        project.write({"../stamp": "new stamp", "docs/index.md": "# Home\n\nEdited.\n"})
        wait_for(lambda: "Edited" in fetch(url))
        assert stamp in fetch(url + "untouched/")


def test_recording_beside_the_server_loses_nothing(project):
    cases = "".join(f"cases.c{n} = {{}}\n" for n in range(8))
    project.script("print('round 0')", cases).write({"docs/index.md": '{{ output("e/py") }}'})
    with serving(project):
        for round in range(1, 4):
            project.write({"experiments/e.py": f"print('round {round}')"})
            project.asrun("record").expect(0)
    project.asrun("check").expect(0, "8 ok")
    assert len(project.records()) == 8
