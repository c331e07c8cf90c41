"""If `status` says current, a run from nothing prints the record.

Small projects are made and changed at random. `ASRUN_SEQUENCES=2000` runs more of them.
"""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from asrun.cli import main
from project import REPO

SEQUENCES = int(os.environ.get("ASRUN_SEQUENCES", "40"))
STEPS = 5
ONE_IN = 20  # sequences is about a crate, which takes longer
DATA = ["a.txt", "b.txt", "d/a.txt", "d/e/a.txt", "../up/a.txt", "../up/b.txt"]
FOLDERS = ["d", "d/e", "../up"]

PYTHON = """
import glob, os, subprocess
from pathlib import Path

def show(probe):
    try:
        print(repr(probe()))
    except (OSError, ImportError, AttributeError) as error:
        print(type(error).__name__)
"""
PYTHON_PROBES = [
    'open("{file}").read()',
    'os.path.exists("{file}")',
    'os.path.exists("{folder}" + "/A.txt".lower())',
    'os.path.getsize("{file}")',
    'os.path.isdir("{folder}")',
    'os.path.islink("{file}")',
    'sorted(os.listdir("{folder}"))',
    'sorted(glob.glob("*.txt"))',
    'sorted(map(str, Path("{folder}").rglob("a.txt")))',
    'Path("{file}").resolve().read_text()',
    'open("{folder}/../a.txt").read()',
    'subprocess.run(["cat", "{file}"], capture_output=True).stdout',
    'subprocess.run("cd {folder} && ls", shell=True, capture_output=True).stdout',
    '__import__("h").N',
    '__import__("d.h").h.N',
    'getattr(__import__("d"), "N", None)',
    'getattr(__import__("colorsys"), "N", None)',
]
MODULES = ["h.py", "h/__init__.py", "d/h.py", "d/__init__.py", "colorsys.py"]

RUST_PROBES = [
    'std::fs::read_to_string("{file}").ok()',
    'std::path::Path::new("{file}").exists()',
    'std::fs::read_dir("{folder}").map(|entries| entries.count()).ok()',
    'include_str!("../{file}")',
    'env!("BUILT")',
    "m::N",
    "dep::N",
    "dep::BUILT",
]
RUST_SOURCES = ["src/m.rs", "src/m/mod.rs", "dep/src/lib.rs", "dep/src/n.rs"]
BUILD_SCRIPT = """fn main() {{
    println!("cargo:rerun-if-changed=build.rs");
    println!("cargo:rustc-env=BUILT={{:?}}", std::fs::read_to_string("{file}").ok());
}}"""


