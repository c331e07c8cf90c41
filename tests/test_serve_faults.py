"""Ordinary mistakes under `mkdocs serve`: each shows, and none outlives its repair."""

import json
import time

from project import BILINGUAL, MKDOCS, has_ended, wait_for
from test_serve import falls_silent, serving, shows

OUTPUT = '# Home\n\n{{ output("e/py") }}\n\n{{ claim(value("e/py", "n") > 0) }}\n'
SPIN = "import os\nopen('../../pid', 'w').write(str(os.getpid()))\nwhile True: __import__('time').sleep(1)\n"
OTHER = {"experiments/other.toml": '[sh]\ncommand = ["echo", "other one"]\n'}
FAULT = "asrun error"


def spinning(project):
    pid = project.root / "../pid"
    found = wait_for(lambda: pid.exists() and pid.read_text())
    pid.unlink()
    return found


def test_a_run_ends_once_the_files_have_moved_on(project):
    project.script("print('n: 1')").write({"docs/index.md": OUTPUT})
    with serving(project) as url:
        shows(url, "n: 1")
        for mistake, repair, shown in [
            ({"experiments/e.py": SPIN}, {"experiments/e.py": "print('n: 1')"}, "n: 1"),  # an undo
            ({"experiments/e.py": SPIN}, {"experiments/e.py": "print('n: 2')"}, "n: 2"),
            # In a module that no record knows of.
            ({"experiments/new.py": SPIN, "experiments/e.py": "import new"}, {"experiments/new.py": "print('n: 3')"}, "n: 3"),
            ({"experiments/new.py": SPIN}, {"experiments/e.toml": '[py]\ncommand = ["echo", "n: 4"]'}, "n: 4"),
        ]:  # fmt: skip
            project.write(mistake)
            pid = spinning(project)
            shows(url, "Running")
            project.write(repair)
            wait_for(lambda pid=pid: has_ended(pid))
            shows(url, shown, without=["Running", FAULT])


def test_a_broken_cargo_manifest_shows_and_ends_no_watching(project):
    project.crate('fn main() { println!("rust one"); }', '[py]\nscript = "e.py"')
    project.write({"experiments/e.py": "print('n: 1')", "docs/index.md": OUTPUT})
    good = project.read("crate/Cargo.toml")
    with serving(project) as url:
        for n, mistake in enumerate(['[bin]\nname = "demo"', "[[bin"], 2):
            project.write({"crate/Cargo.toml": f"{good}{mistake}\n"})
            shows(url, "crate/Cargo.toml")
            project.write({"crate/Cargo.toml": good})
            project.write({"experiments/e.py": f"print('n: {n}')"})
            shows(url, f"n: {n}", without=["crate/Cargo.toml"])


def test_a_failure_goes_with_its_cause_wherever_that_lies(project):
    project.script("print('n: 1')").write({"docs/index.md": OUTPUT})
    project.run("git", "init", "-q").expect(0)
    project.write({".gitignore": "local.txt\n"})
    with serving(project) as url:
        for n, name, source, bad, good, cause in [
            (2, "data/n.txt", "print('n:', int(open('../data/n.txt').read()))", "two", "2", "ValueError"),
            (3, "lib/deep/m.py", "import sys; sys.path.append('../lib/deep'); import m", "1 / 0", "print('n: 3')", "ZeroDivisionError"),
            (4, "later/n.txt", "print('n:', open('../later/n.txt').read())", None, "4", "FileNotFoundError"),
            (5, "local.txt", "print('n:', int(open('../local.txt').read()))", "five", "5", "ValueError"),
        ]:  # fmt: skip
            project.write(({name: bad} if bad else {}) | {"experiments/e.py": source})
            shows(url, cause)
            project.write({name: good})
            shows(url, f"n: {n}", without=[FAULT])


def test_a_broken_manifest_shows_everywhere_and_stops_no_other(project):
    project.script("print('n: 1')").write({"docs/index.md": OUTPUT, **OTHER})
    with serving(project) as url:
        wait_for(lambda: len(project.records()) == 2)
        project.edit("experiments/other.toml", "command", "comand")
        project.script("print('n: 2')")
        shows(url, "n: 2", "other.toml:2: unknown key")
        project.asrun("status", "e").expect(0)
        report = project.asrun("status", "e", "--format", "json").expect(0)
        assert json.loads(report.output)["orphans"] == []
        project.write({"experiments/asrun.toml": "limits = 3"})
        shows(url, "asrun.toml")
        project.write({"experiments/asrun.toml": "", **OTHER})
        shows(url, "n: 2", without=["asrun.toml", "other.toml"])


