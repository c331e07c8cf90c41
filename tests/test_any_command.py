"""The keys `command` and `stdin`."""

import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asrun.model import Site
from asrun.page import reproduce
from project import REPO, Project
from test_fork import TELL
from test_packs import DEVICE, Machine, pack, recorded_directly

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the tests need observation")
LARGE = "0123456789重量\\n" * 20_000  # many times what a pipe holds


def manifest(project, text):
    return project.write({"experiments/e.toml": text})


def tool(project, text):
    project.write({"experiments/my 工具.sh": text})
    (project.root / "experiments/my 工具.sh").chmod(0o755)
    return project


def test_a_command_runs_in_the_manifests_folder_with_its_cases(project):
    manifest(
        tool(project, '#!/bin/sh\necho "$0" "$@" $ASRUN_DEVICE $(pwd) $BY; exit $#'),
        """
        [sh]
        command = ["./my 工具.sh"]
        expect = "error"
        cases.named = {}
        cases.given = { args = ["a  b", "$HOME"], devices = ["far"] }
        cases.whole = { command = ["python", "-c", "import sys, click; print(sys.argv)"], expect = "ok" }
        """,
    ).write({"experiments/asrun.toml": '[devices.far]\nrunner = ["env", "BY=runner"]'})
    project.asrun("record").expect(0, "3 recorded")
    assert project.output("e/sh/named.cpu") == "./my 工具.sh named cpu ./experiments\n"
    assert project.output("e/sh/given.far") == "./my 工具.sh a  b $HOME far ./experiments runner\n"
    assert project.output("e/sh/whole.cpu") == "['-c']\n"


def test_its_inputs_are_what_it_touched_and_its_own_table(project):
    text = '[sh]\ncommand = ["./my 工具.sh"]\nstdin = "one"\n'
    manifest(tool(project, "#!/bin/sh\ncat - a.txt; ls data; test -e b.txt; true"), text)
    project.write({"experiments/a.txt": "a", "experiments/data/x": ""}).asrun("record").expect(0)
    project.write({"experiments/other.txt": ""})
    manifest(project, f'# new\n{text}[other]\ncommand = ["true"]')
    project.asrun("status", "--no-stale", "e/sh").expect(0)
    for name in ("a.txt", "b.txt", "data/y", "my 工具.sh"):
        project.write({f"experiments/{name}": "#!/bin/sh\n"})
    project.edit("experiments/e.toml", "one", "two")
    names = "a.txt", "b.txt", "experiments/data", "my 工具.sh", "e.toml"
    project.asrun("status", "--no-stale", "e/sh").expect(1, *names)


@pytest.mark.parametrize("observe", ["true", "false"])
def test_a_missing_program_is_never_the_expected_error(project, observe):
    commands = {
        "itself": ["no-such-tool"],
        "path": ["./no-such-tool"],
        "words": ["echo hello"],
        "sh": ["sh", "-c", "no-such-tool"],
        "bash": ["bash", "-c", "no-such-tool; exit 3"],
        "env": ["env", "no-such-tool"],
        "interpreter": ["./my 工具.sh"],
        "real": ["sh", "-c", "cat no-such-file; exit 101"],
    }
    tables = (f'[{n}]\ncommand = {json.dumps(c)}\nexpect = "error"\n' for n, c in commands.items())
    manifest(tool(project, "#!/no/such/shell\n"), "".join(tables))
    project.write({"experiments/asrun.toml": f"observe = {observe}"})
    ran = project.asrun("record").expect(2, "7 skipped", "'no-such-tool' is missing")
    assert "has no shell" in ran.output
    assert list(project.records()) == ["e/real/cpu.txt"]


def test_cargo_as_a_command_finds_this_machines_toolchains_and_fetches_none(project, tmp_path):
    manifest(project, '[sh]\ncommand = ["cargo", "no"]\nexpect = "error"')
    project.write({"rust-toolchain.toml": (REPO / "rust-toolchain.toml").read_text()})
    ran = project.asrun("record", RUSTUP_HOME=str(tmp_path / "empty"))
    ran.expect(2, "1 skipped", "is not installed")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('script = "e.py"', "e.toml:2: 'command' cannot be used together with 'script'"),
        ('builds = ["release"]', "e.toml:3: 'builds' cannot be used together with 'command'"),
        ('versions = ["next"]', "e.toml:3: 'versions' cannot be used together with 'command'"),
        ('expect = "panic"', "e.toml:3: a command ends with 'ok' or 'error'"),
        ('quotes.a = { file = "a", start = "b" }', "e.toml:3: a command has no locked"),
        ("cases.a.command = []", "e.toml:3: in 'sh.cases.a.command'"),
        ('cases.a.command = "ls"', "e.toml:3: in 'sh.cases.a.command': Expected `array`"),
        ('cases.a.command = [""]', "e.toml:3: the first word of 'command'"),
        ('stdin = ["a"]', "e.toml:3: in 'sh.stdin': Expected `str`"),
    ],
)
def test_a_fault_names_its_line(project, line, message):
    manifest(project, f'[sh]\ncommand = ["true"]\n{line}').asrun("status").expect(2, message)


