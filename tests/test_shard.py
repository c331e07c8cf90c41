"""Dividing cells among machines, and merging what they record."""

import json
import shlex
import shutil
from collections import Counter

import pytest
import yaml

from asrun.model.site import Site
from asrun.run.shard import shard
from project import REPO, Project

DEVICES = "".join(f"[devices.{name}]\n" for name in ("cuda", "mps", "metal"))


def cases(count):
    return "".join(f"cases.c{n} = {{}}\n" for n in range(count))


def owners(project, count):
    site = Site(project.root)
    parts = [shard(site, site.cells, number, count) for number in range(1, count + 1)]
    assert sorted(c.file for part in parts for c in part) == sorted(c.file for c in site.cells)
    return {cell.file: number for number, part in enumerate(parts) for cell in part}


@pytest.mark.parametrize("count", [1, 2, 3, 7, 50])
def test_each_device_is_divided_evenly(project, count):
    project.script("", f'devices = ["cpu", "cuda"]\n{cases(30)}')
    project.write({"experiments/asrun.toml": DEVICES})
    found = owners(project, count)
    for device in ("cpu", "cuda"):
        sizes = Counter(number for file, number in found.items() if device in file)
        assert max(sizes.values()) - min(sizes[number] for number in range(count)) <= 1


def test_a_new_cell_moves_few_others(project):
    before = owners(project.script("", cases(100)), 4)
    after = owners(project.script("", f"cases.a = {{}}\n{cases(100)}"), 4)
    assert sum(after[file] != number for file, number in before.items()) <= 3


def test_a_library_is_compiled_in_one_shard_for_each_build(project):
    manifest = ""
    for crate, library in zip("abcd", ["candle", "burn"] * 2, strict=True):
        cargo = f'[package]\nname = "{crate}"\n[dependencies]\n{library} = "1"\n'
        project.write({f"{crate}/Cargo.toml": cargo, f"{crate}/src/main.rs": ""})
        manifest += f'[{crate}]\ncrate = "../{crate}"\nbuilds = ["debug", "release"]\n{cases(3)}'
    found = owners(project.write({"experiments/e.toml": manifest}), 4)
    compiles = {(n, file[2] in "ac", "debug" in file) for file, n in found.items()}
    assert len(compiles) == len({n for n, *_ in compiles}) == 4


@pytest.mark.parametrize("text", ["0/2", "3/2", "2", "a/b", "1/0"])
def test_a_bad_shard_is_refused(project, text):
    project.script("").asrun("check", "--shard", text).expect(2, f"'{text}' is not K/N")


def test_the_workflow_merges_by_copying_in_any_order(project, tmp_path):
    jobs = yaml.safe_load((REPO / ".github/workflows/matrix.yml").read_text())["jobs"]
    rows = [
        {"DEVICES": row["devices"], "SHARD": row["shard"]}
        for row in jobs["record"]["strategy"]["matrix"]["include"]
    ] + [jobs["record-gpu"]["env"], jobs["record-mac"]["env"]]
    step = next(step["run"] for step in jobs["record"]["steps"] if step.get("name") == "Record")
    project.script("print('old')", f'devices = ["cpu", "cuda", "mps", "metal"]\n{cases(2)}')
    project.write({"experiments/asrun.toml": DEVICES}).asrun("record").expect(0)
    project.edit("experiments/e.py", "old", "new")

    uploads = []
    for number, row in enumerate(rows):
        machine = Project(shutil.copytree(project.root, tmp_path / f"machine{number}"))
        temp = tmp_path / f"temp{number}"
        command = step
        for name, value in (row | {"RUNNER_TEMP": str(temp)}).items():
            command = command.replace(f"${name}", value)
        machine.asrun(*shlex.split(command)[1:]).expect(0)
        uploads += [path.relative_to(temp) for path in temp.rglob("*.txt")]
        shutil.copytree(temp, project.root / "experiments", dirs_exist_ok=True)

    assert len(uploads) == len(set(uploads)) == 8
    assert json.loads(project.asrun("status", "--format=json").output)["counts"] == {"current": 8}
    project.asrun("check", "--shard", "2/2").expect(0, "4 cells: 4 ok.")
