"""Records that rest on one library keep its files in a shared list."""

import shutil

import pytest

from project import GPU, Project, wait_for
from test_fences import SWITCH, fence, page
from test_packs import DEVICE, Machine, pack
from test_review import review
from test_serve import fetch, serving

SHARED = "_shared/inputs.list"
FILE = f"experiments/records/{SHARED}"
SCRIPT = """
    import sys, lib.core
    print(__import__(f"lib.{sys.argv[1][0]}", fromlist="N").N + lib.core.N)
"""
CASES = "".join(f"cases.{name} = {{}}\n" for name in ("a1", "a2", "b1", "b2"))
MODULES = {"__init__": "", "core": "from lib.base import N", "base": "N = 10"}
MODULES |= {"a": "N = 1", "b": "N = 2"}


def git(project, *args):
    return project.run("git", "-c", "user.name=a", "-c", "user.email=a@example.org", *args)


def commit(project):
    git(project, "add", "-A").expect(0)
    git(project, "commit", "-qm", "more").expect(0)


def with_library(project, settings=CASES):
    project.write({f"experiments/lib/{name}.py": f"{text}\n" for name, text in MODULES.items()})
    return project.script(SCRIPT, settings)


def touch(project, module="base", words="a comment"):
    name = f"experiments/lib/{module}.py"
    project.write({name: f"{project.read(name)}# {words}\n"})


def changed(project):
    """Lines added and removed since the last commit, for each file among the records."""
    git(project, "add", "-N", ".")
    diff = git(project, "diff", "--numstat", "--relative=experiments/records", "HEAD")
    lines = diff.output.splitlines()
    return {name: (int(more), int(fewer)) for more, fewer, name in map(str.split, lines)}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    project = with_library(Project(tmp_path_factory.mktemp("first")))
    git(project, "init", "-qb", "main").expect(0)
    project.asrun("record").expect(0)
    commit(project)
    return project


@pytest.fixture
def site(project, first):
    shutil.copytree(first.root, project.root, dirs_exist_ok=True)
    return project


def test_an_edit_that_changes_no_output_changes_two_lines_of_one_file(site):
    record = site.read("experiments/records/e/py/a1.cpu.txt")
    assert record.startswith("asrun record 2\n") and "lib/" not in record
    touch(site)
    site.asrun("status").expect(1, "experiments/lib/base.py changed", "4 stale")
    site.asrun("record", "e/py/b1").expect(0)
    site.asrun("status").expect(1, "a1 (cpu): experiments/lib/base.py changed", "1 current")
    site.build('{{ code("e/py/a1", file="lib/base.py") }}').expect(0)
    assert changed(site) == {SHARED: (3, 1)}
    commit(site)
    touch(site, "core")
    review(site, "").expect(0)
    assert changed(site) == {SHARED: (2, 2)}
    site.asrun("check").expect(0)
    site.edit("experiments/lib/a.py", "1", "5")
    site.asrun("record").expect(0)
    assert set(changed(site)) == {SHARED, "e/py/a1.cpu.txt", "e/py/a2.cpu.txt"}
    assert site.output("e/py/a1.cpu") == "15\n"


def test_fences_share_too_and_a_file_that_one_writes_is_no_record(project):
    writes = "import os; open(os.environ['ASRUN_OUT'] + '/a.txt', 'w').write('a')"
    code = [f"import experiments.lib.a\nprint({number})\n{writes}" for number in range(6)]
    project.write({"experiments/lib/__init__.py": "", "experiments/lib/a.py": "N = 1\n"})
    page(project.write(SWITCH), *(fence("python", text) for text in code))
    git(project, "init", "-qb", "main").expect(0)
    project.asrun("record").expect(0)
    commit(project)
    touch(project, "a")
    project.asrun("status").expect(1, "6 stale")
    project.build().expect(0)
    assert changed(project) == {SHARED: (3, 1)}
    project.asrun("check").expect(0, "6 ok")


def test_records_that_share_little_stay_whole_and_so_do_current_ones(project):
    with_library(project, "cases.a1 = {}\ncases.b1 = {}").asrun("record").expect(0)
    before = project.records()
    assert [text[:15] for text in before.values()] == [b"asrun record 1\n"] * 2
    project.script(SCRIPT, CASES).asrun("record").expect(0)
    assert project.records().items() > before.items() and SHARED in project.records()


@pytest.mark.parametrize(
    "damage", [lambda text: None, lambda text: text[:60], lambda text: b"\xff\xfe" + text[::-1]]
)
def test_without_its_list_a_record_is_stale_until_it_is_recorded_again(site, damage):
    path = site.root / FILE
    text = damage(path.read_bytes())
    path.write_bytes(text) if text else path.unlink()
    site.asrun("status").expect(1, f"{FILE} is missing, or holds no inputs", "4 stale")
    site.asrun("record").expect(0)
    assert changed(site) == {}


def test_an_editor_may_resave_the_files_but_not_change_what_a_record_says(site):
    for name, text in site.records().items():
        resaved = b"\xef\xbb\xbf" + text.rstrip().replace(b"\n", b"\r\n")
        site.write({f"experiments/records/{name}": resaved})
    site.edit("experiments/records/e/py/a1.cpu.txt", "---\n11", "---\n12\n")
    site.asrun("status").expect(1, "3 current", "1 stale")
    site.edit("experiments/records/e/py/a2.cpu.txt", "shared: ", "other: ")
    site.asrun("status").expect(1, "its header lacks 'shared'")
    site.edit(FILE, "asrun inputs 1", "asrun inputs 2")
    site.asrun("record").expect(2, f"{FILE}: this file has format 2", "Upgrade asrun")


