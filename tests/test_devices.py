"""Devices with a runner, compiler flags or a target, through the real cargo and qemu."""

import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from asrun.base import processor
from project import REPO

ARM = "aarch64-unknown-linux-gnu"
QEMU = 'runner = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]'
WRAP = '#!/bin/sh\necho "wrapped $1"\nshift\nexec "$@"\n'
FLAGS = 'fn main() { println!("{} {}", cfg!(ours), cfg!(theirs)); }'
ON_BOARD = 'devices = ["board"]'


def has_target(triple):
    asked = ["rustc", "--print=target-libdir", f"--target={triple}"]
    return Path(subprocess.check_output(asked, cwd=REPO, text=True).strip()).is_dir()


@pytest.fixture
def arm():
    tools = map(shutil.which, ("qemu-aarch64", "aarch64-linux-gnu-gcc"))
    if not (platform.machine() == "x86_64" and all(tools) and has_target(ARM)):
        pytest.skip(f"needs qemu-user, gcc-aarch64-linux-gnu and `rustup target add {ARM}`")


def board(project, *settings):
    return project.write({"experiments/asrun.toml": "\n".join(["[devices.board]", *settings])})


def wrapped(project, *settings):
    board(project, 'runner = ["./wrap.sh", "a b"]', *settings).write({"experiments/wrap.sh": WRAP})
    (project.root / "experiments/wrap.sh").chmod(0o755)
    return project


def by_hand(project):
    """What the command under the page's output prints."""
    command = project.page().select_one(".asrun-command code").text
    return project.run("sh", "-c", command).expect(0).output


def test_a_runner_goes_before_a_script_and_is_an_input(project):
    source = "import os\nprint(os.environ['ASRUN_DEVICE'])"
    wrapped(project).script(source, 'devices = ["cpu", "board"]').asrun("record").expect(0)
    assert project.output("e/py/board") == "wrapped a b\nboard\n"
    assert project.output("e/py/cpu") == "cpu\n"

    project.edit("experiments/wrap.sh", "wrapped", "packed")
    project.asrun("status", "--require", "board").expect(1, "experiments/wrap.sh changed")
    wrapped(project, 'runs_as = "cpu"').asrun("status", "--require", "board").expect(1)
    project.asrun("record").expect(0)
    assert project.output("e/py/board") == "wrapped a b\ncpu\n"
    project.edit("experiments/asrun.toml", "a b", "c")
    project.asrun("status", "--require", "board").expect(1, "the device board in asrun.toml or")
    project.asrun("status").expect(0)


def test_a_runner_holds_for_the_cpu_although_its_scripts_could_fork(project):
    project.write({"experiments/asrun.toml": 'devices.cpu.runner = ["env", "SEEN=yes"]'})
    project.script("import os, yaml\nprint(os.environ['SEEN'])").asrun("record").expect(0)
    assert project.output("e/py/cpu") == "yes\n"


def test_without_its_runner_a_device_is_not_here(project):
    board(project, 'runner = ["no-such-emulator"]').script("print(1)", ON_BOARD)
    project.asrun("record").expect(0, "skipped")
    project.asrun("record", "--require", "board").expect(2, "runner no-such-emulator is missing")
    assert not project.records()


def test_a_record_names_what_ran_it_and_that_is_never_compared(project):
    wrapped(project).script("print(1)", ON_BOARD)
    project.build('{{ provenance("e") }}').expect(0)
    assert f"{processor.name()}, ./wrap.sh 'a b'" in project.page().text

    wrapped(project, 'identify = ["cat", "name"]').write({"experiments/name": "<b>X1\nof two\n"})
    project.asrun("status", "--require", "board").expect(0)
    project.asrun("check", "--require", "board").expect(0)
    project.script("print(2)", ON_BOARD).build().expect(0)
    assert "<b>X1, ./wrap.sh" in project.page().text
    assert processor.name() not in project.page().text
    project.write({"experiments/name": "X2"}).asrun("check", "--require", "board").expect(0)

    (project.root / "experiments/name").unlink()
    project.asrun("check").expect(2, "asrun.toml:3", "names the hardware of 'board' failed: cat")


@pytest.mark.parametrize("table", ["build", "target.'cfg(unix)'"])
def test_rustflags_add_to_the_repositorys_and_spare_build_scripts(project, table):
    wrapped(project, 'rustflags = ["--cfg", "theirs"]')
    project.write(
        {
            ".cargo/config.toml": f'[{table}]\nrustflags = ["--cfg", "ours", "-Awarnings"]',
            "crate/build.rs": "#![allow(warnings)]\nfn main() { assert!(!cfg!(theirs)); }",
        }
    )
    project.crate(FLAGS, 'devices = ["cpu", "board"]')
    project.build('{{ output("e/rs", device="board") }}').expect(0)
    assert project.output("e/rs/cpu.debug") == "true false\n"
    assert project.output("e/rs/board.debug") == "wrapped a b\ntrue true\n" == by_hand(project)

    project.edit("experiments/asrun.toml", "theirs", "others")
    project.asrun("status", "--require", "board").expect(1)
    project.asrun("record").expect(0)
    assert project.output("e/rs/board.debug") == "wrapped a b\ntrue false\n"


