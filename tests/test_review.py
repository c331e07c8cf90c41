"""`asrun review`, answered through its standard input."""

import subprocess
import sys

import pytest

from project import BILINGUAL, Ran

SCRIPT = """
    import sys
    print({"sum": "total: 290", "mean": "mean: 1.5", "max": "max: 9"}[sys.argv[1]])
"""
TOTAL = '{{ value("e/py/sum", "total") }}'
CLAIM = '{{ claim(value("e/py/sum", "total") < 300) }}'


def review(project, answers):
    done = subprocess.run(
        [sys.executable, "-m", "asrun", "review"],
        input=answers,
        cwd=project.root,
        env=project.env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return Ran(done.returncode, done.stdout)


@pytest.fixture
def drifted(project):
    project.script(SCRIPT, "cases = { sum = {}, mean = {}, max = {} }").write(
        {
            "mkdocs.yml": BILINGUAL,
            "docs/a.en.md": f"Unrelated.\n\nIt counts {TOTAL},\nwhich is few{CLAIM}.\n",
            "docs/a.zh.md": f"无关。\n\n共 {TOTAL} 个，不算多{CLAIM}。\n",
        }
    )
    project.asrun("record").expect(0)
    project.edit("experiments/e.py", "290", "310")
    project.edit("experiments/e.py", "1.5", "2.5")
    return project


def test_a_cell_shows_its_diff_and_its_paragraphs_in_each_language(drifted):
    shown = review(drifted, "s\ns\n").expect(1, "2 drifted: 0 accepted, 2 left.").output
    first, second = shown.split("drift     ")[1:]
    for text in (
        "e/py/sum (cpu) [1/2]",
        "-total: 290\n    +total: 310",
        "docs/a.en.md:3\n      It counts [290 -> 310],\n      which is few[fails].",
        "docs/a.zh.md:3\n      共 [290 -> 310] 个，不算多[fails]。",
        f"fails: {CLAIM}\n        this claim is false.",
    ):
        assert text in first
    assert "Unrelated" not in shown
    assert "No page uses it." in second


def test_only_what_is_accepted_is_written(drifted):
    review(drifted, "maybe\ns\na\n").expect(1, "accepted  e/py/mean", "renewed   e/py/max")
    assert drifted.output("e/py/sum.cpu") == "total: 290\n"
    assert drifted.output("e/py/mean.cpu") == "mean: 2.5\n"
    review(drifted, "accept\n").expect(0, "1 drifted: 1 accepted, 0 left.")
    drifted.asrun("check").expect(0)
    review(drifted, "").expect(0, "No drift.")


@pytest.mark.parametrize("answers", ["a\nq\n", "a\n"])
def test_quitting_keeps_what_was_accepted(drifted, answers):
    review(drifted, answers).expect(1, "2 drifted: 1 accepted, 1 left.")
    assert drifted.output("e/py/sum.cpu") == "total: 310\n"
    assert drifted.output("e/py/mean.cpu") == "mean: 1.5\n"


def test_a_wrong_outcome_cannot_be_accepted(drifted):
    records = drifted.records()
    drifted.write({"experiments/e.py": "raise SystemExit(3)"})
    review(drifted, "a\na\na\n").expect(1, "expected ok, found error")
    assert drifted.records() == records
