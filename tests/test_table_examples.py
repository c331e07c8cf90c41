"""Every program that the operation table offers runs, and gives what its row shows."""

import json
import os
import re
import shutil
import subprocess
import warnings

import pytest

from asrun.api import Evidence, Site, target_folder
from asrun.model import Selector
from asrun.page.parity.directive import parity
from asrun.page.parity.line import parse
from asrun.page.parity.verdicts import differences
from project import REPO

pytestmark = pytest.mark.xdist_group("series")
TEMPLATES = {
    "ops/torch": "ops/torch.py.jinja",
    "ops/candle": "ops/candle.rs.jinja",
    "ops/burn": "ops/burn.rs.jinja",
}
FIXES = {"ops/candle": "ops/candle-fixed", "ops/burn": "ops/burn-fixed"}
# Each program becomes a module, whose `println!` also notes its tensors for a keyed line.
HARNESS = """
#![allow(warnings)]
#[path = "../keyed.rs"]
mod keyed;
thread_local!(static SEEN: std::cell::RefCell<Vec<Option<TYPE>>> = Default::default());
macro_rules! println {
    ($text:literal) => { crate::SEEN.with_borrow_mut(|seen| seen.push(None)) };
    ($text:literal, $($tensor:expr),+) => {{
        $(match &$tensor { tensor => {
            tensor.to_string();
            crate::SEEN.with_borrow_mut(|seen| seen.push(Some(NOTE)));
        }})+
    }};
}
// A process for each, since a panic can poison a library's locks.
fn main() {
    if let Some(at) = std::env::args().nth(1) {
        return PROGRAMS[at.parse::<usize>().unwrap()]();
    }
    for at in 0..PROGRAMS.len() {
        let mut command = std::process::Command::new(std::env::current_exe().unwrap());
        command.arg(at.to_string()).status().unwrap();
    }
}
"""
RUST = {
    "ops/candle": ("pita-t", "candle_core::Tensor", "(*tensor).clone()", "main()?; Ok(SEEN)"),
    "ops/burn": ("pita-b", "burn::tensor::TensorData", "tensor.to_data()", "main(); SEEN"),
}


@pytest.fixture(scope="module")
def examples():
    table = parity(
        Evidence(Site(REPO)),
        *TEMPLATES,
        where=Selector.of({"device": "cpu", "build": "debug"}),
        inputs="ops/inputs",
        examples=TEMPLATES,
        fixes=FIXES,
    )
    found = {address: {} for address in TEMPLATES}
    for row in table.rows:
        offered = table.examples_of(row)
        fixes = [fix for _, fix in table.fixes_of(row)]
        assert {e.answer.side.address for e in offered} == {
            answer.side.address for answer in [*row.answers, *fixes] if answer.lines
        }, row.name
        for example in offered:
            key = f"{'fixed.' if example.mends else ''}{example.answer.lines[example.input].key}"
            found[(example.mends or example.answer).side.address][key] = example
    return found


def disagreements(examples, output):
    printed = {line.key: line for line in map(parse, output.splitlines())}
    wrong = {}
    for key, example in examples.items():
        shown, line = example.answer.lines[example.input], printed[key]
        tolerance = example.answer.entry.status.cell.settings.tolerance
        if differences(shown, line, tolerance):
            wrong[key] = line.text, shown.text
    return wrong


def test_the_python_programs(examples, monkeypatch, capsys):
    monkeypatch.syspath_prepend(REPO / "experiments")
    import keyed

    def run(text):
        seen = []
        exec(text, {"print": lambda *results: seen.extend(results)})
        return seen

    with warnings.catch_warnings(action="ignore"):
        for key, example in examples["ops/torch"].items():
            keyed.show(key, lambda text=example.text: run(text))
    output = capsys.readouterr().out
    assert "is not defined" not in output
    assert disagreements(examples["ops/torch"], output) == {}


def as_one_binary(examples, address):
    _, type, note, call = RUST[address]
    code = HARNESS.replace("TYPE", type).replace("NOTE", note)
    main, run = "", call.replace("SEEN", "SEEN.take()")
    for at, (key, example) in enumerate(examples[address].items()):
        text = re.sub(r"(?m)^fn main", "pub fn main", example.text)
        code += f"mod m{at} {{ // {key}\n{text}\n}}\n"
        main += f"|| keyed::show({json.dumps(key)}, || {{ m{at}::{run} }}),\n"
    return f"{code}const PROGRAMS: &[fn()] = &[\n{main}];\n"


@pytest.mark.parametrize("address", RUST)
def test_the_rust_programs(examples, address, tmp_path):
    """In a copy of the workspace, so that the libraries are not compiled again."""
    crate = RUST[address][0]
    shutil.copytree(REPO / "crates", tmp_path / "crates", ignore=shutil.ignore_patterns("target"))
    shutil.copy(REPO / "rust-toolchain.toml", tmp_path)
    source = tmp_path / "crates" / crate / "src/bin/pasted.rs"
    source.write_text(as_one_binary(examples, address), "utf-8")
    ran = subprocess.run(
        ["cargo", "run", "--quiet", "--locked", "--package", crate, "--bin", "pasted"],
        cwd=tmp_path / "crates",
        env=os.environ | {"CARGO_TARGET_DIR": str(target_folder()), "CARGO_INCREMENTAL": "0"},
        capture_output=True,
        encoding="utf-8",
    )
    assert ran.returncode == 0, ran.stderr
    assert disagreements(examples[address], ran.stdout) == {}
