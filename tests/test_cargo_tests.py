"""The keys `test`, `lib` and `warnings`."""

import os
import re
import shutil
import sys

import pytest
from bs4 import BeautifulSoup

from project import Project, wait_for
from test_packs import DEVICE, Machine, pack, recorded_directly
from test_serve import fetch, serving

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the tests need observation")
LIB = """
pub fn one() -> u8 { 1 }
#[test] fn unit_b() { println!("said {}", std::env::var("ASRUN_DEVICE").unwrap()) }
#[test] fn unit_a() { assert_ne!(std::env::var("FAIL").ok().as_deref(), Some("unit")) }
#[test] #[ignore] fn aborts() { std::process::abort() }
"""
DOC = """
/// ```
/// assert_ne!(std::env::var("FAIL").ok().as_deref(), Some("doc"));
/// assert!(std::env::var("HTTPS_PROXY").is_err() && !std::path::Path::new("doc.txt").exists());
/// ```
"""
STARTS = """
#[test] fn starts() {
    let ran = std::process::Command::new(env!("CARGO_BIN_EXE_demo")).output().unwrap();
    assert_eq!(ran.stdout, b"1");
}
"""
MAIN = 'fn main() { print!("{}", demo::one()) }\n#[test] fn of_main() {}'


def library(project, source, settings, main="fn main() {}"):
    return project.crate(main, settings).write({"crate/src/lib.rs": source})


def by_cargo(project, *args, **env):
    """What `cargo test` prints, without its status lines and its noise."""
    own = {"CARGO_TARGET_DIR": str(project.root / "../plain"), "RUST_TEST_THREADS": "1"}
    own |= {"RUST_BACKTRACE": "0", "ASRUN_DEVICE": "cpu"}
    words = "env", "-u", "HTTPS_PROXY", "cargo", "test", *args
    text = project.run(*words, cwd=project.root / "crate", **own, **env).output
    text = re.sub(r"(?s)\A.*? Finished [^\n]*\n", "", text)
    text = re.sub(
        r"(?m)(?<=\.rs) \(/.*\)$|; finished in .*|(?<=') \(\d+\)|^all doctests.*\n", "", text
    )
    return re.sub(r"rustdoctest\w+", "rustdoctest_", text).rstrip("\n") + "\n"


def test_a_record_is_what_cargo_test_prints(project):
    cases = """
        test = true
        cases.all = {}
        cases.filtered.test = "unit_"
        cases.shown = { lib = true, args = ["--show-output"] }
        cases.file.test = "tests/a/main.rs"
        cases.bin.bin = "demo"
        cases.unit = { env.FAIL = "unit", expect = "error" }
        cases.doc = { env.FAIL = "doc", expect = "error" }
        cases.aborts = { lib = true, args = ["--ignored"], expect = "error" }
    """
    library(project, DOC + LIB, cases, MAIN).edit("crate/Cargo.toml", "2021", "2024")
    project.write({"crate/tests/z.rs": STARTS, "crate/tests/a/main.rs": "#[test] fn a() {}"})
    # Neither a proxy nor configuration from outside the repository reaches a test.
    outside = '[term]\nquiet = true\n[build]\nrustdocflags = ["--bad"]\n'
    project.write({"../.cargo/config.toml": outside + "[target.'cfg(all())']\nrunner = 'false'"})
    project.asrun("record", HTTPS_PROXY="http://localhost:1").expect(0, "8 recorded")
    shutil.rmtree(project.root / "../.cargo")
    for case, args in {
        "all": [],
        "filtered": ["unit_"],
        "shown": ["--lib", "--", "--show-output"],
        "file": ["--test", "a"],
        "bin": ["--bin", "demo"],
        "unit": [],
        "doc": [],
    }.items():
        assert project.output(f"e/rs/{case}.cpu.debug") == by_cargo(project, *args, FAIL=case)
    assert "Doc-tests demo\n\nrunning 1 test" in project.output("e/rs/all.cpu.debug")
    assert project.output("e/rs/aborts.cpu.debug").endswith("(signal: 6, SIGABRT)\n")
    assert "observed: no" not in project.read("experiments/records/e/rs/doc.cpu.debug.txt")
    project.write({"crate/doc.txt": ""}).asrun("status", "--no-stale").expect(1, "crate/doc.txt")
    project.write({"crate/tests/new.rs": ""})
    project.asrun("status", "--no-stale", "e/rs/filtered").expect(1, "the tests of crate/Cargo")


