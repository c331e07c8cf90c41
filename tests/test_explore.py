"""The operation table's one file of inputs, and the search for inputs that it lacks."""

import re
import subprocess
import sys

import pytest

from project import REPO

pytestmark = pytest.mark.xdist_group("series")


def explore(*args):
    command = [sys.executable, "-m", "explore", *args]
    return subprocess.run(command, cwd=REPO, capture_output=True, text=True)


def sets(folder, suffix):
    texts = [path.read_text("utf-8") for path in (REPO / folder).glob(f"*.{suffix}")]
    return dict(re.findall(r'\(\s*"([\w.]+)",\s+([A-Z]+),', "".join(texts)))


def test_the_three_programs_name_the_same_set_for_a_row():
    torch = sets("experiments/ops", "py")
    for folder in ("crates/pita-t/src/bin/ops_candle", "crates/pita-b/src/bin/ops_burn"):
        theirs = sets(folder, "rs")
        assert len(theirs) > 200
        assert theirs == {row: torch[row] for row in theirs}


def test_every_input_belongs_to_a_row_or_to_a_set():
    """A misspelt owner would drop its input from all three programs, and nothing would tell."""
    torch = sets("experiments/ops", "py")
    owners = re.findall(r"(?m)^([^\s#@]+)@", (REPO / "crates/shared/inputs.txt").read_text("utf-8"))
    assert set(owners) - {*torch, *torch.values()} == set()


def test_the_search_finds_wrong_gradients_on_odd_sizes_by_itself():
    ran = explore("avg_pool2d", "conv2d.stride", "--library=candle", "--afresh")
    found = dict(re.findall(r"(?m)^(\S+): grad \[\d+, \d+, (\d+, \d+)\]", ran.stdout))
    assert ran.returncode == 1, ran.stderr
    assert found.keys() == {"avg_pool2d@candle_values", "conv2d.stride@candle_error"}
    for sides in found.values():
        assert any(int(side) % 2 for side in sides.split(","))


def test_neither_rounding_nor_what_the_table_shows_is_a_finding():
    ran = explore("avg_pool2d", "sum", "--library=candle")
    assert (ran.returncode, ran.stdout) == (
        0,
        "# Searches: 2, each with 200 inputs. Findings: 0.\n",
    )


def test_a_misspelt_row_is_refused():
    ran = explore("avgpool2d")
    assert ran.returncode == 2
    assert "avg_pool2d" in ran.stderr
