"""Fences as programs: how they run, what their records rest on, and their faults."""

import shutil
import sys
from pathlib import Path

import pytest

from dask_cluster import DaskCluster
from installed import Installed
from project import BILINGUAL, MKDOCS, REPO
from test_packs import Machine
from test_review import review
from test_upgrade import wheel

PLUGIN = MKDOCS.replace("hooks:", "# hooks:").replace("[]", "[asrun: {fences: true}]")
SWITCH = {"experiments/asrun.toml": "fences = true"}


def fence(header, *lines):
    language, _, options = header.partition(" ")
    return "\n".join([f'```{language} exec="on" {options}'.rstrip(), *lines, "```", "", ""])


def page(project, *blocks, name="index.md"):
    return project.write({f"docs/{name}": "".join(["# Home\n\n", *blocks]).encode()})


def line_of(project, text, name="index.md"):
    (number,) = [
        n for n, row in enumerate(project.read(f"docs/{name}").split("\n"), 1) if text in row
    ]
    return f"docs/{name}:{number}"


def paragraphs(project, name="index.html"):
    return [found.text for found in project.page(name).select("p")]


@pytest.fixture
def site(project):
    return project.write(
        SWITCH | {"rust-toolchain.toml": (REPO / "rust-toolchain.toml").read_text()}
    )


def test_each_language_runs_and_each_session_has_its_own_process(site):
    page(
        site,
        fence('python session="a"', "import math", "math.mine = x = 2", "print('one', end='')"),
        fence('bash session="a"', "x=(3 4); cd docs"),
        fence('rust session="a"', "let x = 5;"),
        fence('pycon session="a"', ">>> for n in [x]:", "...     print('two', n)", "typed by hand"),
        fence('console session="a"', "$ echo three \\", "> ${x[1]} *", "typed by hand"),
        fence('rust session="a"', 'println!("four {x}");'),
        fence("python", "import math", "print('five', hasattr(math, 'mine'), 'x' in dir())"),
        fence("sh", 'echo six "[$x]"'),
        fence("rust", "fn main() {", '    println!("seven");', "}"),
    ).build().expect(0)
    shown = ["one", "two 2", "three 4 index.md", "four 5", "five False False", "six []", "seven"]
    assert paragraphs(site) == shown
    site.asrun("check").expect(0, "6 ok")


def test_prose_and_order_stale_nothing_but_code_and_inputs_do(site):
    first, second = fence("python", "print(open('a.txt').read())"), fence("python", "print(2)")
    failing = fence('python returncode="1"', "1 / 0")
    page(site, first, second, failing).write({"a.txt": "old"}).asrun("record").expect(0)
    records = site.records()
    page(site, "Prose.\n\n", failing, second.replace('"on"', '"on" source="above"'))
    page(site, "!!! note\n\n    ", first.replace("\n", "\n    "), name="moved.md")
    site.asrun("status", "--no-stale").expect(0, "3 current")
    site.build(CI="1").expect(0)
    assert f'File "docs/index.md", line {line_of(site, "1 / 0")[14:]}' in site.page().text
    assert site.page("moved/index.html").select(".admonition p")[-1].text == "old"
    assert site.records() == records

    site.write({"a.txt": "new"}).edit("docs/index.md", "print(2)", "print(3)")
    site.asrun("status").expect(1, "a.txt", "2 stale", "docs/moved.md:5")
    site.build(CI="1").expect(1, "CI is set")
    site.asrun("check").expect(1, "-old", "+new", "-2", "+3")
    assert site.records() == records
    review(site, "a\na\n").expect(0, "2 accepted")
    assert site.records().keys() == records.keys()
    site.asrun("status", "--no-stale").expect(0, "3 current")

    page(site, failing).asrun("record", "--prune").expect(0, "removed")
    assert len(site.records()) == 2


def test_translations_share_a_record_while_their_code_is_the_same(site):
    site.write({"mkdocs.yml": BILINGUAL})
    claim = '{{ claim(value("fences/sum", "total") == 3) }}'
    for language, prose in {"en": "Sum", "zh": "求和\n\n如下"}.items():
        code = fence('python id="sum"', "print('total:', 1 + 2)")
        page(site, f"{prose}{claim}\n\n", code, name=f"a.{language}.md")
    site.build().expect(0)
    assert list(site.records()) == ["fences/a/sum.cpu.txt"]
    assert "total: 3" in paragraphs(site, "zh/a/index.html")
    site.edit("docs/a.zh.md", "1 + 2", "1 + 3")
    places = f"fences/sum at {line_of(site, 'exec', 'a.en.md')}: '3'", "at docs/a.zh.md:7: '4'"
    ran = site.build().expect(1, "docs/a.en.md:3", "disagree", *places, "its own id")
    assert "device=" not in ran.output
    assert len(site.records()) == 2


