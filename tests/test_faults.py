"""Limits, damaged records, kills, full disks, secrets and names that reach too far."""

import os
import random
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from asrun.model.record import loads
from project import GPU, has_ended, wait_for

RECORD = "experiments/records/e/py/cpu.txt"
SECRET = "hunter2-0f9e8d7c"
ASRUN = (sys.executable, "-m", "asrun")
# Runs a command, then prints the most memory that any process under it had, in megabytes.
MEASURED = """
import resource, subprocess, sys
code = subprocess.call(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (20 if sys.platform == "darwin" else 10))
sys.exit(code)
"""
LIMITED = """
import os, resource, sys
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
os.execv(sys.argv[1], sys.argv[1:])
"""
# The tests themselves may run under nohup.
HEEDING = """
import os, signal, sys
signal.signal(signal.SIGHUP, signal.SIG_DFL)
os.execv(sys.argv[1], sys.argv[1:])
"""
forked_or_not = pytest.mark.parametrize("first", ["import markupsafe", "pass"], ids=["fork", "new"])


@forked_or_not
def test_endless_output_is_refused_in_bounded_memory(project, first):
    project.script("print(1)").asrun("record").expect(0)
    records = project.records()
    project.script(f"{first}\nwhile True: print('x' * 100_000, end='')")
    ran = project.run(sys.executable, "-c", MEASURED, *ASRUN, "record")
    ran.expect(1, "experiments/e.toml:1: e/py (cpu)", "more than 1,000,000 bytes", "limits.output")
    assert int(ran.output.split()[-1]) < 150
    assert project.records() == records


def test_the_output_limit_is_exact_and_can_be_changed(project):
    project.script("print('x' * 99)").write({"experiments/asrun.toml": "limits.output = 99"})
    project.asrun("record").expect(1, "more than 99 bytes")
    project.write({"experiments/asrun.toml": "limits.output = 100"}).asrun("record").expect(0)


@forked_or_not
def test_a_program_past_its_time_is_ended_with_its_children(project, first):
    source = f"""
        {first}
        import signal, subprocess, time
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = subprocess.Popen(["sleep", "900"], start_new_session=True)
        open("child", "w").write(str(child.pid))
        time.sleep(900)
    """
    child = project.script(source).record_until_cut_off("experiments/child")
    wait_for(lambda: has_ended(child))
    assert not project.records()


def test_closing_the_terminal_ends_the_programs(project):
    project.script("import os, time\nopen('pid', 'w').write(str(os.getpid()))\ntime.sleep(900)")
    with project.start(sys.executable, "-c", HEEDING, *ASRUN, "record") as asrun:
        pid = project.root / "experiments/pid"
        wait_for(lambda: asrun.poll() is not None or (pid.exists() and pid.read_text()))
        asrun.send_signal(signal.SIGHUP)
        assert "Interrupted" in asrun.communicate()[0]
    wait_for(lambda: has_ended(pid.read_text()))


def test_a_binary_and_its_build_have_limits_too(project):
    project.crate('fn main() { loop { println!("again"); } }')
    project.asrun("record").expect(1, "e/rs (cpu debug): it printed more than")
    project.write({"crate/build.rs": "fn main() { loop { std::thread::park(); } }"})
    project.write({"experiments/asrun.toml": "limits.build_timeout = 1"})
    project.asrun("record").expect(1, "e/rs (cpu debug)", "limits.build_timeout")


def merged(project):
    """Two branches record different results, and git merges them."""

    def git(*args):
        author = ("-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=0")
        return project.run("git", *author, *args)

    git("init", "-b", "base")
    for branch, number in (("base", 1), ("ours", 2), ("theirs", 3)):
        git("checkout", "-b", branch, "base")
        project.script(f"print({number})").asrun("record").expect(0)
        git("add", ".")
        git("commit", "-m", branch).expect(0)
    git("merge", "ours").expect(1, "CONFLICT")
    project.script("print('one\\ntwo')")


