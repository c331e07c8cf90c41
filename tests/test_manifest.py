import pytest

from project import GPU

SCRIPT = '[py]\nscript = "e.py"\n'


@pytest.mark.parametrize(
    ("manifest", "message"),
    [
        (SCRIPT + "args = [", "not valid TOML"),
        (SCRIPT + "timout = 3", "e.toml:3: unknown key 'timout'. Did you mean 'timeout'?"),
        (SCRIPT + "cases.a = {}\ncases.b = { expct = 'ok' }", "e.toml:4: unknown key 'expct'"),
        (SCRIPT + "tolerance = { rell = 1 }", "Did you mean 'rel'?"),
        (SCRIPT + "devices = ['gpuu']", "e.toml:3: unknown device 'gpuu'. Did you mean 'gpu'?"),
        (SCRIPT + "devices = 'cpu'", "e.toml:3: in 'py.devices': Expected `array`"),
        (SCRIPT + "devices = []", "e.toml:3: in 'py.devices'"),
        (SCRIPT + "expect = 'panics'", "Did you mean 'panic'?"),
        (SCRIPT + "expect = { cpuu = 'error' }", "Did you mean 'cpu'?"),
        (
            SCRIPT + "builds = ['release']",
            "e.toml:3: 'builds' cannot be used together with 'script'",
        ),
        (SCRIPT + "mask = ['(']", "e.toml:3: the mask '(' is not a regular expression"),
        (SCRIPT + "cases.a = {}\ncases.A = {}", "would share one record"),
        ('[py]\nscript = "ee.py"', "e.toml:2: unknown script 'ee.py'. Did you mean 'e.py'?"),
        ('script = "e.py"', "e.toml:1: 'script' must be a table"),
        ("[py]\nargs = []", "e.toml:1: 'py' needs a script or a crate"),
        ('[rs]\ncrate = "../nowhere"', "e.toml:2: unknown crate 'nowhere'"),
        ("[py]\nscript = '形状.py'".encode("gbk"), "e.toml:2: this is not UTF-8"),
    ],
)
def test_a_faulty_manifest_gets_one_message(project, manifest, message):
    project.script("print(1)").write(
        {"experiments/asrun.toml": GPU, "experiments/e.toml": manifest}
    )
    assert project.asrun("record").expect(2, message).output.count("\n") == 1
    assert project.records() == {}


def test_a_build_reports_a_faulty_manifest(project):
    project.script("print(1)", "timout = 3").build().expect(1, "e.toml:3: unknown key")


def test_a_misspelt_address_names_the_nearest(project):
    project.script("print(1)").asrun("check", "e/pyy").expect(2, "Did you mean 'e/py'?")


def test_a_case_may_set_any_key(project):
    project.script(
        """
        import os, sys
        print(sys.argv[1:], *map(os.getenv, "ABC"), os.path.basename(os.getcwd()))
        """,
        """
        env = { A = "program", B = "program" }
        cases.named = {}
        cases.own = { args = ["a b", "$HOME"], env = { B = "case" }, devices = ["gpu"] }
        cases.other = { script = "sub/other.py", expect = "error" }
        """,
    )
    project.write(
        {
            "experiments/asrun.toml": '[devices.gpu]\nenv = { C = "device" }',
            "experiments/sub/other.py": "import os\nraise SystemExit(os.path.basename(os.getcwd()))",
        }
    )
    project.asrun("record").expect(0)
    assert project.output("e/py/named.cpu") == "['named'] program program None experiments\n"
    assert project.output("e/py/own.gpu") == "['a b', '$HOME'] program case device experiments\n"
    assert project.output("e/py/other.cpu") == "sub\n"


def test_the_most_specific_selector_wins_and_a_tie_fails(project):
    source = "fn main() { assert!(!cfg!(debug_assertions)); }"
    settings = 'builds = ["debug", "release"]\nexpect = { cpu = "ok", "cpu debug" = "panic" }'
    project.crate(source, settings).asrun("record").expect(0, "2 recorded")
    project.edit("experiments/e.toml", '"cpu debug"', "debug")
    project.asrun("status").expect(2, "disagree", "'cpu debug'")


def test_skip_leaves_out_a_program_or_one_of_its_builds(project):
    project.crate("fn main() {}", 'builds = ["debug", "release"]\n[sh]\ncommand = ["true"]')
    project.asrun("record", "--skip", "e/rs release").expect(0, "2 recorded")
    project.asrun("status").expect(1, "not recorded e/rs (cpu release)")
    project.asrun("status", "--skip", "e/rs").expect(0, "1 current")
    project.asrun("status", "--skip", "e/rs relase").expect(2, "Did you mean 'release'?")
    for address in ("e/r", ""):
        project.asrun("status", "--skip", address).expect(2, "unknown address")


def test_a_pattern_of_inputs_that_matches_nothing_is_refused(project):
    project.script("print(1)", "inputs = ['dta/*.csv']")
    project.asrun("record").expect(2, "e.toml:3: no file matches 'dta/*.csv'")
    assert project.records() == {}


def test_a_faulty_manifest_does_not_hold_back_another_experiment(project):
    project.script("print(1)").write({"experiments/other.toml": "[py]\nscrpt = 1"})
    project.asrun("record", "e").expect(0, "1 recorded")
    project.asrun("record", "other/py").expect(2, "other.toml:2: unknown key")
    project.asrun("status").expect(2, "other.toml:2: unknown key")
