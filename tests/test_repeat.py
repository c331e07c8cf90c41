"""`asrun record --repeat` finds what varies, and its cures work."""

import re

import pytest

# `run` counts the runs, in a file outside the site.
COUNTING = """
import os, pathlib
log = pathlib.Path(os.environ["LOG"])
run = log.stat().st_size if log.exists() else 0
log.write_text("x" * (run + 1))
"""


@pytest.fixture
def repeat(project, tmp_path):
    def record(source, settings=""):
        project.script(COUNTING + source, f'pass_env = ["LOG"]\n{settings}')
        return project.asrun("record", "--repeat", "3", LOG=str(tmp_path / "log"))

    return record


def test_a_steady_cell_is_recorded_after_every_run(project, repeat, tmp_path):
    repeat("print(1)").expect(0, "1 cell: 1 recorded.")
    assert project.output("e/py/cpu") == "1\n"
    assert (tmp_path / "log").read_text() == "xxx"


def test_a_timing_gets_a_mask_that_works(project, repeat):
    source = """print("total: 3"); print(f"it's done (in {1.5 + run} s)")"""
    ran = repeat(source).expect(1, "e.toml:1: e/py (cpu) varies", "line 2: it's done (in 2.5 s)")
    assert "line 1" not in ran.output and "tolerance" not in ran.output
    assert "1 cell: 1 flaky." in ran.output and not project.records()
    repeat(source, re.search(r"mask = \[.*", ran.output)[0]).expect(0)
    assert project.output("e/py/cpu") == "total: 3\nit's done (in <masked> s)\n"


def test_rounding_gets_a_tolerance_that_works(repeat):
    source = "print('sum:', 0.5 + run * 1e-8)"
    ran = repeat(source).expect(1, "give it a seed")
    repeat(source, re.search(r"tolerance = .*", ran.output)[0]).expect(0)


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("print(*['a', 'b'][:: 1 if run % 2 else -1], sep='\\n')", "Only their order varies."),
        ("print('more\\n' * (run % 2), end='')", "more"),
        ("assert run % 3 != 2", "1 of them failed"),
        ("print('same'); print(run)", "a label of its own"),
    ],
)
def test_other_variations_leave_the_old_record(project, repeat, source, said):
    project.script("print(1)").asrun("record").expect(0)
    before = project.records()
    repeat(source).expect(1, "flaky", said)
    assert project.records() == before


def test_no_run_is_a_fork(project):
    # Forks of one warm process share the addresses of what it imported.
    project.script("import yaml\nprint('address:', id(yaml))\n")
    project.asrun("record", "--repeat", "3").expect(1, "line 1: address:")
