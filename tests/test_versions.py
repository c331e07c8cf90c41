"""Version sets, on the small packages that the tests of `upgrade` make."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest

from installed import Installed
from project import BILINGUAL, GPU, MKDOCS
from test_upgrade import project, publish, rust, tree, wheel  # noqa: F401

NEXT = '[versions.next]\nlamp-core = "0.2.0"\n'
PROGRAM = """
[rs]
crate = "../crate"
versions = { cpu = ["locked", "next"] }
cases.count = { expect = { locked = "panic" } }
cases.divide = { expect = "panic" }
cases.round = { devices = ["cpu", "gpu"] }
quotes.round = { file = "lamp-core/src/lib.rs", start = "fn round", version = "next" }
"""
LOCK = "experiments/locks/next/Cargo.lock"
WITH_TOOLS = str(Path(sys.executable).parent)


@pytest.fixture
def crate(rust):  # noqa: F811
    for page in ("docs/e.en.md", "docs/e.zh.md"):
        (rust.root / page).unlink()
    return rust.write({"experiments/asrun.toml": GPU + NEXT, "experiments/e.toml": PROGRAM})


def states(site, *args, **env):
    report = json.loads(site.asrun("status", "--format=json", *args, **env).output)
    return {cell["name"]: cell["state"] for cell in report["cells"]}


def stale(site):
    return {name for name, state in states(site).items() if state == "stale"}


def reproduce(site, page):
    site.build(page).expect(0)
    command = site.page().select_one(".asrun-command code").text
    return site.run("sh", "-c", command, PATH=f"{WITH_TOOLS}:{site.env['PATH']}").expect(0).output


def test_a_crate_beside_its_locked_self(crate):
    def own():
        return {p: state for p, state in tree(crate.root).items() if "experiments" not in p.parts}

    before = own()
    crate.asrun("check", "--version=next").expect(2, "has no lock. Run `asrun lock next`")
    crate.asrun("record", "--version=next", CI="1").expect(2, "has no lock")
    crate.asrun("lock", CI="1").expect(2, "no lock is written")
    crate.asrun("record").expect(0, LOCK)
    assert own() == before
    assert crate.output("e/rs/round.cpu.debug") == "round: 1\n"
    assert crate.output("e/rs/round.cpu.debug.next") == "round: 2\n"
    assert "at lamp-core-0.2.0/src/lib.rs" in crate.output("e/rs/divide.cpu.debug.next")
    assert "x.round()" in crate.output("e/rs/quotes/round")
    assert not [text for text in crate.records().values() if b"mirrors" in text]
    assert "Compiling" not in crate.asrun("check").expect(0).output
    assert [name for name in states(crate, PATH="") if "gpu" in name] == ["e/rs/round (gpu debug)"]

    of_next = set(states(crate, "--version=next"))
    assert len(of_next) == 4 and not stale(crate)
    crate.edit(LOCK, 'version = "0.2.0"', 'version = "0.2.5"')
    assert stale(crate) == of_next
    crate.asrun("record", "--version=next").expect(2, "no longer fits the version set next")
    crate.asrun("lock").expect(0)
    assert not stale(crate)
    crate.edit("experiments/asrun.toml", "0.2.0", "0.1.1")
    assert stale(crate) == of_next
    crate.asrun("status").expect(1, "the version set next changed")
    crate.asrun("record", "--version=next").expect(2, "Run `asrun lock next`")


def test_a_lock_follows_the_manifests_only_when_told(crate, tmp_path):
    crate.asrun("record", "e/rs/round", "--version=next").expect(0)
    crate.asrun("lock", "next").expect(0, "unchanged")
    publish(tmp_path / "registry", "lamp-oil", "0.1.0", "")
    crate.edit("crate/Cargo.toml", "[dependencies]", '[dependencies]\nlamp-oil = "=0.1.0"')
    crate.asrun("check", "e/rs/round", "--version=next").expect(2, "fits the crates' manifests")
    crate.asrun("lock").expect(0)
    crate.asrun("record", "e/rs/round", "--version=next").expect(0, "renewed")


def test_a_set_has_the_inputs_and_paths_of_the_repository(crate):
    main = """
        #[path = "../../shared.rs"]
        mod shared;
        fn main() {
            let folder = env!("CARGO_MANIFEST_DIR");
            let data = std::fs::read_to_string(format!("{folder}/data.txt")).unwrap();
            println!("{folder} {} {} {data}", env!("BUILT"), shared::N);
            println!("{:?} {}", std::env::current_dir(), file!());
        }
    """
    script = """fn main() {
        println!("cargo::rerun-if-changed=build.rs");
        println!("cargo::rustc-env=BUILT={}", std::fs::read_to_string("built.txt").unwrap());
    }"""
    manifest = '[rs]\ncrate = "../crate"\nversions = ["locked", "next"]'
    crate.write(
        {"crate/src/main.rs": main, "crate/build.rs": script, "experiments/e.toml": manifest}
    )
    crate.write(
        {"crate/data.txt": "a", "crate/built.txt": "b", "shared.rs": "pub const N: u8 = 1;"}
    )
    crate.asrun("record").expect(0)
    assert crate.output("e/rs/cpu.debug.next") == crate.output("e/rs/cpu.debug")
    ours, theirs = (
        set(re.findall(r"(?m)^input: \S+ (.*)", text.decode())) for text in crate.records().values()
    )
    assert ours ^ theirs == {"versions next", f"lock {LOCK}", "lock Cargo.lock"}
    assert "Compiling" not in crate.asrun("check").expect(0).output
    crate.write({"crate/built.txt": "c"})
    assert len(stale(crate)) == 2
    crate.asrun("record", "--version=next").expect(0)
    assert "./crate c 1 a" in crate.output("e/rs/cpu.debug.next")


def test_pages(crate):
    crate.asrun("record").expect(0)
    page = """
        {{ value("e/rs/round", "round") }} {{ value("e/rs/round", "round", version="next") }}
        {{ claim(not same("e/rs/round", device="cpu", version=["locked", "next"])) }}

        {{ affected("lamp-core", outcome("e/rs/count") == "panic") }}

        {{ affected("lamp-core", outcome("e/rs/divide") == "panic") }}

        {{ affected("lamp-core", value("e/rs/round", "round") == 2) }}

        {{ matrix("e/rs", device="cpu") }}
    """
    crate.write({"mkdocs.yml": BILINGUAL, "docs/index.zh.md": page}).build(page).expect(0)

    def phrases(name="index.html"):
        return [span.text for span in crate.page(name).select(".asrun-affected")]

    assert [span.text for span in crate.page().select(".asrun-value")] == ["1", "2"]
    assert phrases() == [
        "present in lamp-core 0.1.0; fixed in 0.2.0",
        "present in lamp-core 0.1.0 and 0.2.0",
        "present in lamp-core 0.2.0; absent in 0.1.0",
    ]
    assert phrases("zh/index.html")[0] == "lamp-core 0.1.0 存在此问题；0.2.0 已修复"
    heads = [th.get_text(" ") for th in crate.page().select("thead th")]
    assert heads[1:] == ["CPU debug locked", "CPU debug next"]

    (crate.root / "docs/index.zh.md").unlink()
    crate.write({"mkdocs.yml": MKDOCS})
    assert reproduce(crate, '{{ output("e/rs/round", version="next") }}') == "round: 2\n"
    faults = {
        'affected("lamp-core", outcome("e/rs/count") == "error")': "so none is affected",
        'affected("lamp-cor", outcome("e/rs/count") == "panic")': "Did you mean 'lamp-core'?",
        'affected(outcome("e/rs/count") == "panic")': "takes a package's name",
        'value("e/rs/round", "round", version="nxt")': "Did you mean 'next'?",
    }
    faults['affected("lamp-core", outcome("e/rs/count", version="next") == "ok")'] = "version= out"
    faults['affected("lamp-core", value("e/rs/round", "round") == 1)'] = "nothing shows a fix there"
    crate.write({"experiments/plugged": ""})
    crate.build("\n\n".join(f"{{{{ {text} }}}}" for text in faults)).expect(1, *faults.values())


def test_a_version_that_has_not_run_fixes_nothing(project):  # noqa: F811
    project.write({"experiments/asrun.toml": GPU + '[versions.old]\npython = "3.2"'})
    project.script("print('n: 1')", 'devices = ["gpu"]\nversions = ["locked", "old"]')
    project.write({"experiments/plugged": ""}).asrun("record", "--version=locked").expect(0)
    (project.root / "experiments/plugged").unlink()
    project.build('{{ affected("python", value("e/py", "n") == 1) }}').expect(0)
    assert project.page().select_one(".asrun-affected").text.endswith("; not checked on 3.2")


def test_parity_leaves_the_reference_as_it_is_locked(crate):
    crate.write({"experiments/e.py": "print('round: f32 [] [2]')"})
    crate.write(
        {"crate/src/main.rs": 'fn main() { println!("round: f32 [] [{}]", lamp_core::round(1.5)) }'}
    )
    manifest = '[py]\nscript = "e.py"\n[rs]\ncrate = "../crate"\nversions = ["locked", "next"]\n'
    crate.write({"experiments/e.toml": manifest + '[old]\ncrate = "../crate"'}).asrun(
        "lock"
    ).expect(0)
    page = """
        {{ claim(verdict("e/py", "e/rs", "round") != "same") }}
        {{ claim(verdict("e/py", "e/rs", "round", version="next") == "same") }}
        {{ affected("lamp-core", verdict("e/py", "e/rs", "round") != "same") }}

        {{ parity("e/py", "e/rs", version="next") }}

        {{ parity("e/py", "e/rs", variants=true) }}

        {{ claim(differences("e/rs", "locked", "next") == ["round"]) }}
    """
    crate.build(page).expect(0)
    assert len(crate.page().select(".asrun-verified")) == 3
    options = [option.text for option in crate.page().select("[name=on-rs] option")]
    assert options == ["CPU, debug, 0.1.0", "CPU, debug, 0.2.0"]
    assert "fixed in 0.2.0" in crate.page().text
    crate.build('{{ parity("e/old", "e/rs", version="next") }}').expect(1, "in e/old: unknown")


@pytest.fixture
def script(project, tmp_path):  # noqa: F811
    wheels, packages = tmp_path / "wheels", Installed(project).folder
    Path(project.python).with_name("uv").symlink_to(Path(WITH_TOOLS, "uv"))
    project.env |= {"UV_OFFLINE": "1", "UV_FIND_LINKS": str(wheels), "UV_PYTHON_DOWNLOADS": "never"}
    fail = "\ndef fail(): raise ValueError('no')"
    for name in ("lamp_py", "oil_py", "wick_py"):
        shutil.unpack_archive(wheel(wheels, "1.0", f"N = 1{fail}", name), packages, "zip")
        wheel(wheels, "2.0", f"N = 2{fail}", name)
    source = """
        import sys, lamp_py, oil_py
        print(lamp_py.N, oil_py.N, open("data.txt").read())
        sys.argv[1] == "fail" and lamp_py.fail()
    """
    cases = 'versions = ["locked", "next"]\ncases.ok = {}\ncases.fail = { expect = "error" }'
    project.write({"experiments/asrun.toml": '[versions.next]\nlamp-py = "2.0"'})
    project.write({"requirements.txt": "lamp-py==1.0", "experiments/data.txt": "a"})
    return project.script(source, cases)


def test_a_script(script):
    lock = "experiments/locks/next/requirements.txt"
    script.asrun("record").expect(0)
    assert script.read(lock).splitlines()[1:] == ["lamp-py==2.0", "oil-py==1.0"]
    assert [script.output(f"e/py/ok.cpu{s}") for s in ("", ".next")] == ["1 1 a\n", "2 1 a\n"]
    assert 'File "site-packages/lamp_py.py"' in script.output("e/py/fail.cpu.next")
    assert b"version: lamp-py 2.0" in script.records()["e/py/ok.cpu.next.txt"]
    script.asrun("check", UV_FIND_LINKS="").expect(0)
    assert reproduce(script, '{{ output("e/py/ok", version="next") }}') == "2 1 a\n"
    script.edit(lock, "oil-py==1.0", "oil-py==2.0")
    assert stale(script) == {"e/py/ok (cpu next)", "e/py/fail (cpu next)"}
    script.edit("experiments/e.py", "import sys,", "import sys, wick_py,")
    script.asrun("record").expect(2, "fits a script that imports wick_py. Run `asrun lock next`")
    script.asrun("lock").expect(0)
    script.asrun("record").expect(0)
    assert script.output("e/py/ok.cpu.next") == "2 2 a\n"
    script.write({"experiments/data.txt": "b"})
    assert len(stale(script)) == 4


def test_a_python_that_cannot_be_had(script):
    script.write({"experiments/asrun.toml": '[versions.next]\npython = "3.99"'})
    script.asrun("record", "--version=next").expect(2, "needs Python 3.99, which uv can neither")


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ('[versions.nest]\na = "1"', "e.toml:3: unknown version set 'next'. Did you mean 'nest'?"),
        ("[versions.next]\npython = 3.12", "asrun.toml:2: 'python' must be a package's name with"),
        ('[versions.next]\npython = "*"', "asrun.toml:2: 'python' must be a package's name with"),
        ('[versions.v0.11]\na = "1"', 'A name with a dot needs quotes: "v0.11"'),
        ('[versions.locked]\na = "1"', "cannot be the name of a version set"),
        ('[versions.cpu]\na = "1"', "names a device or a build too"),
    ],
)
def test_bad_sets(project, config, said):  # noqa: F811
    project.script("", 'versions = ["next"]').write({"experiments/asrun.toml": config})
    project.asrun("status").expect(2, said)


def test_a_crate_needs_one_version(crate):
    crate.edit("experiments/asrun.toml", '"0.2.0"', '"*"')
    crate.asrun("lock").expect(2, "'lamp-core' is a crate, and needs one version")


def test_a_misspelt_crate(crate):
    crate.edit("experiments/asrun.toml", "lamp-core", "lamp-cor")
    crate.asrun("lock").expect(2, "Did you mean 'lamp-core'?")


def test_a_scripts_child_has_the_same_python(script):
    source = """
        import os, lamp_py
        os.system("python -c 'import lamp_py; print(lamp_py.N)'")
    """
    script.script(source, 'versions = ["locked", "next"]').asrun("record").expect(0)
    assert [script.output(f"e/py/cpu{name}") for name in ("", ".next")] == ["1\n", "2\n"]


def test_affected_names_what_else_a_set_moves(script):
    sets = '[versions.next]\nlamp-py = "2.0"\noil-py = "2.0"\n[versions.old]\nlamp-py = "1.0"'
    script.write({"experiments/asrun.toml": sets})
    source = "import lamp_py, oil_py\nprint('oil:', oil_py.N)"
    page = '{{ affected("lamp-py", value("e/py", "oil") == 1) }}\n\n{{ code("e/py") }}'
    for first in ("locked", "old"):
        script.script(source, f'versions = ["{first}", "next"]').asrun("record").expect(0)
        script.build(page).expect(0)
        said = script.page().select_one(".asrun-affected").text
        assert said == "present in lamp-py 1.0; absent in 2.0 (oil-py 2.0)"
    script.build('{{ output("e/py") }}').expect(1, "only with old, next. Choose one with version=")


def test_of_two_majors_only_one_moves(crate, tmp_path):
    manifest = '[package]\nname = "two"\nversion = "0.1.0"\nedition = "2021"\n[workspace]\n'
    needs = 'new = { package = "lamp-core", version = "0.2" }\nlamp-core = "=0.1.0"'
    main = 'fn main() { println!("{} {}", lamp_core::round(1.5), new::round(1.5)) }'
    crate.write({"two/Cargo.toml": f"{manifest}[dependencies]\n{needs}", "two/src/main.rs": main})
    crate.write({"experiments/e.toml": '[rs]\ncrate = "../two"\nversions = ["next"]'}).lock("two")
    publish(tmp_path / "registry", "lamp-core", "0.2.1", "pub fn round(_: f32) -> f32 { 9. }")
    for version, printed in {"0.2.1": "1 9\n", "0.1.1": "1 2\n"}.items():
        crate.write({"experiments/asrun.toml": NEXT.replace("0.2.0", version)})
        crate.asrun("lock").expect(0)
        crate.asrun("record").expect(0)
        assert crate.output("e/rs/cpu.debug.next") == printed
    crate.write({"experiments/asrun.toml": NEXT.replace("0.2.0", "0.3.0")})
    crate.asrun("lock").expect(2, "several major versions of lamp-core")


def test_what_a_set_cannot_do_is_said(crate):
    crate.asrun("lock").expect(0)
    crate.asrun("cargo", "next", "crate", "remove", "lamp-nn").expect(2, "which is not kept")
    crate.write({"experiments/asrun.toml": GPU + NEXT.replace("0.2.0", "9.9.9")})
    crate.asrun("lock").expect(2, "asrun.toml:4: cargo cannot move to lamp-core 9.9.9")
    crate.write({"experiments/asrun.toml": GPU + NEXT.replace("lamp-core", "demo")})
    crate.asrun("lock").expect(2, "demo comes from a path")
