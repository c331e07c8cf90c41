"""Packs, run in a folder with no checkout, by a Python that has neither asrun nor Rust."""

import json
import lzma
import os
import random
import shutil
import signal
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from project import Project, has_ended, wait_for
from test_upgrade import wheel

DEVICE = """
[devices.gpu]
probe = ["sh", "-c", "test -e \\"$HOME/plugged\\""]
identify = ["cat", "name.txt"]
pass_env = ["TOKEN"]
"""
ON_GPU = 'devices = ["gpu"]\n'
SECRET = "correct-horse-battery"


def oldest_python():
    """3.9 where there is one: on PATH, from pyenv or from uv."""
    homes = [
        *Path.home().glob(".pyenv/versions/3.9*"),
        *Path.home().glob(".local/share/uv/python/cpython-3.9*"),
    ]
    for python in filter(
        None, [*(home / "bin/python3" for home in homes), shutil.which("python3.9")]
    ):
        if not subprocess.run([python, "-V"], capture_output=True).returncode:
            return str(python)
    return None


class Machine(Project):
    def __init__(self, root):
        self.root, self.python = root, os.path.realpath(sys.executable)
        self.write({"plugged": "", "tmp 临时/.keep": "", "bin/.keep": ""})
        for tool in ("sh", "cat", "env"):
            (root / "bin" / tool).symlink_to(shutil.which(tool))
        self.env = {"PATH": str(root / "bin"), "HOME": str(root), "TMPDIR": str(root / "tmp 临时")}
        self.results = str(root / "results.json")

    def job(self, **env):
        return self.run(self.python, "job.pyz", "-o", "results.json", **env)


@pytest.fixture
def there(tmp_path):
    return Machine(tmp_path / "far away")


@pytest.fixture
def home(project):
    return project.write({"experiments/asrun.toml": DEVICE, "experiments/name.txt": "Abacus 9\n"})


def pack(home, there, *args, **env):
    return home.asrun("pack", "--device", "gpu", "-o", str(there.root / "job.pyz"), *args, **env)


def recorded_directly(home, **env):
    home.edit("experiments/asrun.toml", "$HOME/plugged", "name.txt")
    home.asrun("record", "--require", "gpu", **env).expect(0)
    home.edit("experiments/asrun.toml", 'name.txt\\"', '$HOME/plugged\\"')
    records = home.records()
    shutil.rmtree(home.root / "experiments/records")
    return records


def moved(home):
    home.root = home.root.rename(home.root.with_name("书 elsewhere"))
    return home


def cases(home, source, *names):
    return home.script(source, ON_GPU + "".join(f"cases.{name} = {{}}\n" for name in names))


def test_a_script_is_recorded_as_if_it_had_run_here(home, there):
    source = """
        import os, sys, tempfile, helper
        print(open("data/a.txt").read(), os.listdir("data"), os.path.exists("b.txt"), helper.X)
        print(os.getcwd(), os.path.expanduser("~"), tempfile.gettempdir(), os.__file__)
        print(os.environ["TOKEN"], os.environ["TZ"], os.environ["ASRUN_DEVICE"], "took 12 ms")
        helper.fail()
    """
    home.script(source, ON_GPU + "expect = \"error\"\nmask = ['\\d+ ms']")
    home.write(
        {"experiments/helper.py": "X = 1\ndef fail(): 1 / 0", "experiments/data/a.txt": "重量"}
    )
    home.edit("experiments/asrun.toml", "pass_env", 'runner = ["env", "RUN=1"]\npass_env')
    direct = recorded_directly(home, TOKEN=SECRET)
    home.write({".env": "hunter2-hunter2", "notes.txt": SECRET})
    pack(home, there, TOKEN=SECRET).expect(0, "1 packed")
    with zipfile.ZipFile(there.root / "job.pyz") as archive:
        held = b"".join(lzma.decompress(archive.read(name)) for name in ("pool.xz", "job.xz"))
    assert b"def fail" in held and SECRET.encode() not in held and b"hunter2" not in held
    there.job(TOKEN="another-secret-there").expect(0, "[1/1] e/py (gpu)")
    assert "another-secret" not in there.read("results.json")
    assert os.listdir(there.env["TMPDIR"]) == [".keep"]
    moved(home).asrun("unpack", there.results).expect(0, "1 recorded")
    assert home.records() == direct
    assert b"hardware: Abacus 9" in direct["e/py/gpu.txt"]
    home.asrun("unpack", there.results).expect(0, "1 unchanged")