class Sequence:
    def __init__(self, seed, scratch):
        self.random, self.scratch = random.Random(seed), scratch
        self.is_crate = seed % ONE_IN == 0
        self.root, self.other = scratch / "first", scratch / "second"
        self.folder = "crate" if self.is_crate else "experiments"
        self.names = DATA + (RUST_SOURCES if self.is_crate else MODULES)
        self.earlier, self.story = {}, []

    def path(self, name):
        return Path(os.path.normpath(self.root / self.folder / name))

    def write(self, name, text=None):
        if text is None:
            number = self.random.choice([1, 2, 3, 44])
            text = {".py": "N = {0}", ".rs": "pub const N: u8 = {0};"}.get(Path(name).suffix, "{0}")
            if name == "dep/src/lib.rs":
                text = 'mod n; pub const N: u8 = n::N + {0}; pub const BUILT: &str = env!("BUILT");'
            text = text.format(number)
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).write_text(text)

    def probes(self, templates):
        choose = self.random.choice
        chosen = self.random.sample(templates, self.random.randint(1, 4))
        return [probe.format(file=choose(DATA), folder=choose(FOLDERS)) for probe in chosen]

    def begin(self):
        self.write("../mkdocs.yml", "site_name: Test")
        for name in self.names:
            if self.random.random() < (0.9 if self.is_crate else 0.5) and name != "src/m/mod.rs":
                self.write(name)
        self.begin_crate() if self.is_crate else self.begin_script()

    def begin_script(self):
        calls = "".join(f"show(lambda: {probe})\n" for probe in self.probes(PYTHON_PROBES))
        # A leading import of an installed package makes it a fork.
        self.write("e.py", self.random.choice(["", "", "import iniconfig"]) + PYTHON + calls)
        self.write("e.toml", '[p]\nscript = "e.py"')
        self.story.append(calls)

    def begin_crate(self):
        calls = "".join(f'println!("{{:?}}", {probe});\n' for probe in self.probes(RUST_PROBES))
        package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
        # Outside the workspace, checkouts share its artifacts.
        workspace = self.random.choice(["", "[workspace]"])
        needs = f'[dependencies]\ndep = {{ path = "dep" }}\n{workspace}'
        self.write("Cargo.toml", package.format("demo") + needs)
        self.write("dep/Cargo.toml", package.format("dep"))
        self.write("src/main.rs", f"#![allow(unused)]\nmod m;\nfn main() {{\n{calls}}}")
        self.write("build.rs", BUILD_SCRIPT.format(file=self.random.choice(DATA)))
        self.write("dep/build.rs", BUILD_SCRIPT.format(file="../" + self.random.choice(DATA)))
        for name in ("src/m.rs", "dep/src/lib.rs", "dep/src/n.rs"):
            self.write(name)
        self.write("../rust-toolchain.toml", (REPO / "rust-toolchain.toml").read_text())
        self.write("../experiments/e.toml", '[p]\ncrate = "../crate"')
        subprocess.run(["cargo", "generate-lockfile", "-q"], cwd=self.path("."), check=True)
        self.story.append(calls)

    def change(self):
        kinds = ["edit", "edit", "add", "delete", "rename", "link", "revert", "checkout"]
        kind = self.random.choice(kinds)
        there = [name for name in self.names if self.path(name).is_file()] or self.names
        name = self.random.choice(self.names if kind in ("add", "link") else there)
        alike = [other for other in self.names if Path(other).suffix == Path(name).suffix]
        if kind in ("delete", "rename", "link") and self.random.random() < 0.3:
            name, alike = self.random.choice(FOLDERS), FOLDERS
        other = self.random.choice([other for other in alike if other != name])
        self.story.append(f"{kind} {name} {other}")
        if self.path(name).is_file():
            self.earlier.setdefault(name, (self.path(name).read_text(), self.path(name).stat()))
        try:
            getattr(self, kind)(name, other)
        except OSError as error:  # such as a file beneath a broken link
            self.story.append(f"  ({error.strerror})")

    def edit(self, name, _):
        self.write(name)

    add = edit

    def delete(self, name, _):
        path = self.path(name)
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def rename(self, name, other):
        self.path(other).parent.mkdir(parents=True, exist_ok=True)
        self.path(name).replace(self.path(other))

    def link(self, name, other):
        if os.path.lexists(self.path(name)):
            self.delete(name, other)
        self.path(name).symlink_to(os.path.relpath(self.path(other), self.path(name).parent))

    def revert(self, *_):
        """With its old time, as from an archive."""
        for name, (text, stat) in self.earlier.items():
            self.write(name, text)
            os.utime(self.path(name), ns=(stat.st_atime_ns, stat.st_mtime_ns))

    def checkout(self, name, other):
        """Go on in the other one. A new one differs in a file, and all its files are old."""
        self.root, self.other = self.other, self.root
        if not self.root.exists():
            shutil.copytree(self.other, self.root, symlinks=True)
            self.edit(name, other)
            os.utime(self.path(name), (1e9, 1e9))

    def asrun(self, command):
        os.chdir(self.root)
        result = CliRunner().invoke(main, [command], catch_exceptions=False)
        self.story.append(f"  {command}: exit {result.exit_code}")
        return result

    def from_nothing(self):
        """In a new copy, without asrun."""
        copy = shutil.copytree(self.root, self.scratch / "copy", symlinks=True)
        command = ["cargo", "run", "-q"] if self.is_crate else [sys.executable, "-B", "e.py"]
        env = os.environ | {"CARGO_TARGET_DIR": str(copy / "target"), "LC_ALL": "C.UTF-8"}
        ran = subprocess.run(command, cwd=copy / self.folder, env=env, capture_output=True)
        shutil.rmtree(copy)
        return None if ran.returncode else ran.stdout.decode()

    def recorded(self):
        (record,) = (self.root / "experiments/records").rglob("*.txt")
        return record.read_text().partition("\n---\n")[2]

    def hold(self):
        truth = self.from_nothing()
        if self.asrun("status").exit_code:
            said = self.asrun("record").output
            assert (self.asrun("status").exit_code == 0) == (truth is not None), self.told(said)
        if truth is not None or not self.asrun("status").exit_code:
            assert self.recorded() == truth, self.told()

    def told(self, *more):
        return "\n".join([*self.story, *more])


