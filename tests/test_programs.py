"""No program of the series passes for a case or a device that it has not run."""

import json
import re
import sys
import tomllib

import pytest
import tomlkit

from project import REPO, Project

pytestmark = pytest.mark.xdist_group("series")

EXPERIMENTS = REPO / "experiments"
MANUAL = ("hello", "blocks", "descent", "lookup", "programs")  # examples, kept short
# A program that does not compile never runs.
PROGRAMS = {
    f"{path.stem}-{name}": program
    for path in sorted(EXPERIMENTS.glob("*.toml"))
    if path.stem not in ("asrun", *MANUAL)
    for name, program in tomllib.loads(path.read_text("utf-8")).items()
    if program.get("expect") != "compile-error"
}
# One interpreter for all, since importing torch takes longer than all the runs together.
DRIVER = """
import json, os, runpy, sys
for script, case, device in json.loads(sys.argv[1]):
    sys.argv, os.environ["ASRUN_DEVICE"] = [script, case], device
    try:
        runpy.run_path(os.path.abspath(script), run_name="__main__")
        ending = "ok"
    except BaseException as error:
        ending = str(error)
    print("ended", json.dumps([script, case, ending]))
"""


def endings(tmp_path, runs):
    command = (sys.executable, "-B", "-c", DRIVER, json.dumps(runs))
    lines = Project(tmp_path).run(*command, cwd=EXPERIMENTS).expect(0).output.splitlines()
    found = [json.loads(line[6:]) for line in lines if line.startswith("ended ")]
    assert len(found) == len(runs) > 0
    return found


def scripts():
    """But the NPU's, which cannot start without one."""
    found = [program for program in PROGRAMS.values() if "script" in program]
    return [program for program in found if program.get("devices") != ["npu"]]


def test_a_script_refuses_a_misspelt_case(tmp_path):
    runs = [(p["script"], "misspelt", "cpu") for p in scripts() if "cases" in p]
    runs.append(("ops_torch.py", "inputs", "cpu"))  # a module of the table that prints nothing
    assert [run for run in endings(tmp_path, runs) if f"named {run[1]}" not in run[2]] == []


def test_a_script_uses_its_device_or_refuses_it(tmp_path):
    runs = [(p["script"], case, "elsewhere") for p in scripts() for case in p.get("cases", [""])]
    assert [run for run in endings(tmp_path, runs) if "elsewhere" not in run[2]] == []


def test_a_binary_refuses_a_misspelt_case_and_another_device(tmp_path):
    """The crates stay in the checkout, so what asrun has built there is not built again."""
    manifest = {}
    for name, program in PROGRAMS.items():
        if "crate" in program:
            cases = {case: {"devices": ["elsewhere"]} for case in program.get("cases", ["any"])}
            cases |= {"misspelt": {}} if "cases" in program else {}
            manifest[name] = {"crate": str(EXPERIMENTS / program["crate"]), "cases": cases}
            manifest[name] |= {key: program[key] for key in ("bin", "downloads") if key in program}
            manifest[name] |= (
                {"builds": ["release"]} if program.get("builds") == ["release"] else {}
            )
    project = Project(tmp_path).write(
        {
            "experiments/e.toml": tomlkit.dumps(manifest),
            "experiments/asrun.toml": '[devices.elsewhere]\nprobe = ["true"]\n',
        }
    )
    output = project.asrun("record").expect(1).output
    assert list(project.root.glob("experiments/records/**/*.txt")) == []
    # Each has failed for that reason, and for no other.
    cases = [case for program in manifest.values() for case in program["cases"]]
    misspelt = cases.count("misspelt")
    assert len(re.findall(r"named \W*misspelt", output)) == misspelt > 0
    assert len(re.findall(r"\b(?:not on|named) \W*elsewhere", output)) == len(cases) - misspelt