def test_directives_read_one_fence_of_a_session_by_its_id(site):
    page(
        site,
        fence('python session="s" id="first"', "n = 1", "print('n:', n)"),
        fence('python session="s" id="second"', "print('n:', n + 1)"),
        '{{ code("fences/second") }}\n\n{{ output("fences/first") }}\n\n',
        'It is {{ value("fences/second", "n") }}{{ claim(value("fences/second", "n") == 2) }}.',
    ).build().expect(0)
    assert site.page().select_one(".asrun-code code").text == "print('n:', n + 1)"
    assert site.page().select_one(".asrun-output code").text.strip() == "n: 1"
    assert "It is 2" in site.page().text
    assert site.page().select_one(".asrun-reproduce code").text == "asrun check fences/index/s"
    site.edit("docs/index.md", "n = 1", "n = 5")
    review(site, "a\n").expect(0, "It is [2 -> 6]")
    site.build().expect(1, line_of(site, "It is"), "is false")


def test_a_fault_names_the_pages_line(site):
    page(
        site,
        fence('python session="s"', "def f():", "    return 1 / 0"),
        "Prose between.\n\n" * 50,
        fence('python session="s"', "f()  # calls"),
        fence("pycon", ">>> print(1)", "1", ">>> unknown_name"),
        fence("python", "x = 1", "x = (2"),
        fence('bash session="s"', "true"),
        fence('bash session="s"', "true", "no_such_tool"),
        fence("sh", "true", "no_other_tool"),
        fence('rust session="s"', "let n = 1;"),
        fence('rust session="s"', 'let m: u8 = "text";'),
        fence("rust", "let v = vec![1];", "v[7];"),
        fence('sh returncode="3"', "true"),
    )
    ran = site.asrun("record").expect(1, "8 failed")

    def number(text):
        return line_of(site, text).partition(":")[2]

    for text in ("1 / 0", "unknown_name", "(2", "no_such_tool", "no_other", '"text"', "v[7]"):
        ran.expect(1, f"{line_of(site, text)}: fences/")
    for text in ("1 / 0", "# calls", "unknown_name", "(2"):
        ran.expect(1, f'File "docs/index.md", line {number(text)}')
    ran.expect(
        1,
        f"docs/index.md: line {number('no_such_tool')}: no_such_tool",
        f"--> {line_of(site, 'm: u8')}:13",
        f"{number('m: u8')} | let m: u8",
        f"panicked at {line_of(site, 'v[7]')}:2",
        f"{line_of(site, 'returncode')}: fences/",
        "the status 0, not 3",
    )
    assert "<fence>" not in ran.output and not site.records()


def test_the_fence_that_never_ends_is_named(site):
    page(site, fence('sh session="s"', "true"), fence('sh session="s" id="slow"', "sleep 999"))
    site.write({"experiments/asrun.toml": "fences = true\nlimits.timeout = 3"})
    site.asrun("record").expect(1, f"{line_of(site, 'slow')}: fences/", "more than 3 seconds")


def test_a_session_goes_on_after_a_fault_that_it_expects(site):
    page(
        site,
        fence('python session="s" returncode="1"', "x = 1", "raise KeyError('<b>')"),
        fence('python session="s"', "print('python', x)"),
        fence('sh session="s" returncode="2"', "x=2; (exit 2)"),
        fence('sh session="s"', "echo shell $x"),
        fence('rust returncode="1"', 'let n: u8 = "";'),
    ).build().expect(0)
    assert paragraphs(site) == ["python 1", "shell 2"]
    assert "KeyError: '<b>'" in site.page().text
    assert f"--> {line_of(site, 'n: u8')}:13" in site.page().text


def test_a_wrong_fence_is_refused_with_its_place_and_cause(site):
    wrong = {
        'python workdir="a"': "unknown option 'workdir'",
        'python sesion="a"': "Did you mean 'session'?",
        'python source="beside"': "unknown source 'beside'",
        'python returncode="256"': 'returncode="256" must be a number from 0 to 255',
        'python id="a/b"': 'id="a/b" must be a name without a slash',
        'console id="c"': "has no line that starts with '$ '",
        'pycon id="p"': "has no line that starts with '>>> '",
        'tree title="t"': "cannot run a fence of the language 'tree'",
    }
    page(site, *(fence(header, "1") for header in wrong), '```sh exec="1"\nnever closed')
    for ran in (site.asrun("status").expect(2), site.build().expect(1)):
        for header, cause in [*wrong.items(), ('sh exec="1"', "is not closed")]:
            place = line_of(site, header.partition(" ")[2])
            assert any(f"{place}: " in row and cause in row for row in ran.output.split("\n")), ran