DAMAGE = {
    "merge": (merged, "merge-conflict markers"),
    "markers below": (
        lambda p: p.edit(RECORD, "two\n", "<<<<<<< HEAD\ntwo\n=======\n2\n>>>>>>> b\n"),
        "merge-conflict markers",
    ),
    "both sides kept": (lambda p: p.edit(RECORD, "exit: 0\n", "exit: 0\nexit: 1\n"), "'exit: 1'"),
    "last line lost": (lambda p: p.edit(RECORD, "two\n", ""), "cut short"),
    "cut in a line": (lambda p: p.edit(RECORD, "two\n", "tw"), "cut short"),
    "empty": (lambda p: p.write({RECORD: ""}), "damaged"),
    "half a character": (lambda p: p.write({RECORD: p.read(RECORD).encode() + b"\xe6"}), "UTF-8"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_record_is_named_and_recording_repairs_it(project, kind):
    project.script("print('one\\ntwo')").asrun("record").expect(0)
    whole = project.records()
    damage, cause = DAMAGE[kind]
    damage(project)
    project.asrun("check").expect(1, RECORD, cause, "asrun record e/py")
    project.asrun("record").expect(0)
    assert project.records() == whole


def test_a_build_names_a_damaged_record_that_it_cannot_repair(project):
    project.script("print(1)", 'devices = ["cpu", "gpu"]')
    project.write({"experiments/asrun.toml": GPU, "experiments/plugged": ""}).asrun("record")
    (project.root / "experiments/plugged").unlink()
    for name in (RECORD, RECORD.replace("cpu", "gpu")):
        project.edit(name, "---\n1\n", "--")
    project.asrun("status").expect(1, RECORD, "gpu.txt", "cut short")
    project.build(CI="1").expect(1, RECORD, "cut short")
    project.build().expect(0, "e/py/gpu.txt: this record is damaged")
    assert project.output("e/py/cpu") == "1\n"


def test_a_record_of_a_newer_format_is_named_and_never_overwritten(project):
    project.script("print(1)").write({RECORD: "asrun record 99\nwhatever comes\n"})
    records = project.records()
    for command in ("status", "check", "record", "review"):
        project.asrun(command).expect(2, f"{RECORD}: this record has format 99", "Upgrade asrun")
    project.build().expect(1, RECORD, "Upgrade asrun")
    assert project.records() == records


def test_a_file_whose_name_a_record_cannot_hold_is_refused(project):
    project.script("print(open('a\\nb').read())").write({"experiments/a\nb": "1"})
    project.asrun("record").expect(2, "Rename the file")
    assert not project.records()


@pytest.mark.parametrize(
    ("line", "name"), [("timeout =\u00a09", "NO-BREAK SPACE"), ("timeout ＝ 9", "FULLWIDTH EQUALS")]
)
def test_a_character_that_only_looks_right_is_named(project, line, name):
    project.script("", line).asrun("status").expect(2, "experiments/e.toml:3", name)


# Forks `asrun record` for each line of input, which saves starting Python a hundred times.
RECORDER = """
import os, sys
import asrun.cli, asrun.cli.record
for _ in sys.stdin:
    if not (pid := os.fork()):
        os.write(1, b"%d\\n" % os.getpid())
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        asrun.cli.main(["record"])
    print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]), flush=True)
"""


def test_100_kills_leave_every_record_whole(project, tmp_path):
    """Each kill waits for a write to begin, then for a random few more looks at the folder."""
    source = "print((open('round').read() + '\\n') * 50_000, end='')"
    project.script(source, "cases = { a = {}, b = {} }").write({"experiments/round": "000"})
    project.asrun("record").expect(0)
    folder = project.root / "experiments/records/e/py"
    chance, drafts, killed, rounds = random.Random(7), set(), 0, {"000"}

    def look():
        return {(entry.name, entry.inode()) for entry in os.scandir(folder)}, [
            (folder / f"{case}.cpu.txt").stat().st_size for case in "ab"
        ]

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    env = project.env | {"TMPDIR": str(tmp_path)}
    command = [sys.executable, "-c", RECORDER]
    with subprocess.Popen(command, cwd=project.root, env=env, **pipes) as recorder:
        while killed < 100:
            assert len(rounds) < 500, "the kills keep coming too late"
            project.write({"experiments/round": (number := f"{len(rounds):03}")})
            rounds.add(number)
            before = look()
            recorder.stdin.write("\n")
            pid = int(recorder.stdout.readline())
            while look() == before and psutil.pid_exists(pid):
                pass
            for _ in range(int(2 ** chance.uniform(0, 9)) - 1):
                look()
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
            killed += int(recorder.stdout.readline()) == -signal.SIGKILL
            drafts |= {name for name in os.listdir(folder) if name.endswith(".tmp")}
            for case in "ab":
                output = loads(project.read(folder / f"{case}.cpu.txt")).output
                assert output[:3] in rounds and output == output[:4] * 50_000
    print(f"{len(drafts)} of {killed} kills fell inside a write")
    assert drafts, "no kill fell inside a write"
    project.write({"experiments/round": "end"}).asrun("record").expect(0)
    assert list(project.records()) == ["e/py/a.cpu.txt", "e/py/b.cpu.txt"]


def test_the_draft_of_a_run_that_lives_is_left_alone(project):
    draft = f"e/py/.asrun-{os.getpid()}-0123456789ab.tmp"
    project.script("print(1)").write({f"experiments/records/{draft}": "asrun rec"})
    project.asrun("record").expect(0)
    assert list(project.records()) == [draft, "e/py/cpu.txt"]


def test_a_write_that_fails_midway_keeps_the_old_record(project):
    project.script("print(1)").asrun("record").expect(0)
    records = project.records()
    ran = project.script("print('x' * 99_000)").run(sys.executable, "-c", LIMITED, *ASRUN, "record")
    ran.expect(2, f"{RECORD}: cannot write it")
    assert project.records() == records


def test_a_full_disk_keeps_the_old_record(project):
    private = ("unshare", "--map-root-user", "--mount", "sh", "-ec")
    mount = "mount -t tmpfs -o size=32k none experiments/records"
    project.script("print(1)").asrun("record").expect(0)
    if not shutil.which("unshare") or project.run(*private, mount).code:
        pytest.skip("This needs a mount namespace.")
    story = f"""
        cp -r experiments/records before; {mount}; cp -r before/. experiments/records
        "$@" record || echo "exit $?"
        diff -r before experiments/records
    """
    ran = project.script("print('x' * 99_000)").run(*private, story, "sh", *ASRUN)
    ran.expect(0, f"{RECORD}: cannot write it: No space left on device", "exit 2")


@forked_or_not
def test_a_secret_reaches_a_script_only_if_it_is_named_and_no_record(project, first):
    source = f"{first}\nimport os\nprint([v[::-1] + ' ' + v for v in os.environ.values() if 'hunter' in v])"
    project.script(source, 'cases = { no = {}, yes = { pass_env = ["MY_*"] } }')
    secrets = dict.fromkeys(["MY_TOKEN", "GITHUB_TOKEN", "HTTPS_PROXY", "PYTHONSTARTUP"], SECRET)
    project.asrun("record", **secrets).expect(0)
    assert project.output("e/py/no.cpu") == "[]\n"
    assert project.output("e/py/yes.cpu") == f"['{SECRET[::-1]} $MY_TOKEN']\n"


def test_no_part_of_a_secret_is_recorded_or_reported(project):
    project.script("import os\nprint(os.environ['B'])", 'pass_env = ["A", "B"]')
    project.asrun("record", A=SECRET[:9], B=SECRET).expect(0)
    assert project.output("e/py/cpu") == "$B\n"
    project.write({"experiments/e.py": "import os\nraise KeyError(os.environ['B'])"})
    assert SECRET not in project.asrun("record", B=SECRET).expect(1, "KeyError: '$B'").output


def test_a_secret_reaches_no_probe(project):
    config = '[devices.gpu]\nprobe = ["sh", "-c", "test -z $MY_TOKEN"]'
    project.script("print(1)", 'devices = ["gpu"]').write({"experiments/asrun.toml": config})
    project.asrun("record", "--require", "gpu", MY_TOKEN=SECRET).expect(0)


def test_a_secret_reaches_the_compiler_only_if_it_is_named(project):
    source = """
        fn main() {
            let compiled = [option_env!("MY_TOKEN"), option_env!("CARGO_REGISTRY_TOKEN")];
            println!("{:?} {:?}", compiled, [option_env!("HTTPS_PROXY"), option_env!("BUILT")]);
            println!("{}", std::env::vars().filter(|(_, v)| v.contains("hunter")).count());
        }
    """
    script = """
        fn main() {
            println!("cargo:rerun-if-env-changed=MY_TOKEN");
            if let Ok(v) = std::env::var("MY_TOKEN") { println!("cargo:rustc-env=BUILT={v}"); }
        }
    """
    project.write({"crate/build.rs": script})
    project.crate(source, 'cases = { yes = { pass_env = ["MY_TOKEN"] }, no = {} }')
    secrets = dict.fromkeys(["MY_TOKEN", "CARGO_REGISTRY_TOKEN", "HTTPS_PROXY"], SECRET)
    project.asrun("record", **secrets).expect(0)
    assert project.output("e/rs/no.cpu.debug") == "[None, None] [None, None]\n0\n"
    named = '[Some("$MY_TOKEN"), None] [None, Some("$MY_TOKEN")]\n2\n'  # as `cargo run` sets BUILT
    assert project.output("e/rs/yes.cpu.debug") == named


@pytest.mark.parametrize(
    ("manifest", "config"),
    [
        ('["../../../out"]\nscript = "e.py"', ""),
        ('[".."]\nscript = "e.py"', ""),
        ('[py]\nscript = "e.py"\ncases."ROOT/out" = {}', ""),
        ("[py]\nscript = 'e.py'\ncases.'..\\..\\out' = {}", ""),
        ('[py]\nscript = "e.py"\ncases."C:out" = {}', ""),
        ('[py]\nscript = "e.py"\ncases."aux" = {}', ""),
        ('[py]\nscript = "e.py"\nquotes."../../../../out" = { file = "a.py", start = "a" }', ""),
        ('[rs]\ncrate = "."\nbuilds = ["a/../../../../out"]', ""),
        ('[py]\nscript = "e.py"\ndevices = ["../../../out"]', '[devices."../../../out"]'),
    ],
)
def test_no_name_leaves_the_records_folder(project, tmp_path, manifest, config):
    project.script("print(1)").write({"experiments/asrun.toml": config})
    project.write({"experiments/e.toml": manifest.replace("ROOT", str(project.root))})
    before = set(tmp_path.rglob("*"))
    project.asrun("record").expect(2, ".toml:", "cannot be a name")
    assert set(tmp_path.rglob("*")) == before
