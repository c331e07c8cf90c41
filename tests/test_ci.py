"""This repository's own CI: between them, its parts leave no cell and no stale record out."""

import json
import re
import shlex
import subprocess
import sys

import pytest
import yaml

from project import REPO

SCRIPT = (REPO / ".ci/run").read_text()
GUARD = shlex.split(re.search(r"/asrun (status .*)", SCRIPT)[1])
SLOW = ("arm64", "avx2", "scratch", "lavapipe", "search", "timed")


def run(*command):
    return subprocess.run(command, cwd=REPO, capture_output=True, text=True).stdout


def cells(*options):
    report = run(sys.executable, "-m", "asrun", "status", "--format=json", *options)
    return json.loads(report)["cells"]


def checks(*targets):
    """Without the ARGS of `make test`, which a make inside it would inherit."""
    return re.findall(
        r"/asrun check (.*)", run("make", "--dry-run", "ARGS=", *targets).replace("\\\n", "")
    )


def test_each_cell_of_an_ordinary_linux_machine_is_checked_once():
    quick = checks(*shlex.split(re.search(r"make (check .*)", SCRIPT.replace("\\\n", ""))[1]))
    chosen = [c for line in quick + checks("check-slow") for c in cells(*shlex.split(line))]
    every = [cell["name"] for cell in cells() if cell["device"] in ("cpu", *SLOW)]
    assert sorted(cell["name"] for cell in chosen) == sorted(every)


def test_the_scheduled_workflow_runs_all_of_check_slow():
    job = yaml.safe_load((REPO / ".github/workflows/slow.yml").read_text())["jobs"]["check"]
    assert checks(*job["strategy"]["matrix"]["part"]) == checks("check-slow") != []


@pytest.mark.parametrize(("device", "missing"), [*((name, 1) for name in SLOW), ("cuda", 0)])
def test_a_stale_record_fails_and_only_a_gpu_may_lack_one(project, device, missing):
    config = "".join(f"[devices.{name}]\nprobe = ['true']\n" for name in (*SLOW, "cuda"))
    project.write({"experiments/asrun.toml": config}).script("print(1)", f"devices = ['{device}']")
    project.asrun(*GUARD).expect(missing)
    project.asrun("record").expect(0)
    project.asrun(*GUARD).expect(0)
    project.edit("experiments/e.py", "1", "2")
    project.asrun("status").expect(0)
    project.asrun(*GUARD).expect(1, "stale")
    (cell,) = json.loads(project.asrun(*GUARD, "--format=json").output)["cells"]
    assert cell["exit"] == 1