class Library:
    """Cells that share their inputs, whose records are also reverted, merged and damaged."""

    CASES = ("a", "ab", "b", "c")  # each imports the modules that it spells
    CORE = ("x", "y", "z")
    SCRIPT = "import sys\nprint([__import__(name).N for name in 'xyz' + sys.argv[1]])"

    def __init__(self, seed, root):
        self.random, self.folder = random.Random(seed), root / "experiments"
        self.ran, self.past, self.story = set(), [], []
        self.folder.mkdir()
        cases = "".join(f"cases.{case} = {{}}\n" for case in self.CASES)
        (root / "mkdocs.yml").write_text("site_name: Test")
        self.put({"e.py": self.SCRIPT, "e.toml": f'[p]\nscript = "e.py"\n{cases}'})
        self.put({f"{name}.py": "N = 1\n# 1" for name in (*self.CORE, *"abc")})
        self.record()
        assert all("\nshared: " in self.files()[self.file(case)] for case in self.CASES)

    def file(self, case):
        return f"records/e/p/{case}.cpu.txt"

    def files(self):
        paths = sorted(path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_text() for path in paths}

    def put(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def facts(self, case):
        """What its record says, and the sources that it would run on."""
        files = self.files()
        sources = tuple(files[f"{name}.py"] for name in (*self.CORE, *case))
        return case, files[self.file(case)].partition("\n---\n")[2], sources

    def current(self):
        said = CliRunner().invoke(main, ["status", "--format", "json"], catch_exceptions=False)
        cells = json.loads(said.stdout)["cells"]
        return {cell["address"][4:] for cell in cells if cell["state"] == "current"}

    def record(self, cases=CASES, *options):
        others = self.current()
        command = ["record", *(f"e/p/{case}" for case in cases), *options]
        assert not CliRunner().invoke(main, command, catch_exceptions=False).exit_code
        assert self.current() == {*others, *cases}, self.story
        self.ran.update(map(self.facts, cases))
        self.past.append(self.files())

    def edit(self):
        name = self.random.choice([*self.CORE, *"abc"]) + ".py"
        self.put({name: f"N = {self.random.choice('1112')}\n# {self.random.choice('123')}"})

    def record_some(self):
        self.edit()
        options = self.random.choice([[], [], ["--prune"], ["--shard", "1/1"]])
        self.record(self.random.sample(self.CASES, self.random.randint(1, 4)), *options)

    def revert(self):
        then = self.random.choice(self.past)
        names = self.random.sample(sorted(then), self.random.choice([1, 4, len(then)]))
        self.put({name: then[name] for name in names})

    def merge(self):
        """With any two earlier states as the base and the other side. Sources never conflict."""
        sides = self.files(), self.random.choice(self.past), self.random.choice(self.past)
        for name in sorted(sides[2]):
            paths = [self.folder.parent / side for side in ("ours", "base", "theirs")]
            for path, side in zip(paths, sides, strict=True):
                path.write_text(side.get(name, ""))
            ways = ["--ours", "--theirs", *["--union", "--diff3"] * name.startswith("records")]
            command = ["git", "merge-file", "-p", self.random.choice(ways), *paths]
            self.put({name: subprocess.run(command, capture_output=True, text=True).stdout})

    def jumble(self):
        """The shared file becomes lines of all that it has ever held."""
        texts = [text for then in self.past for name, text in then.items() if ".list" in name]
        lines = [line for text in texts for line in text.split("\n") if self.random.random() < 0.9]
        self.put({"records/_shared/inputs.list": "\n".join(self.random.sample(lines, len(lines)))})

    def step(self):
        steps = [*[self.record_some] * 3, self.edit, self.revert, self.merge, self.jumble]
        self.story.append((step := self.random.choice(steps)).__name__)
        step()
        for case, output, sources in map(self.facts, sorted(self.current())):
            assert (case, output, sources) in self.ran, self.story
            assert output == f"{[int(source[4]) for source in sources]}\n", self.story


@pytest.fixture(autouse=True)
def at_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CARGO_TARGET_DIR", str(tmp_path / "target"))
    for name in ("CI", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize("seed", range(SEQUENCES // 4))
def test_a_current_record_that_shares_its_inputs_was_produced_from_them(seed, tmp_path):
    library = Library(seed, tmp_path)
    for _ in range(2 * STEPS):
        library.step()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux observes runs")
@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_a_current_record_is_what_a_run_from_nothing_prints(seed, tmp_path):
    sequence = Sequence(seed, tmp_path)
    sequence.begin()
    sequence.hold()
    for _ in range(STEPS):
        sequence.change()
        sequence.hold()
    shutil.rmtree(tmp_path / "target", ignore_errors=True)