def test_devices_keep_their_own_artifacts(project, tmp_path):
    """The build script declares no variable, so cargo would not run it again for one."""
    devices = """
        devices.a.rustflags = ["--cfg", "theirs"]
        devices.b.build_env = { WORD = "bee" }
        devices.c.build_env = { WORD = "sea" }
    """
    script = """fn main() {
        println!("cargo::rustc-env=SAID={}", std::env::var("WORD").unwrap_or_default());
    }"""
    project.write({"experiments/asrun.toml": devices, "crate/build.rs": script})
    source = 'fn main() { println!("{} {}", cfg!(theirs), env!("SAID")); }'
    project.crate(source, 'devices = ["cpu", "a", "b", "c"]')
    project.env["CARGO_TARGET_DIR"] = str(tmp_path / "target")
    project.asrun("record").expect(0)
    printed = [project.output(f"e/rs/{name}.debug").split() for name in ("cpu", "a", "b", "c")]
    assert printed == [["false"], ["true"], ["false", "bee"], ["false", "sea"]]

    def built():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("target/**/deps/demo-*")}

    before = built()
    project.asrun("check").expect(0)
    assert before and built() == before


def test_a_device_limits_its_builds(project):
    cases = 'cases.both.builds = ["debug", "release"]\ncases.one.expect = { release = "ok" }'
    board(project, 'builds = ["release"]').crate("fn main() {}", f"{ON_BOARD}\n{cases}")
    listed = project.asrun("status").expect(0, "both (board release)", "one (board release)")
    assert "debug" not in listed.output


def test_arm_under_qemu(project, arm):
    source = """fn main() {
        let data = std::fs::read_to_string("data.txt").unwrap();
        let old = std::path::Path::new("old.txt").exists();
        print!("{} {} {old} {data}", std::env::consts::ARCH, env!("BUILT"));
        assert!(std::env::args().nth(1).unwrap() != "panic");
    }"""
    script = """fn main() {
        println!("cargo::rerun-if-changed=build.rs");
        println!("cargo::rustc-env=BUILT={}", std::fs::read_to_string("word.txt").unwrap());
    }"""
    board(project, f'target = "{ARM}"', QEMU, 'rustflags = ["-C", "target-feature=+fp16"]')
    project.write({"crate/data.txt": "1\n", "crate/build.rs": script, "crate/word.txt": "one"})
    project.crate(source, f'{ON_BOARD}\ncases.ok = {{}}\ncases.panic.expect = "panic"')
    project.asrun("record", "--require", "board").expect(0)
    assert project.output("e/rs/ok.board.debug") == "aarch64 one false 1\n"
    header = project.read("experiments/records/e/rs/ok.board.debug.txt")
    assert "runner: qemu-aarch64 -L /usr/aarch64-linux-gnu\n" in header
    assert "observed: yes" in header and header.count("/usr") == 1 and "-lm" not in header

    for name, text in {"data.txt": "2\n", "old.txt": "", "word.txt": "two"}.items():
        project.write({f"crate/{name}": text})
        project.asrun("status", "--require", "board").expect(1, f"crate/{name}")
    project.edit("experiments/asrun.toml", "runner", 'linker = "aarch64-linux-gnu-gcc"\nrunner')
    project.asrun("record", "--require", "board").expect(0)
    project.write({"crate/word.txt": "three"})  # which the build script does not declare
    project.build('{{ output("e/rs/ok") }}').expect(0)
    assert project.output("e/rs/ok.board.debug") == "aarch64 three true 2\n" == by_hand(project)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ([QEMU, 'linker = "no-such-gcc"'], "needs the linker no-such-gcc"),
        ([QEMU, 'linker = "cc"'], f"cc cannot link for {ARM}"),
        ([], "Give the device a 'runner'"),
    ],
)
def test_what_the_machine_lacks_is_no_outcome(project, arm, settings, advice):
    if not settings and Path("/proc/sys/fs/binfmt_misc/qemu-aarch64").exists():
        pytest.skip("this kernel starts qemu by itself")
    expect = f'expect = "{"compile-error" if settings else "error"}"'
    board(project, f'target = "{ARM}"', *settings).crate("fn main() {}", f"{ON_BOARD}\n{expect}")
    project.asrun("record", "--require", "board").expect(2, advice)
    assert not project.records()


def test_a_missing_target_is_told_from_a_misspelt_one(project):
    board(project, 'target = "sparcv9-sun-solaris"').crate("fn main() {}", ON_BOARD)
    project.asrun("record").expect(0, "skipped")
    project.asrun("record", "--require", "board").expect(2, "rustup target add sparcv9-sun-solaris")
    board(project, 'target = "arm64"').asrun("record").expect(2, "Rust has no target 'arm64'")


def test_builds_by_device(project):
    builds = 'devices = ["cpu", "board"]\nbuilds = { cpu = ["release"] }\nexpect = { debug = "ok" }'
    board(project, "").crate("fn main() {}", builds)
    project.asrun("status").expect(1, "(cpu release)", "(board debug)", "2 cells")
    project.edit("experiments/e.toml", "{ cpu =", "{ cpo =")
    project.asrun("status").expect(2, "e.toml:4:", "Did you mean 'cpu'?")


def test_a_runners_failure_is_not_the_scripts(project):
    wrapped(project).script("exit(3)", f'{ON_BOARD}\nexpect = "error"').asrun("record").expect(0)
    before = project.records()
    for text, said in {
        "#!/bin/sh\necho unplugged; exit 3": "unplugged",
        "#!/bin/sh\r\n": "CRLF",
    }.items():
        project.write({"experiments/wrap.sh": text}).asrun("record").expect(1, "runner fails", said)
    assert project.records() == before


def test_an_emulators_failure_is_not_the_binarys(project, arm):
    board(project, f'target = "{ARM}"', QEMU)
    project.crate("fn main() { std::process::exit(255) }", f'{ON_BOARD}\nexpect = "error"')
    project.asrun("record").expect(0, "1 recorded")
    before = project.records()
    project.edit("experiments/asrun.toml", "/usr/aarch64-linux-gnu", str(project.root))
    project.asrun("record").expect(1, "runner fails", "ld-linux-aarch64")
    assert project.records() == before