def test_a_crate_is_recorded_as_if_it_had_run_here(home, there, tmp_path):
    source = """
        fn main() {
            let folder = std::env::var("CARGO_MANIFEST_DIR").unwrap();
            println!("{folder} {:?}", std::fs::read_to_string(format!("{folder}/data.txt")));
            match std::env::args().nth(1).unwrap().as_str() {
                "fine" => println!(env!("CARGO_MANIFEST_DIR")),
                "stray" => drop(std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/data.txt"))),
                _ => panic!("no"),
            }
            #[cfg(feature = "wrong")]
            let _: u8 = "text";
        }
    """
    settings = """
        devices = ["gpu"]
        cases.fine = {}
        cases.stray = {}
        cases.panics = { expect = "panic" }
        cases.frames = { expect = "panic", env = { RUST_BACKTRACE = "1" } }
        cases.wrong = { expect = "compile-error", features = ["wrong"] }
    """
    home.env["CARGO_TARGET_DIR"] = str(tmp_path / "target")
    home.crate(source, settings, "[features]\nwrong = []").write({"crate/data.txt": "7"})
    direct = recorded_directly(home)
    pack(home, there).expect(0, "5 packed")
    shutil.rmtree(tmp_path / "target")
    moved(home)
    there.python = oldest_python() or there.python
    there.job().expect(0, "4 of 4 cells ran")
    home.asrun("unpack", there.results).expect(
        1, "4 recorded", "crate/data.txt by the path that it had"
    )
    del direct["e/rs/stray.gpu.debug.txt"]
    assert home.records() == direct
    assert "at ./src/main.rs" in home.output("e/rs/frames.gpu.debug")


@pytest.mark.skipif(not oldest_python(), reason="there is no Python 3.9")
def test_python_3_9_runs_and_observes_a_script(home, there):
    source = """
        import json, os, subprocess, sys
        os.system("cat name.txt")
        for name in ("python", "python3"):
            child = subprocess.check_output([name, "-c", "import sys; print(sys.version)"], text=True)
            assert child.strip() == sys.version
    """
    home.script(source, ON_GPU)
    direct = recorded_directly(home)["e/py/gpu.txt"].decode()
    pack(home, there).expect(0)
    there.python = oldest_python()
    there.job().expect(0)
    home.asrun("unpack", there.results).expect(0, "1 recorded")
    ours = f"python {sys.version_info.major}.{sys.version_info.minor}"
    assert home.read("experiments/records/e/py/gpu.txt") == direct.replace(ours, "python 3.9")


def test_nothing_runs_without_the_device(home, there):
    pack(home.script("print(1)", ON_GPU), there).expect(0)
    (there.root / "plugged").unlink()
    there.job().expect(2, "this machine has no device 'gpu'")
    assert not os.path.exists(there.results)


def test_pins_are_held_against_the_other_machine(home, there):
    home.script("import lamp\nprint(lamp.X)", ON_GPU + 'pass_env = ["PYTHONPATH"]')
    pack(home.write({"requirements.txt": "lamp==2.0"}), there).expect(0)
    there.job().expect(1, "pins lamp==2.0, but it is not installed")
    about = "site-packages/lamp.dist-info"
    there.write(
        {
            "site-packages/lamp.py": "X = 5",
            f"{about}/RECORD": "lamp.py,,",
            f"{about}/METADATA": "Name: lamp\nVersion: 2.1",
        }
    )
    installed = {"PYTHONPATH": str(there.root / "site-packages")}
    there.job(**installed).expect(1, "pins lamp==2.0, but 2.1 is installed")
    home.asrun("unpack", there.results, "--require", "gpu").expect(2, "but 2.1 is installed")
    there.edit(f"{about}/METADATA", "2.1", "2.0.0+cu130")
    there.job(**installed).expect(0)
    home.asrun("unpack", there.results).expect(0, "1 recorded")
    assert "version: lamp 2.0.0+cu130" in home.read("experiments/records/e/py/gpu.txt")
    home.edit("requirements.txt", "2.0", "3.0")
    home.asrun("unpack", there.results, "--require", "gpu").expect(2, "pins lamp==3.0")


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
@pytest.mark.parametrize("observe", ["true", "false"])
def test_a_job_that_is_cut_off_goes_on(home, there, ending, observe):
    source = """
        import os, sys, time
        home = os.path.expanduser("~")
        print(sys.argv[1], file=open(f"{home}/ran", "a"), flush=True)
        if sys.argv[1] == "b" and not os.path.exists(f"{home}/pid"):
            print(os.getpid(), file=open(f"{home}/pid", "w"), flush=True)
            time.sleep(600)
    """
    home.edit("experiments/asrun.toml", "[devices", f"observe = {observe}\n[devices")
    pack(cases(home, source, "a", "b"), there).expect(0)
    with there.start(there.python, "job.pyz") as job:
        pid = wait_for(lambda: (there.root / "pid").exists() and there.read("pid"))
        job.send_signal(ending)
    wait_for(lambda: has_ended(pid) and os.listdir(there.env["TMPDIR"]) == [".keep"])
    home.asrun("unpack", there.results).expect(1, "1 recorded", "has not run it yet")
    there.job().expect(0)
    assert there.read("ran").split() == ["a", "b", "b"]
    home.asrun("unpack", there.results).expect(0, "1 recorded", "1 unchanged")
    assert ("observed: yes" in home.read("experiments/records/e/py/b.gpu.txt")) == (
        observe == "true"
    )


