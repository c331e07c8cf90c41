"""`mkdocs serve`, watched from a browser."""

import json
import signal
import socket
import sys
import time
from contextlib import contextmanager
from urllib.request import urlopen

import psutil
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from project import BILINGUAL

LONG = 45_000


def until(condition):
    deadline = time.monotonic() + LONG / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@contextmanager
def serving(project):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    command = f'exec "{sys.executable}" -m mkdocs serve -a {address} > ../log 2>&1'
    with project.start("sh", "-c", command) as server:
        try:
            log = project.root / "../log"
            until(lambda: server.poll() or (log.exists() and "Serving on" in log.read_text()))
            assert server.poll() is None, log.read_text()
            yield f"http://{address}/"
            children = psutil.Process(server.pid).children(recursive=True)
        finally:
            server.send_signal(signal.SIGINT)
            server.wait(60)
    assert not any(child.is_running() and child.status() != "zombie" for child in children)
    assert "Traceback" not in log.read_text().replace("    Traceback", "")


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
        time.sleep(2)
        builds = project.read("../log").count("Detected file changes")
        time.sleep(2)
        assert project.read("../log").count("Detected file changes") == builds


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
        def served(name):
            with urlopen(url + name) as answer:
                return comparable(name, answer.read().decode())

        project.run(sys.executable, "-m", "mkdocs", "build", CI="1").expect(0)
        site = project.root / "site"
        built = [*site.rglob("index.html"), site / "search/search_index.json"]
        for name in (path.relative_to(site).as_posix() for path in built):
            assert served(name) == comparable(name, project.read(f"site/{name}")), name

    def shows(url, text):
        with urlopen(url) as answer:
            return text in answer.read().decode()

    with serving(project) as url:
        project.edit("docs/a.md", "## X", "## X\n\nMore words.")
        until(lambda: shows(url + "zh/a/", "More words"))
        agrees(url)
        project.edit("experiments/e.py", "n: 1", "n: 22")  # a title, so every page's navigation
        until(lambda: shows(url + "zh/a/", "zh 22"))
        agrees(url)
        (project.root / "docs/gone.md").rename(project.root / "docs/new.md")
        until(lambda: shows(url + "zh/a/", "../new/"))
        agrees(url)


def test_recording_beside_the_server_loses_nothing(project):
    cases = "".join(f"cases.c{n} = {{}}\n" for n in range(8))
    project.script("print('round 0')", cases).write({"docs/index.md": '{{ output("e/py") }}'})
    with serving(project):
        for round in range(1, 4):
            project.write({"experiments/e.py": f"print('round {round}')"})
            project.asrun("record").expect(0)
    project.asrun("check").expect(0, "8 ok")
    assert len(project.records()) == 8