def test_tests_come_from_the_present_sources_and_leave_a_binarys_inputs_alone(project):
    source = "pub fn one() -> u8 { 1 }\n#[cfg(test)] mod checks;"
    library(project, source, "cases.test.test = true\ncases.run = {}", MAIN)
    project.write({"crate/src/checks.rs": "#[test] fn old() {}"})
    project.asrun("record", "e/rs/test").expect(0)
    project.asrun("record", "e/rs/run").expect(0)
    assert "checks.rs" not in project.read("experiments/records/e/rs/run.cpu.debug.txt")
    project.edit("crate/src/checks.rs", "old", "new")
    os.utime(project.root / "crate/src/checks.rs", (1, 1))  # cargo sees no change
    project.asrun("check").expect(1, "+test checks::new ... ok", "1 drift")


def test_tests_start_their_own_checkouts_binary(project, tmp_path):
    other = Project(tmp_path / "别的 copy", project.env)
    for each, number in ((project, 1), (other, 2)):
        library(each, f"pub fn one() -> u8 {{ {number} }}", "test = true", MAIN)
        each.write({"crate/tests/z.rs": STARTS.replace('"1"', f'"{number}"')})
    both = [each.start(sys.executable, "-m", "asrun", "record") for each in (project, other)]
    said = [process.communicate()[0] for process in both]
    assert [process.returncode for process in both] == [0, 0], said
    assert project.output("e/rs/cpu.debug") == other.output("e/rs/cpu.debug")


@pytest.mark.parametrize("observe", ["true", "false"])
def test_every_test_that_does_not_compile_is_shown_once(project, observe):
    library(project, "pub fn one() {}", 'test = true\nexpect = "compile-error"')
    project.write({"experiments/asrun.toml": f"observe = {observe}"})
    names = "c", "a", "b"
    project.write({f"crate/tests/{name}.rs": f"#[test] fn t() {{ {name} }}" for name in names})
    project.asrun("record").expect(0)
    output = project.output("e/rs/cpu.debug")
    assert re.findall(r"find value `(\w)`", output) == ["a", "b", "c"]
    assert output.endswith("try `rustc --explain E0425`.\n") and output.count("--explain") == 1
    project.write({"crate/tests/b.rs": ""}).asrun("status", "--no-stale").expect(1, "tests/b.rs")


def test_a_library_is_built_alone(project):
    library(project, "mod inner;", "lib = true", main="not Rust")
    project.write({"crate/src/inner.rs": "fn unused() {}"}).asrun("record").expect(0)
    assert project.output("e/rs/cpu.debug") == ""
    project.write({"crate/src/inner.rs": 'const A: u8 = "";'})
    project.asrun("record").expect(1, "expected ok, found compile-error")
    project.edit("experiments/e.toml", "lib = true", 'lib = true\nexpect = "compile-error"')
    project.build('{{ code("e/rs") }}\n\n{{ output("e/rs") }}').expect(0)
    assert project.output("e/rs/cpu.debug").startswith("error[E0308]: mismatched types")
    assert project.page().select_one(".asrun-code code").text == "mod inner;"
    assert "cargo build -q --locked --lib" in project.page().text


def test_warnings_come_first_whether_the_build_is_cached_or_not(project):
    cases = """
        warnings = true
        stdin = "given"
        cases.loud = {}
        cases.quiet.warnings = false
        cases.lib = { lib = true, stdin = "" }
        cases.test = { test = true }
    """
    main = "fn main() { let mine = 1; std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }"
    library(project, "fn theirs() {}", cases, main).asrun("record").expect(0)
    shown = {c: project.output(f"e/rs/{c}.cpu.debug") for c in ("loud", "quiet", "lib", "test")}
    named = {case: re.findall(r"(?m)^warning: .*`(\w+)`", text) for case, text in shown.items()}
    assert named == {"loud": ["mine"], "quiet": [], "lib": ["theirs"], "test": ["theirs", "mine"]}
    assert shown["loud"].endswith("on by default\n\ngiven\n") and shown["quiet"] == "given\n"
    project.asrun("check").expect(0, "4 ok")


def test_a_pack_runs_what_needs_no_compiler_and_names_the_rest(project, tmp_path):
    there = Machine(tmp_path / "far away")
    runner = 'runner = ["env", "ASRUN_DEVICE=runner"]\n'
    project.write({"experiments/asrun.toml": DEVICE + runner, "experiments/name.txt": "Abacus\n"})
    cases = """
        devices = ["gpu"]
        warnings = true
        cases.all = { test = true, args = ["--show-output"] }
        cases.fails = { test = "unit", env.FAIL = "unit", expect = "error" }
        cases.lib.lib = true
        cases.run = {}
    """
    library(project, LIB + "fn unused() {}", cases, MAIN + "\nfn idle() {}")
    direct = recorded_directly(project)
    assert b"said runner" in direct["e/rs/all.gpu.debug.txt"]
    pack(project, there).expect(0, "4 packed")
    there.job().expect(0)
    project.asrun("unpack", there.results).expect(0)
    assert project.records() == direct
    project.write({"crate/src/lib.rs": DOC + LIB})
    assert (
        "cannot run doc tests, such as src/lib.rs - one" in pack(project, there, "e/rs/all").output
    )
    project.write({"crate/tests/z.rs": STARTS})
    assert "z.rs uses CARGO_BIN_EXE" in pack(project, there, "e/rs/fails").output