def test_a_missing_package_is_named_and_its_installation_is_seen(project):
    packages = project.root / "../site-packages"
    project.write({"../site-packages/.keep": "", "docs/index.md": OUTPUT})
    project.env["PYTHONPATH"] += f":{packages.resolve()}"
    project.script("print('n: 1')", f'env.PYTHONPATH = "{packages.resolve()}"')
    with serving(project) as url:
        shows(url, "n: 1")
        project.write({"experiments/e.py": "import numpyy\nprint('n:', numpyy.N)"})
        shows(url, "imports numpyy, which is not installed")
        project.write({"../site-packages/numpyy/__init__.py": "N = 2"})
        shows(url, "n: 2", without=[FAULT])


def test_a_new_file_under_a_pattern_runs_the_program(project):
    source = "import glob\nprint('n:', len(glob.glob('../data/**/*.csv', recursive=True)))"
    project.script(source, 'inputs = ["../data/**/*.csv"]').write({"docs/index.md": OUTPUT})
    project.run("git", "init", "-q").expect(0)
    with serving(project.write({"data/a.csv": "", ".gitignore": "data/\n"})) as url:
        for n, name in enumerate(["a", "b", "deeper/still/c"], 1):
            project.write({f"data/{name}.csv": ""})
            shows(url, f"n: {n}")
        (project.root / "data/b.csv").unlink()
        shows(url, "n: 2")


def test_a_fault_outside_the_text_shows_too(project):
    project.script("print('n: 1')").write({"mkdocs.yml": BILINGUAL})
    project.write({"docs/a.en.md": OUTPUT, "docs/a.zh.md": OUTPUT})
    with serving(project) as url:
        for name, text, pages, cause in [
            ("docs/a.zh.md", "# Home\n", ["a/", "zh/a/"], "has no counterpart in docs/a.zh.md"),
            ("docs/a.en.md", f"---\ntitle: '{{{{ value(\"e/pi\", \"n\") }}}}'\n---\n{OUTPUT}", ["a/"], "Did you mean 'e/py'"),
            ("docs/a.en.md", OUTPUT.replace("Home", '{{ valeu("e/py", "n") }}'), ["a/"], "Did you mean 'value'"),
            ("mkdocs.yml", f"{BILINGUAL}nav: ['{{{{ value(\"e/po\", \"n\") }}}}': a.md]", [""], "Did you mean 'e/py'"),
        ]:  # fmt: skip
            good = project.read(name)
            project.write({name: text})
            for page in pages:
                shows(url + page, cause)
            project.write({name: good})
            shows(url + pages[-1], without=[cause])


def test_a_build_that_fails_says_why_and_saves_still_arrive(project):
    hook = "def on_page_markdown(markdown, page, config, files):\n    assert 'boom' not in markdown or page.url[:2] != 'zh', 'the hook ' + 'broke'"
    config = BILINGUAL.replace("hooks: [", "hooks: [own.py, ")
    project.write({"mkdocs.yml": config, "own.py": hook, "docs/a.md": "# A\n"})
    with serving(project) as url:
        for n, (name, text, cause) in enumerate([
            ("mkdocs.yml", f"{config}theme: nope\n", "Unrecognised theme name"),
            ("mkdocs.yml", f"{config}nav: [\n", "parsing the configuration"),
            ("mkdocs.yml", "site_name: Other\n", "no longer lists asrun"),
            ("docs/a.md", "# A\n\nboom\n", "the hook broke"),
        ]):  # fmt: skip
            good = project.read(name)
            project.write({name: text})
            shows(url, cause)
            project.write({"docs/index.md": f"# Home\n\nSave {n}\n"})
            shows(url, f"Save {n}")
            project.write({name: good})
            shows(url, without=[cause])
        project.write({"own.py": ""})
        shows(url, "own.py has changed. Restart the server.")
        taken = url.removeprefix("http://").rstrip("/")
        second = project.run(project.python, "-m", "mkdocs", "serve", "-a", taken)
        assert "Traceback" not in second.expect(1, "Address already in use").output
        (project.root / "../log").write_text("")  # a hook's traceback belongs there


def test_a_failing_program_that_writes_files_comes_to_rest(project):
    source = "import time\nopen('../../runs', 'a').write('.')\nopen('own.txt', 'w').write(str(time.time()))\n"
    project.script(f"{source}open(f'{{time.time()}}.log', 'w')\n1 / 0", 'inputs = ["own.txt"]')
    project.write({"mkdocs.yml": MKDOCS, "docs/index.md": OUTPUT, "experiments/own.txt": ""})
    with serving(project) as url:
        wait_for((runs := project.root / "../runs").exists)
        wait_for(lambda: time.time() - runs.stat().st_mtime > 3)
        shows(url, "ZeroDivisionError")
        falls_silent(project)