def test_a_merge_has_no_conflict_and_leaves_stale_what_never_ran_together(site):
    def on_branch(name, edit):
        git(site, "checkout", "-qb", name, "main").expect(0)
        edit()
        site.asrun("record").expect(0)
        commit(site)

    on_branch("a", lambda: touch(site, "a"))
    on_branch("b", lambda: touch(site, "b"))
    on_branch("case", lambda: site.script(SCRIPT, CASES + "cases.a3 = {}"))
    assert SHARED not in git(site, "show", "--stat").output
    for branch in "ab":
        git(site, "merge", "-qm", "merge", branch).expect(0)
    site.asrun("status").expect(1, "4 current", "stale        e/py/a3")
    site.asrun("record").expect(0)
    assert site.read(FILE).count("renewed:") == 1


def test_a_device_that_is_away_keeps_its_list_even_while_its_record_is_damaged(project):
    with_library(project, 'devices = ["cpu", "gpu"]\ncases.a1 = {}\ncases.b1 = {}')
    project.write({"experiments/asrun.toml": GPU, "experiments/plugged": ""})
    project.asrun("record").expect(0)
    (project.root / "experiments/plugged").unlink()
    name = "experiments/records/e/py/a1.gpu.txt"
    whole = project.read(name)
    touch(project)
    project.write({name: "<<<<<<< ours\n"}).asrun("record", "--prune").expect(0)
    project.write({name: whole})
    project.asrun("status").expect(0, "a1 (gpu): experiments/lib/base.py changed", "2 stale")
    with_library(project, 'devices = ["cpu", "gpu"]\ncases.a1 = {}\ncases.b1 = {}')
    project.asrun("status", "--device", "gpu", "--require", "gpu").expect(0, "2 current")


def test_pruning_drops_the_lists_that_no_record_needs(site):
    site.script(SCRIPT, "cases.a1 = {}").asrun("record", "--prune").expect(0)
    assert "lib/a.py" in site.read(FILE) and "lib/b.py" not in site.read(FILE)
    site.script("print(1)").asrun("record", "--prune").expect(0)
    assert list(site.records()) == ["e/py/cpu.txt"]


def test_shards_merge_by_copying(site, tmp_path):
    touch(site)
    for number in (1, 2):
        clone = Project(tmp_path / f"clone {number}")
        shutil.copytree(site.root, clone.root, dirs_exist_ok=True)
        fresh = str(tmp_path / "fresh")
        clone.asrun("record", "--shard", f"{number}/2", "--copy-to", fresh).expect(0)
    shutil.copytree(fresh, site.root / "experiments/records", dirs_exist_ok=True)
    site.asrun("status").expect(0, "4 current")
    assert {name.partition(".")[0] for name in changed(site)} == {"_shared/inputs"}
    site.asrun("record", "--prune", "e/py/a1").expect(0)
    assert changed(site) == {SHARED: (3, 1)}


def test_writers_at_once_lose_nothing(site):
    touch(site)
    command = site.python, "-m", "asrun", "record"
    for writer in [site.start(*command, f"e/py/{case}") for case in ("a1", "a2", "b1", "b2")]:
        with writer:
            assert "1 cell" in writer.communicate()[0] and writer.returncode == 0
    site.asrun("status").expect(0, "4 current")
    assert changed(site) == {SHARED: (3, 1)}


def test_a_kill_before_any_write_leaves_current_just_what_had_been_written(site):
    """The writes are four whole records, the shared file, and the four records again."""
    killer = """
        import os, sys
        from asrun.cli import main
        left, replace = int(sys.argv[1]), os.replace
        def counted(draft, path):
            global left
            if "records" in str(path) and (left := left - 1) < 0:
                os.kill(os.getpid(), 9)
            replace(draft, path)
        os.replace = counted
        main(["record"])
    """
    site.write({"../killer.py": killer})
    touch(site)
    for writes, current in [(2, 2), (4, 4), (5, 4), (7, 4)]:
        git(site, "checkout", "experiments/records").expect(0)
        site.run(site.python, "../killer.py", str(writes)).expect(-9)
        site.asrun("status").expect(int(current < 4), f"{current} current")


def test_a_pack_renews_records_without_changing_them(project, tmp_path):
    with_library(project, 'devices = ["gpu"]\n' + CASES)
    project.write({"experiments/asrun.toml": DEVICE, "experiments/name.txt": "Abacus 9\n"})
    there, seen = Machine(tmp_path / "far away"), []
    for _ in range(2):
        touch(project)
        pack(project, there).expect(0, "4 packed")
        there.job().expect(0)
        project.asrun("unpack", there.results).expect(0)
        (there.root / "results.json").unlink()
        seen.append(project.records())
    project.asrun("status", "--require", "gpu").expect(0)
    assert {name for name, _ in seen[0].items() ^ seen[1].items()} == {SHARED}


def test_serve_follows_the_library_and_the_shared_file(site):
    site.write({"docs/index.md": '# Home\n\n{{ output("e/py/a1") }}'})
    with serving(site) as url:
        touch(site)
        wait_for(lambda: changed(site) == {SHARED: (3, 1)})
        (site.root / FILE).unlink()
        wait_for(lambda: changed(site) == {SHARED: (3, 1)})
        site.edit("experiments/lib/a.py", "1", "4321")
        wait_for(lambda: "4331" in fetch(url))
    site.asrun("status").expect(0)
