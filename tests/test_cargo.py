"""Rust programs, through the real cargo."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from project import Project

OVERFLOW = 'fn main() { println!("{}", std::hint::black_box(250u8) + 40); }'
BOTH = 'builds = ["debug", "release"]\nexpect = { debug = "panic" }'
UNCHECKED = """
[profile.dev]
overflow-checks = false
panic = "abort"
[profile.dev.package.demo]
overflow-checks = false
[build]
rustflags = ["-C", "overflow-checks=off"]
"""


def test_all_four_outcomes(project):
    project.crate(
        """
        #[allow(unconditional_recursion)]
        fn deep(n: u64) -> u64 { deep(n + 1) + 1 }
        fn main() {
            match std::env::args().nth(1).unwrap().as_str() {
                "panic" => panic!("at {:p}", &Box::new(1)),
                "exit" => std::process::exit(3),
                "stack" => println!("{}", deep(0)),
                _ => println!("{}", std::env::var("ASRUN_DEVICE").unwrap()),
            }
        }
        """,
        """
        cases.ok = {}
        cases.panic = { expect = "panic" }
        cases.exit = { expect = "error" }
        cases.stack = { expect = "error" }
        cases.wrong = { example = "wrong", expect = "compile-error" }
        """,
    )
    project.write({"crate/examples/wrong.rs": 'fn main() { let _: u8 = "a"; }'})
    project.build('{{ output("e/rs") }}').expect(0)
    assert project.output("e/rs/ok.cpu.debug") == "cpu\n"
    assert "thread 'main' panicked at src/main.rs:5:20:\nat 0x_\n" in project.output(
        "e/rs/panic.cpu.debug"
    )
    assert "thread 'main' has overflowed its stack" in project.output("e/rs/stack.cpu.debug")
    assert project.output("e/rs/wrong.cpu.debug").startswith("error[E0308]")
    page = project.page()
    assert all(
        text in page.text for text in ("panic, exit 101", "exit 3", "SIGABRT", "compile error")
    )
    alarms = "".join(found.text for found in page.select(".asrun-alarm"))
    assert "panicked" in alarms and "E0308" in alarms
    project.asrun("check").expect(0)


@pytest.mark.parametrize("source", ["environment", "parent folder", "cargo home"])
def test_settings_from_outside_do_not_remove_a_panic(project, tmp_path, source):
    project.crate(OVERFLOW, BOTH)
    env = {
        "environment": {
            "RUSTFLAGS": "-C overflow-checks=off",
            "CARGO_PROFILE_DEV_OVERFLOW_CHECKS": "false",
            "RUSTUP_TOOLCHAIN": "no-such-toolchain",
            "RUST_BACKTRACE": "1",
            "CARGO_TERM_COLOR": "always",
        },
        "parent folder": {},
        "cargo home": {"CARGO_HOME": str(tmp_path / "home")},
    }[source]
    folder = {"parent folder": ".cargo", "cargo home": "home"}.get(source, "unused")
    project.write({f"../{folder}/config.toml": UNCHECKED}).asrun("record", **env).expect(0)
    assert project.output("e/rs/cpu.release") == "34\n"
    assert project.output("e/rs/cpu.debug").splitlines()[2:] == [
        "attempt to add with overflow",
        "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace",
    ]


def test_the_repositorys_own_settings_count(project):
    project.crate(OVERFLOW, BOTH).asrun("record").expect(0)
    project.write({".cargo/config.toml": "[profile.dev]\noverflow-checks = false"})
    project.asrun("status").expect(1, ".cargo/config.toml changed")
    project.asrun("check").expect(1, "expected panic, found ok")


def test_moved_cargo_folders_give_the_same_record(project, tmp_path):
    source = "fn main() { smallvec::SmallVec::<[u8; 1]>::new().remove(5); }"
    project.crate(source, 'expect = "panic"', '[dependencies]\nsmallvec = "=1.13.2"')
    project.asrun("record").expect(0)
    assert "panicked at smallvec-1.13.2/src/lib.rs:" in project.output("e/rs/cpu.debug")
    # Another home, whose configuration sends cargo to a local mirror.
    vendor = project.run("cargo", "vendor", "-q", tmp_path / "mirror", cwd=project.root / "crate")
    vendor.expect(0)
    mirror = f'[source.crates-io]\nreplace-with = "m"\n[source.m]\ndirectory = "{tmp_path}/mirror"'
    project.write({"../new home/config.toml": mirror})
    moved = {"CARGO_HOME": str(tmp_path / "new home"), "CARGO_TARGET_DIR": str(tmp_path / "t t")}
    project.asrun("check", **moved).expect(0)


def test_rust_src_does_not_change_an_error(project, tmp_path):
    project.crate("fn main() { let _ = Some(); }", 'expect = "compile-error"')
    project.asrun("record").expect(0)
    assert "/rustc/library/core/src/option.rs" in project.output("e/rs/cpu.debug")
    # The same toolchain with rust-src, or without it: whichever this machine's is not.
    real = Path(project.run("rustc", "--print", "sysroot").output.strip())
    name = project.run("rustup", "show", "active-toolchain").output.split()[0]
    twin = tmp_path / "rustup/toolchains" / name
    twin.mkdir(parents=True)
    for part in ("bin", "lib"):
        shutil.copytree(
            real / part,
            twin / part,
            ignore=shutil.ignore_patterns("src"),
            copy_function=link_or_copy,
        )
    if not (real / "lib/rustlib/src").exists():
        for crate in ("std/src/lib.rs", "core/src/option.rs"):
            project.write({twin / "lib/rustlib/src/rust/library" / crate: ""})
    home = {"RUSTUP_HOME": str(tmp_path / "rustup")}
    plain = [project.run("rustc", "crate/src/main.rs", **env).output for env in ({}, home)]
    assert plain[0] != plain[1] and all("E0061" in output for output in plain)
    project.asrun("check", **home).expect(0)


def link_or_copy(source, copy):
    try:
        os.link(source, copy)
    except OSError:
        shutil.copy2(source, copy)


def test_feature_sets_at_once_each_run_their_own_binary(project):
    project.crate(
        'fn main() { println!("{} {}", cfg!(feature = "a"), cfg!(feature = "gpu")); }',
        'cases.a = { features = ["a"] }\ncases.none = {}\ncases.gpu = { devices = ["gpu"] }',
        "[features]\na = []\ngpu = []",
    )
    project.write(
        {"experiments/asrun.toml": '[devices.gpu]\nfeatures = ["gpu", "not-in-the-crate"]'}
    )
    commands = [
        (sys.executable, "-m", "asrun", "record", f"e/rs/{c}") for c in ("a", "none", "gpu")
    ]
    for process in [project.start(*command) for command in commands]:
        assert "1 recorded" in process.communicate()[0]
    outputs = [project.output(f"e/rs/{cell}.debug") for cell in ("a.cpu", "none.cpu", "gpu.gpu")]
    assert outputs == ["true false\n", "false false\n", "false true\n"]
    project.asrun("check").expect(0)


def test_checkouts_that_share_a_target_folder_run_their_own_code(project, tmp_path):
    other = Project(tmp_path / "other", project.env).crate('fn main() { println!("other"); }')
    project.crate('fn main() { println!("first"); }').asrun("record").expect(0)
    other.asrun("record").expect(0)
    assert other.output("e/rs/cpu.debug") == "other\n"
    project.asrun("check").expect(0)


def test_a_changed_source_with_an_old_time_is_rebuilt(project):
    project.crate('fn main() { println!("{}", demo::N); }')
    project.write({"crate/src/lib.rs": "pub const N: u8 = 1;"}).asrun("record").expect(0)
    project.edit("crate/src/lib.rs", "1", "2")
    os.utime(project.root / "crate/src/lib.rs", (1e9, 1e9))
    project.asrun("record").expect(0)
    assert project.output("e/rs/cpu.debug") == "2\n"


@pytest.mark.parametrize("expect", ["ok", "compile-error"])
def test_what_makes_a_binary_stale(project, expect):
    body = "part::f()" if expect == "ok" else "part::g()"
    project.write(
        {
            "crate/src/part.rs": 'pub fn f() { println!("{}", include_str!("text.txt")); }\n',
            "crate/src/text.txt": "text\n",
            "crate/src/bin/other.rs": "fn main() {}\n",
            "helper/Cargo.toml": '[package]\nname = "helper"\nversion = "0.1.0"\nedition = "2021"\n',
            "helper/src/lib.rs": "//\n",
        }
    )
    project.crate(
        f"mod part;\nfn main() {{ {body} }}",
        f'bin = "demo"\nexpect = "{expect}"',
        '[dependencies]\nhelper = { path = "../helper" }\n',
    )
    project.asrun("record").expect(0)
    for name, old, new, stale in [
        ("crate/src/part.rs", "pub", " pub", True),
        ("crate/src/text.txt", "text", "more", True),
        ("helper/src/lib.rs", "\n", "// more", True),
        ("helper/Cargo.toml", "2021", "2018", True),
        ("crate/Cargo.toml", '"../helper"', '"../helper", default-features = false', True),
        ("crate/Cargo.toml", "[dependencies]", "[profile.dev]\nopt-level = 1\n[dependencies]", True),
        ("crate/Cargo.lock", '"helper"\nversion = "0.1.0"', '"helper"\nversion = "0.2.0"', True),
        ("rust-toolchain.toml", "1.95.0", "1.96.0", True),
        ("crate/src/bin/other.rs", "{}", "{ }", False),
        ("crate/Cargo.toml", "[dependencies]", "keywords = ['x']\n[profile.release]\nlto = true\n[dependencies]", False),
        ("crate/Cargo.lock", "[[package]]", '[[package]]\nname = "x"\nversion = "1.0.0"\n\n[[package]]', False),
    ]:  # fmt: skip
        before = project.read(name)
        ran = project.write({name: before.replace(old, new, 1).encode()}).asrun("status", PATH="")
        ran.expect(1, f"{name} changed") if stale else ran.expect(0)
        project.write({name: before.encode()})


def test_a_library_that_does_not_build_is_no_compile_error_of_the_binary(project):
    project.crate("fn main() {}", 'expect = "compile-error"').write({"crate/src/lib.rs": "oops"})
    project.asrun("record").expect(2, "crate/Cargo.toml: the crate does not build", "src/lib.rs:1")
    assert project.records() == {}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("no cargo", "cargo is not installed"),
        ("no toolchain", "rustup toolchain install 1.1.0"),
        ("no lock", "cargo generate-lockfile"),
        ("old lock", "Run `cargo update --workspace`"),
        ("no binary", "unknown bin 'demoo'. Did you mean 'demo'?"),
    ],
)
def test_a_fault_in_set_up_is_named(project, fault, message):
    project.crate("fn main() {}", 'bin = "demoo"' if fault == "no binary" else "")
    if fault == "no toolchain":
        project.edit("rust-toolchain.toml", "1.95.0", "1.1.0")
    if fault == "no lock":
        (project.root / "crate/Cargo.lock").unlink()
    if fault == "old lock":
        project.edit("crate/Cargo.toml", "0.1.0", "0.2.0")
    project.asrun("check", **({"PATH": ""} if fault == "no cargo" else {})).expect(2, message)


def test_one_cargo_call_builds_a_crates_binaries(project, tmp_path):
    project.write({f"crate/src/bin/{name}.rs": "fn main() {}" for name in "ab"})
    project.crate("fn main() {}", 'cases.a = { bin = "a" }\ncases.b = { bin = "b" }')
    spy = f'#!/bin/sh\necho "$1" >> "{tmp_path}/calls"\nexec "{shutil.which("cargo")}" "$@"\n'
    project.write({"../spy/cargo": spy})
    (tmp_path / "spy/cargo").chmod(0o755)
    for _ in range(2):
        project.build(PATH=f"{tmp_path}/spy:{os.environ['PATH']}").expect(0)
    assert project.read("../calls") == "build\n"