@pytest.mark.parametrize("observe", ["true", "false"])
def test_outdated_results_are_refused_cell_by_cell(home, there, observe):
    source = "import sys\ntry: print(open(sys.argv[1]).read())\nexcept OSError: pass"
    home.edit("experiments/asrun.toml", "[devices", f"observe = {observe}\n[devices")
    cases(home, source, "kept", "edited", "removed", "added", "ignored")
    home.write({f"experiments/{name}": "old" for name in ("kept", "edited", "removed", "ignored")})
    pack(home.write({".gitignore": "ignored"}), there).expect(0)
    there.job().expect(0)
    home.write({"experiments/edited": "new", "experiments/added": "new"})
    (home.root / "experiments/removed").unlink()
    said = [
        f"e/py/{n} (gpu): its result is outdated or foreign: experiments/{n}"
        for n in ("edited", "removed", "added")
    ]
    home.asrun("unpack", there.results).expect(
        1, *said, "experiments/ignored, which was not in the pack"
    )
    assert list(home.records()) == ["e/py/kept.gpu.txt"]
    home.edit("experiments/e.py", "pass", "raise")
    home.asrun("unpack", there.results).expect(1, "5 refused", "experiments/e.py changed")


def test_damaged_and_foreign_results_are_refused(home, there):
    pack(cases(home, "import sys\nprint(sys.argv[1] * 3)", "a", "b", "c"), there).expect(0)
    there.job().expect(0)
    whole = there.read("results.json")
    there.write({"results.json": whole.replace("bbb", "xxx")[:-30]})
    damaged = [f"e/py/{name} (gpu): its result is damaged" for name in "bc"]
    home.asrun("unpack", there.results).expect(1, *damaged, "1 recorded")
    there.job().expect(0, "has 1 of them")
    there.write(
        {
            "results.json": json.dumps(json.loads(there.read("results.json")), indent=1).encode(
                "utf-8-sig"
            )
        }
    )
    home.asrun("unpack", there.results).expect(0, "2 recorded")

    before = there.read("results.json")
    pack(home, there, "e/py/a").expect(0, "1 packed")
    there.job().expect(2, "not this pack's results")
    assert there.read("results.json") == before
    os.unlink(there.results)
    there.job().expect(0)
    mixed = there.read("results.json").splitlines()[:2] + whole.splitlines()[2:]
    there.write({"results.json": "\n".join(mixed)})
    home.asrun("unpack", there.results).expect(1, "from another pack", "this pack has no such cell")
    there.write({"results.json": whole, "other.json": "[1]"})
    home.asrun("unpack", str(there.root / "other.json")).expect(2, "not a pack's results")
    other = Project(there.root / "other").script("print(1)")
    other.asrun("unpack", there.results).expect(1, "this site has no such cell")
    assert not other.records()
    content = (there.root / "job.pyz").read_bytes()
    at = content.index(b"pool.xz") + 200
    os.unlink(there.results)
    there.write({"job.pyz": content[:at] + b"oops" + content[at + 4 :]}).job().expect(
        2, "is damaged"
    )