def test_nothing_runs_unless_the_site_and_the_fence_ask_for_it(project):
    touch = "touch ran"
    shown = f"````md\n{fence('sh', touch)}````\n\n    ", fence("sh", touch).replace("\n", "\n    ")
    page(project, fence("sh", touch)).build().expect(0)
    page(project, fence("sh", touch).replace('"on"', '"off" session="s"'), *shown)
    project.write({"mkdocs.yml": PLUGIN}).build().expect(0)
    assert [touch in code.text for code in project.page().select("pre code")] == [True] * 3
    assert not (project.root / "ran").exists()
    page(project, fence("sh", touch)).asrun("record").expect(0, "1 recorded")
    assert (project.root / "ran").exists()


def test_a_page_from_windows_has_the_same_records(site):
    text = fence('python session="会话"', "x = '重量'") + fence('python session="会话"', "print(x)")
    page(site, text, fence("sh", "echo a"), name="我的 page.md").asrun("record").expect(0)
    path = site.root / "docs/我的 page.md"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    site.build(CI="1").expect(0)
    assert paragraphs(site, "我的 page/index.html") == ["重量", "a"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_fork_leaves_the_record_of_a_new_process(site):
    tell = "open('../forked', 'a').write(str('warm.py' in open('/proc/self/cmdline').read()))"
    page(site, fence("python", "import click", "import helper", tell, "print(helper.N)"))
    site.write({"helper.py": "N = 1"}).asrun("record").expect(0)
    forked = site.records()
    shutil.rmtree(site.root / "experiments/records")
    site.asrun("record", "--repeat", "1").expect(0)
    assert (site.read("../forked"), site.records()) == ("TrueFalse", forked)
    site.write({"helper.py": "N = 2"}).asrun("status").expect(1, "helper.py")


def test_shards_a_pack_and_a_cluster_give_the_same_records(site, tmp_path):
    page(
        site.write({"a.txt": "data"}),
        fence('python session="s"', "text = open('a.txt').read()"),
        fence('python session="s" returncode="1"', "raise KeyError(text)"),
        fence("sh", "cat a.txt"),
        fence("rust", 'println!("{}", std::fs::read_to_string("a.txt")?);'),
    )
    site.asrun("record", "--shard", "1/2").expect(0)
    assert 0 < len(site.records()) < 3
    site.asrun("record", "--shard", "2/2").expect(0)
    direct, there = site.records(), Machine(tmp_path / "far away")
    shutil.rmtree(site.root / "experiments/records")
    site.asrun("pack", "--device", "cpu", "-o", str(there.root / "job.pyz")).expect(0, "3 packed")
    there.job().expect(0)
    site.edit("docs/index.md", "# Home", "# Home\n\nNew prose.")
    site.asrun("unpack", there.results).expect(0, "3 recorded")
    assert site.records() == direct
    shutil.rmtree(site.root / "experiments/records")
    (tmp_path / "cluster").mkdir()
    with DaskCluster(tmp_path / "cluster") as cluster:
        cluster.add(one="cpu")
        site.asrun("record", "--scheduler", cluster.address).expect(0, "3 recorded")
    assert site.records() == direct


def test_an_upgrade_is_tried_on_fences(project, tmp_path):
    wheels, packages = tmp_path / "wheels", Installed(project).folder
    Path(project.python).with_name("uv").symlink_to(Path(sys.executable).with_name("uv"))
    project.env |= {"UV_OFFLINE": "1", "UV_FIND_LINKS": str(wheels)}
    shutil.unpack_archive(wheel(wheels, "1.0", "N = 1"), packages, "zip")
    wheel(wheels, "2.0", "N = 2")
    claim = '{{ claim(value("fences/n", "n") == 1) }}'
    page(project, fence('python id="n"', "import lamp_py", "print('n:', lamp_py.N)"), claim)
    project.write({"mkdocs.yml": PLUGIN, "requirements.txt": "lamp-py==1.0"})
    project.asrun("record").expect(0)
    project.asrun("upgrade", "lamp-py==2.0").expect(1, "-n: 1\n+n: 2", line_of(project, "claim"))
    project.write({"requirements.txt": "lamp-py==2.0"}).asrun("status").expect(1, "pin of lamp-py")


def test_a_fence_sees_only_the_variables_that_are_passed(site):
    page(site, fence('sh id="sh"', 'echo "[$MINE]" $MKDOCS_CONFIG_DIR/docs/*'))
    site.asrun("record", MINE="1").expect(0)
    assert site.output("fences/index/sh.cpu") == "[] ./docs/index.md\n"
    site.write({"experiments/asrun.toml": 'fences = true\ndevices.cpu.pass_env = ["MINE"]'})
    site.asrun("status").expect(1, "1 stale")
    site.asrun("record", MINE="1").expect(0)
    assert site.output("fences/index/sh.cpu") == "[1] ./docs/index.md\n"
