"""The table's way past a spoiled GPU, on a device that is only a flag in the process."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MAIN = """
mod restart;

fn main() -> std::io::Result<()> {
    restart::delegate()?;
    let spoiled = std::cell::Cell::new(false);
    for key in std::env::args().skip(1) {
        let print = || {
            assert!(key != "crash", "no device");
            if key == "bad" {
                spoiled.set(true);
                eprintln!("thread 7: assertion failed");
            }
            println!("{key}: {}", if spoiled.get() { "error" } else { "fine" });
        };
        restart::line(print, || spoiled.get());
    }
    Ok(())
}
"""


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("restart")
    source = ROOT / "crates/pita-t/src/bin/ops_candle/restart.rs"
    (folder / "restart.rs").write_bytes(source.read_bytes())
    (folder / "main.rs").write_text(MAIN)
    program = folder / "table"
    rustc = ["rustc", "--edition=2024", folder / "main.rs", "-o", program]
    subprocess.run(rustc, cwd=ROOT, check=True)
    return lambda keys: subprocess.run([program, *keys.split()], capture_output=True, text=True)


@pytest.mark.parametrize("keys", ["a b", "bad a", "a bad bad b c bad d", "a bad"])
def test_a_row_that_spoils_the_device_fails_alone(table, keys):
    done = table(keys)
    lines = [f"{key}: {'error' if key == 'bad' else 'fine'}" for key in keys.split()]
    assert (done.returncode, done.stdout.splitlines(), done.stderr) == (0, lines, "")


def test_a_crash_still_fails_the_run(table):
    done = table("bad a crash b")
    assert (done.returncode, done.stdout) == (1, "bad: error\na: fine\n")
    assert "no device" in done.stderr