def test_each_cell_is_judged_and_finds_the_files_as_they_were_packed(home, there):
    source = """
        import sys
        print(open("name.txt").read(), "x" * 2000 * (sys.argv[1] == "loud"))
        open("name.txt", "w").write("spoilt")
        sys.exit(sys.argv[1] == "fails")
    """
    home.edit("experiments/asrun.toml", "[devices", "limits.output = 1000\n[devices")
    pack(cases(home, source, "fails", "loud", "fine"), there).expect(0)
    there.job().expect(1)
    home.asrun("unpack", there.results).expect(
        1, "expected ok, found error", "more than 1,000 bytes"
    )
    assert home.output("e/py/fine.gpu").startswith("Abacus 9")
    pack(home, there).expect(0, "2 packed", "1 current")
    pack(home, there, "--all").expect(0, "3 packed")


def test_a_secret_that_is_compiled_in_stays_here(home, there):
    home.crate('fn main() { println!(env!("TOKEN")) }', ON_GPU)
    pack(home, there, TOKEN=SECRET).expect(1, "would hold the value of TOKEN")
    assert not (there.root / "job.pyz").exists()


def test_files_that_are_nearly_the_same_weigh_as_one(home, there):
    draw = random.Random(0)
    shared = draw.randbytes(1_500_000)
    for number in range(
        12
    ):  # with insertions, and with a part that differs every few hundred bytes
        at, content = draw.randrange(len(shared)), bytearray(shared)
        content[:300_000:400] = draw.randbytes(750)
        home.write(
            {f"experiments/{number}.bin": bytes(content[:at] + draw.randbytes(999) + content[at:])}
        )
    home.script(
        "import glob, zlib\nprint([zlib.crc32(open(n, 'rb').read()) for n in sorted(glob.glob('*.bin'))])",
        ON_GPU,
    )
    direct = recorded_directly(home)
    pack(home, there, "--max-size", "1").expect(2, "limit of 1 MB", "0.bin")
    assert not list(there.root.glob("*pyz"))
    pack(home, there, "--max-size", "1.8").expect(0)
    there.job().expect(0)
    home.asrun("unpack", there.results).expect(0)
    assert home.records() == direct


@pytest.mark.skipif(not oldest_python(), reason="there is no Python 3.9")
def test_a_version_set_names_what_the_other_machine_has(home, there):
    home.script("print(1)", ON_GPU + 'versions = ["theirs"]')
    home.write(
        {
            "experiments/asrun.toml": DEVICE + '[versions.theirs]\npython = "3.9"',
            ".python-version": "3.11",
        }
    )
    home.asrun("lock", "theirs").expect(0)
    pack(home, there).expect(0)
    there.job().expect(1, "the version set theirs pins python==3.9")
    there.python = oldest_python()
    there.job().expect(0)
    home.asrun("unpack", there.results).expect(0, "1 recorded")
    assert [b"version: python 3.9" in record for record in home.records().values()] == [True]
    home.asrun("status", "--require", "gpu").expect(0)


def test_a_set_takes_a_package_in_any_version(home, there, tmp_path):
    """As torch does with numpy, the lamp takes oil if there is any."""
    source = "try: import oil_py\nexcept ImportError: print('no oil')"
    wheels, theirs = tmp_path / "wheels", there.root / "venv"
    wheel(wheels, "1.0", source), wheel(wheels, "2.0", "", "oil_py")
    home.script("import lamp_py\nprint('lit')", ON_GPU + 'versions = ["theirs"]')
    home.write(
        {"experiments/asrun.toml": DEVICE + '[versions.theirs]\nlamp-py = "1.0"\noil_py = "*"'}
    )
    home.asrun("lock", UV_OFFLINE="1", UV_FIND_LINKS=str(wheels)).expect(0)
    assert "oil-py==2.0" in home.read("experiments/locks/theirs/requirements.txt")
    pack(home, there).expect(0)

    venv.create(theirs, symlinks=True)
    there.python, packages = str(theirs / "bin/python"), next(theirs.glob("lib/*/site-packages"))
    shutil.unpack_archive(wheel(tmp_path / "own", "1.0+cu130", source), packages, "zip")
    there.job().expect(0)
    home.asrun("unpack", there.results, "--require=gpu").expect(
        2, "names oil-py, but it ran without"
    )
    assert not home.records()

    os.remove(there.results)
    shutil.unpack_archive(wheel(tmp_path / "own", "0.5", "", "oil_py"), packages, "zip")
    there.job().expect(0)
    home.asrun("unpack", there.results).expect(0, "1 recorded")
    (record,) = home.records().values()
    assert b"version: lamp-py 1.0+cu130\nversion: oil-py 0.5\n" in record
    home.asrun("status", "--require", "gpu").expect(0)