def test_code_shows_the_command_or_its_script(project):
    manifest(
        project,
        """
        [words]
        command = ["cat", "a b.txt"]
        [script]
        command = ["sh", "-c", '''
        cd ..
        # ANCHOR: shown
        echo "<b>"
        # ANCHOR_END: shown
        ''']
        """,
    ).write({"experiments/a b.txt": "data"})
    calls = '"e/words"', '"e/words", file="a b.txt"', '"e/script"', '"e/script", "shown"'
    project.build("\n\n".join(f"{{{{ code({call}) }}}}" for call in calls)).expect(0)
    shown = [code.text for code in project.page().select(".asrun-code code")]
    assert shown == ["cat 'a b.txt'", "data", 'cd ..\necho "<b>"', 'echo "<b>"']
    assert project.page().select_one(".asrun-code .nb")  # highlighted as a shell's


def test_large_input_blocks_nothing_whether_it_is_read_or_not(project):
    manifest(
        project,
        f"""
        [sh]
        stdin = "{LARGE}"
        cases.echoed.command = ["cat"]
        cases.unread.command = ["true"]
        cases.late.command = ["sh", "-c", "seq 50000; wc -l"]
        cases.own = {{ command = ["cat"], stdin = "own" }}
        cases.none = {{ command = ["cat"], stdin = "" }}
        """,
    )
    project.asrun("record").expect(0, "5 recorded")
    assert project.output("e/sh/echoed.cpu") == LARGE.replace("\\n", "\n")
    assert b"observed: yes" in project.records()["e/sh/echoed.cpu.txt"]  # it touches no file
    assert project.output("e/sh/late.cpu").endswith("50000\n20000\n")
    assert [project.output(f"e/sh/{name}.cpu") for name in ("own", "none")] == ["own\n", ""]


def test_a_fork_reads_its_input_as_a_new_process_does(project):
    project.script(
        "import click, sys" + TELL + "print(sys.stdin.seekable(), len(sys.stdin.read()))",
        f'cases.small.stdin = "重\\r\\n"\ncases.large.stdin = "{LARGE}"\ncases.none = {{}}',
    )
    project.asrun("record").expect(0)
    assert project.read("../forked") == "True" * 3
    assert project.output("e/py/large.cpu") == "False 260000\n"
    project.asrun("check").expect(0, "3 ok")
    assert project.read("../forked").endswith("False" * 3)


def test_a_pack_records_them_as_if_they_had_run_here(project, tmp_path):
    there = Machine(tmp_path / "far away")
    project.write({"experiments/asrun.toml": DEVICE, "experiments/name.txt": "Abacus 9\n"})
    manifest(
        tool(project, '#!/bin/sh\necho "$0" "$PWD"; cat name.txt -'),
        f"""
        [sh]
        devices = ["gpu"]
        stdin = "<pack> <python> {LARGE}"
        cases.tool.command = ["./my 工具.sh"]
        cases.script.script = "e.py"
        cases.lacking = {{ command = ["seq"], expect = "error" }}
        """,
    ).write({"experiments/e.py": "print(input())"})
    direct = recorded_directly(project)
    pack(project, there).expect(0, "3 packed")
    there.job().expect(1, "'seq' is missing")
    project.asrun("unpack", there.results)
    del direct["e/sh/lacking.gpu.txt"]
    assert project.records() == direct


@settings(max_examples=40)
@given(st.text(st.sampled_from("-%\\c0'\"$`\n\r\t\x01\x1b 7重"), min_size=1))
def test_the_command_on_the_page_gives_the_same_input(tmp_path_factory, text):
    project = Project(tmp_path_factory.mktemp("input"))
    manifest(project, f'[sh]\ncommand = ["cat"]\nstdin = {json.dumps(text)}')
    site = Site(project.root)
    line = reproduce.command(site, site.cells[0])
    for shell in filter(shutil.which, ("sh", "bash")):
        assert subprocess.check_output([shell, "-c", line], cwd=site.top) == text.encode()
