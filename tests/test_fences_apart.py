"""What happens between programs, and between branches."""

import shutil
import sys

import pytest

from test_fences import SWITCH, fence, line_of, page, paragraphs

observed = pytest.mark.skipif(sys.platform != "linux", reason="only Linux observes")


@pytest.fixture
def site(project):
    project.run("git", "init", "-q").expect(0)
    return project.write(SWITCH | {".gitignore": "site\nignored.txt\n"})


@observed
@pytest.mark.parametrize("name", ["conf.txt", "ignored.txt", "{}/outside.txt"])
def test_a_file_does_not_pass_from_one_session_to_another(site, tmp_path, name):
    name = name.format(tmp_path)
    writer = fence('sh id="writer"', f"echo new > {name}")
    reader = fence('python id="reader"', f"print(open('{name}').read())")

    def refused(ran):
        ran.expect(
            1,
            f"{line_of(site, 'reader')}: this fence reads {name}",
            f"the fence at {line_of(site, 'writer')} writes",
            "the same session",
        )

    refused(page(site, writer, reader).asrun("record"))
    for first in (writer, reader):  # whichever has its record when the other is added
        shutil.rmtree(site.root / "experiments/records", ignore_errors=True)
        page(site, first).asrun("record").expect(0)
        refused(page(site, writer, reader).build())


@observed
def test_sessions_may_each_use_a_file_of_the_same_name(site):
    # Side by side, each waits until the other has written too.
    wait = "for n in 1 2 3 4 5 6 7 8 9; do grep -q {} note.txt && sleep 0.1; done"
    sessions = [
        fence(f'sh session="{word}"', f"echo {word} > note.txt", wait.format(word))
        + fence(f'sh session="{word}"', "cat note.txt")
        for word in ("one", "two")
    ]
    page(site, *sessions).asrun("record", "-j", "2").expect(0)
    site.build(CI="1").expect(0)
    assert paragraphs(site) == ["one", "two"]


def test_a_build_runs_the_program_whose_input_another_one_wrote(project):
    project.write(
        {
            "experiments/e.toml": '[w]\nscript = "w.py"\n[r]\nscript = "r.py"',
            "experiments/w.py": "pass",
            "experiments/r.py": "print('n:', open('n.txt').read())",
            "experiments/n.txt": "1",
        }
    ).asrun("record").expect(0)
    project.write({"experiments/w.py": "open('n.txt', 'w').write('2')"})
    project.build('It is {{ value("e/r", "n") }}.').expect(0)
    assert paragraphs(project) == ["It is 2."]
    project.asrun("status", "--no-stale").expect(0, "2 current")


def test_two_branches_add_records_of_different_names(site):
    def recorded(*words):
        page(site, *(fence("sh", f"echo {word}") for word in words)).asrun("record").expect(0)
        return site.records()

    base = recorded("a", "b")
    (ours,) = recorded("x", "a", "b").keys() - base.keys()
    mine = (path := site.root / "experiments/records" / ours).read_bytes()
    path.unlink()
    (theirs,) = recorded("a", "b", "y").keys() - base.keys()
    assert ours != theirs
    path.write_bytes(mine)
    page(site, *(fence("sh", f"echo {word}") for word in ("x", "a2", "b2", "y")))
    site.asrun("check").expect(1, "-a\n    +a2", "-b\n    +b2", "2 ok")