def test_a_shared_library_and_generated_files_go_along(home, there, tmp_path):
    source = 'fn main() { println!("{:?}", std::fs::read_to_string(std::env::var("OUT_DIR").unwrap() + "/n")) }'
    build = 'fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/n", "7").unwrap() }'
    home.edit("experiments/asrun.toml", "pass_env", 'rustflags = ["-Cprefer-dynamic"]\npass_env')
    home.env["CARGO_TARGET_DIR"] = str(tmp_path / "target")
    pack(home.crate(source, ON_GPU).write({"crate/build.rs": build}), there).expect(0)
    shutil.rmtree(tmp_path / "target")
    there.job().expect(0)
    home.asrun("unpack", there.results).expect(0)
    assert home.output("e/rs/gpu.debug") == 'Ok("7")\n'


def test_what_stayed_behind_is_missed_however_it_is_sought(home, there):
    source = """
        import glob, os, sys
        what = sys.argv[1]
        if what == "imports":
            try: import local
            except ImportError: pass
        elif what == "lists":
            print(glob.glob("d/*"))
        elif what == "writes":
            os.path.isdir("out") or os.mkdir("out")
            open("out/new.bin", "w").close()
        elif what == "clean":
            print(glob.glob("clean/*.txt"))
        else:
            print(os.path.exists(what.replace("git", "../.git")))
    """
    sought = {"imports": "local.py", "lists": "d/b.bin"}
    sought |= {name: name for name in ("a.bin", "my.key", "empty", "link")}
    cases(home, source, *(f'"{name}"' for name in (*sought, "git", "writes", "clean")))
    names = "local.py d/a.txt d/b.bin a.bin my.key out/old.bin clean/a.txt clean/__pycache__/a.pyc"
    home.write({".gitignore": "*.bin\nlocal.py", **{f"experiments/{n}": "" for n in names.split()}})
    (home.root / "experiments/empty").mkdir()
    (home.root / "experiments/link").symlink_to(there.root / "plugged")
    home.run("git", "init").expect(0)
    pack(home, there).expect(0)
    there.job().expect(0)
    said = [f"{case} (gpu): it needs experiments/{name}, which" for case, name in sought.items()]
    home.asrun("unpack", there.results).expect(1, *said, "it needs .git, which")
    assert list(home.records()) == ["e/py/clean.gpu.txt", "e/py/writes.gpu.txt"]
    (home.root / "experiments/d/b.bin").unlink()
    home.asrun("unpack", there.results).expect(1, "1 recorded")


def test_results_are_judged_by_a_corrected_expect(home, there):
    pack(home.script("print(1)", ON_GPU + 'expect = "error"'), there).expect(0)
    there.job().expect(0, "runs 1 cell,")
    home.asrun("unpack", there.results).expect(1, "expected error, found ok")
    home.script("print(1)", ON_GPU + 'args = ["a"]')
    home.asrun("unpack", there.results).expect(1, "e.toml changed since packing")
    home.script("print(1)", ON_GPU).asrun("unpack", there.results).expect(0, "1 recorded")
    home.asrun("status", "--require=gpu").expect(0)


def test_a_pack_replaces_only_a_pack(home):
    before = home.script("print(1)", ON_GPU).read("mkdocs.yml")
    home.asrun("pack", "-o", "mkdocs.yml").expect(2, "mkdocs.yml: it is not a pack")
    assert home.read("mkdocs.yml") == before


@pytest.mark.parametrize("kind", ["script", "crate"])
def test_a_runner_that_fails_there_gives_no_record(home, there, kind):
    runner = """runner = ["sh", "-c", 'cat "$HOME/cable" && exec "$@"', "-"]"""
    home.edit("experiments/asrun.toml", "pass_env", f"{runner}\npass_env")
    source = {"script": "exit(3)", "crate": "fn main() { std::process::exit(3) }"}[kind]
    pack(getattr(home, kind)(source, ON_GPU + 'expect = "error"'), there).expect(0)
    there.job().expect(1, "runner fails")
    home.asrun("unpack", there.results).expect(1, "runner fails", "cable")
    assert not home.records()
    there.write({"cable": ""}).job().expect(0, "exit 3")
    home.asrun("unpack", there.results).expect(0, "1 recorded")
