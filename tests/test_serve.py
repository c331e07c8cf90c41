"""`mkdocs serve`, watched from a browser."""

import json
import re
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

from project import BILINGUAL, MKDOCS, has_ended, wait_for

LONG = 45_000


@contextmanager
def serving(project, options="", module="mkdocs"):
    command = f'exec "{project.python}" -m {module} serve -a 127.0.0.1:0 {options} > ../log 2>&1'
    (project.root / "../log").unlink(missing_ok=True)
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
        # A new page is not there until the whole build is.
        with suppress(HTTPError), urlopen(url) as response:
            return response.read().decode()

    return wait_for(answer)


def shows(url, *texts, without=()):
    """Waits until the page has all of the ones, and none of the others."""

    def holds():
        text = BeautifulSoup(fetch(url), "html.parser").text
        return all(t in text for t in texts) and not any(t in text for t in without)

    wait_for(holds)


def falls_silent(project):
    """Each build is logged, so a server that builds for ever never does."""
    log = project.root / "../log"
    wait_for(lambda: time.time() - log.stat().st_mtime > 2)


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
        falls_silent(project)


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


def test_the_whole_site_comes_to_equal_a_fresh_build(project):
    page = (
        '# {0} {{{{ value("e/py", "n") }}}}\n\n## 形状\n\n{{{{ code("e/py") }}}}\n\n[a](a.md#x)\n'
    )
    material(project).script("print('n: 1')")
    project.write({"docs/a.md": "# A\n\n## X\n", "docs/gone.md": "# Gone\n"})
    project.write({f"docs/b.{language}.md": page.format(language) for language in ("en", "zh")})

    def comparable(name, text):
        if name.endswith(".json"):
            return json.loads(text)
        text = re.sub(r"(?s)<!--asrun-content-->|<!--/asrun-content-->.*?</script>", "", text)
        soup = BeautifulSoup(text, "html.parser")
        return [str(soup.select_one(part)) for part in ("title", "main", "footer")]

    def agrees(url):
        project.run(sys.executable, "-m", "mkdocs", "build", CI="1").expect(0)
        site = project.root / "site"
        built = [*site.rglob("index.html"), site / "search/search_index.json"]
        for name in (path.relative_to(site).as_posix() for path in built):
            fresh = comparable(name, project.read(f"site/{name}"))
            wait_for(lambda name=name, fresh=fresh: comparable(name, fetch(url + name)) == fresh)

    with serving(project) as url:
        shows(url + "b/", "en 1")
        project.edit("docs/a.md", "## X", "## X\n\nMore words.")
        wait_for(lambda: "More words" in fetch(url + "zh/a/"))
        agrees(url)
        project.edit("experiments/e.py", "n: 1", "n: 22")  # a title, so every page's navigation
        wait_for(lambda: "zh 22" in fetch(url + "zh/a/"))
        agrees(url)
        (project.root / "docs/gone.md").rename(project.root / "docs/new.md")
        wait_for(lambda: "../new/" in fetch(url + "zh/a/"))
        agrees(url)


# While the file `gate` is there, no whole build ends.
GATE = """
    import os, time

    def on_post_build(config):
        while os.path.exists("../gate"):
            open("../waiting", "w").write(str(os.getpid()))
            time.sleep(0.05)
"""
STRANGER = {
    "stranger-1.dist-info/METADATA": "Name: stranger\nVersion: 1\n",
    "stranger-1.dist-info/entry_points.txt": "[mkdocs.plugins]\nstranger = mkdocs.plugins:BasePlugin\n",
}


def held_build(project):
    """Waits for a whole build to reach the gate, and gives its process."""
    waiting = project.root / "../waiting"
    waiting.unlink(missing_ok=True)
    return int(wait_for(lambda: waiting.exists() and waiting.read_text()))


@pytest.mark.parametrize(
    ("plugins", "options", "ahead"),
    [
        ("asrun", "", True),
        ("asrun: {incremental: false}", "", False),
        ("asrun, stranger", "", False),
        ("asrun: {incremental: true}, stranger", "", True),
        ("asrun", "--dirty", False),
    ],
)
def test_incremental_decides_whether_a_page_comes_before_the_build(
    project, plugins, options, ahead
):
    config = f"site_name: Test\nhooks: [gate.py]\nplugins: [{plugins}]\n"
    project.script("print('one')").write({"mkdocs.yml": config, "gate.py": GATE, **STRANGER})
    project.write({"docs/other.md": '{{ output("e/py") }}'}).asrun("record").expect(0)
    with serving(project, options) as url:
        project.write({"../gate": "", "docs/index.md": "# Home\n\nEdited.\n"})
        builder = held_build(project)
        assert ("Edited" in fetch(url)) == ahead
        project.script("print('two' * 2)")
        if ahead:
            shows(url + "other/", "twotwo")
            wait_for(lambda: has_ended(builder))
        (project.root / "../gate").unlink()
        shows(url, "Edited")
        shows(url + "other/", "twotwo")


def test_without_live_reload_the_one_build_waits_for_the_runs(project):
    project.script("print('do' + 'ne')", '[bad]\ncommand = ["sh", "-c", "echo oo$0; exit 1", "ps"]')
    project.write({"docs/index.md": '{{ output("e/py") }}\n\n{{ output("e/bad") }}'})
    with serving(project, "--no-livereload") as url:
        assert "done" in fetch(url) and "oops" in fetch(url)


def test_the_site_may_lie_under_a_path_and_watch_more(project):
    snippets = "  - pymdownx.snippets: {base_path: ../parts}\nwatch: [../parts]\n"
    snippets += "site_url: https://example.org/book/\n"
    project.write({"mkdocs.yml": MKDOCS + snippets, "../parts/a.txt": "part one"})
    project.write({"docs/index.md": '--8<-- "a.txt"'})
    with serving(project) as url:
        shows(url, "part one")
        project.write({"../parts/a.txt": "part two"})
        shows(url + "book/", "part two")
        for missing in ("book/none/", "book/none.css", "book/../../log", "book/%00.html"):
            with pytest.raises(HTTPError, match="404"):
                urlopen(url + missing)


def test_recording_beside_the_server_loses_nothing(project):
    cases = "".join(f"cases.c{n} = {{}}\n" for n in range(8))
    project.script("print('round 0')", cases).write({"docs/index.md": '{{ output("e/py") }}'})
    with serving(project):
        for round in range(1, 4):
            project.write({"experiments/e.py": f"print('round {round}')"})
            project.asrun("record").expect(0)
    project.asrun("check").expect(0, "8 ok")
    assert len(project.records()) == 8