def test_doc_tests_go_through_the_devices_runner(project):
    doc = '/// ```\n/// std::env::var("BY").unwrap();\n/// ```\npub fn f() {}'
    library(project, doc, 'test = true\ndevices = ["far"]')
    project.write({"experiments/asrun.toml": '[devices.far]\nrunner = ["env", "BY=runner"]'})
    project.asrun("record", "--require", "far").expect(0)
    assert "test src/lib.rs - f (line 1) ... ok" in project.output("e/rs/far.debug")


EACH_KEY = """
cases.test.test = true
cases.lib = { lib = true, warnings = true }
[sh]
command = ["cat", "-", "data.txt"]
stdin = "given one, "
"""


def test_shards_check_each_of_them_once(project):
    library(project, "fn idle() {}", EACH_KEY).write({"experiments/data.txt": ""})
    project.asrun("record").expect(0, "3 recorded")
    parts = [project.asrun("check", "--shard", f"{n}/2").expect(0).output for n in (1, 2)]
    found = [re.findall(r"(?m)^ok +(\S+)", part) for part in parts]
    assert all(found) and sorted(found[0] + found[1]) == ["e/rs/lib", "e/rs/test", "e/sh"]


def test_serve_follows_each_of_them(project):
    library(project, "fn idle_one() {}", EACH_KEY).write({"experiments/data.txt": "read one"})
    page = "\n\n".join(f'{{{{ output("e/{name}") }}}}' for name in ("rs/test", "rs/lib", "sh"))
    with serving(project.write({"docs/index.md": page})) as url:

        def shows(text):
            wait_for(lambda: text in BeautifulSoup(fetch(url), "html.parser").text)

        shows("given one, read one")
        project.write({"crate/tests/new.rs": "#[test] fn two() {}"})
        shows("test two ... ok")
        project.edit("crate/src/lib.rs", "one", "two")
        shows("function `idle_two` is never used")
        project.edit("experiments/data.txt", "one", "two")
        shows("given one, read two")
        project.edit("experiments/e.toml", "one", "two")
        shows("given two, read two")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('bin = "demo"\nlib = true', "e.toml:4: give 'bin' or 'lib', not both"),
        ('lib = true\nargs = ["a"]', "e.toml:4: 'args' cannot be used together with 'lib'"),
        ('lib = true\ncases.a.stdin = "a"', "e.toml:4: 'stdin' cannot be used together with 'lib'"),
        ('lib = true\nexpect = "panic"', "e.toml:4: a library does not run"),
        ("lib = true", "e.toml:3: demo has no library"),
        ('test = true\nexpect = "panic"', "e.toml:4: a test that fails is the outcome 'error'"),
        ('test = "--ignored"', "e.toml:3: 'test' is true, a part of the tests' names"),
        ('test = "tests/a.rs"', "e.toml:3: unknown integration test 'tests/a.rs'"),
        ('test = "tests/a.rs"\nlib = true', "e.toml:3: give 'lib' or the file of a test"),
        ("test = 1", "e.toml:3: in 'rs.test': Expected `bool | str`"),
        ('[py]\nscript = "e.py"\nwarnings = true', "e.toml:5: 'warnings' cannot be used together"),
        ('[sh]\ncommand = ["ls"]\ntest = true', "e.toml:5: 'test' cannot be used together"),
    ],
)
def test_a_fault_names_its_line(project, lines, message):
    project.crate("fn main() {}", lines).asrun("status").expect(2, message)


def test_a_filter_must_match_a_test(project):
    cases = """
        test = true
        cases.typo.test = "nosuch"
        cases.exact = { lib = true, args = ["--exact", "unit"] }
        cases.one.test = "unit_a"
        cases.none.bin = "demo"
    """
    said = "`nosuch` matches no test (3 filtered out)", "`--exact unit` matches no test"
    library(project, LIB, cases).asrun("record").expect(1, *said, "e.toml:", "2 failed")
    assert sorted(project.records()) == ["e/rs/none.cpu.debug.txt", "e/rs/one.cpu.debug.txt"]
