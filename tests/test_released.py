"""What was written for release 5e310aa keeps working, and its records stay current.

In `released/`, the sources were written by hand. That release wrote the records (`asrun record`,
with the made-up device plugged in) and `expected/` (through `shown` and `reports` below).
None of it is ever edited or made again: if a test here fails, repair asrun.

`book/` is the site. Its libraries are made up, so that no upgrade of ours reaches it: `packages/`
stands for PyPI and `vendor/` for crates.io. Only `book/archive/` pins the versions of Python and
Rust, and nothing in it runs, since its device is absent.
"""

import json
import os
import re
import shutil
import subprocess
import sysconfig
import venv
from contextlib import ExitStack, chdir
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import markdown
import pytest
import tomlkit
from bs4 import BeautifulSoup

from asrun.extension import AsrunExtension, makeExtension
from asrun.plugin import AsrunPlugin
from dask_cluster import LOCAL
from project import REPO, Project, wait_for

pytestmark = pytest.mark.xdist_group("released")
RELEASED = Path(__file__).with_name("released")
PAGES = ("index.html", "table/index.html", "zh/index.html", "zh/table/index.html")
VERDICT = re.compile(r"\s*(ok|current|stale|behind|not recorded|drift|failed|skipped)\b")
ADD = "experiments/records/py/sums/add.cpu.txt"


def set_up_machine(folder):
    """Our Python and our Rust, with the made-up libraries installed."""
    venv.create(folder / "venv", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "venv"}))
    shutil.copytree(RELEASED / "packages", packages, dirs_exist_ok=True)
    ours = sysconfig.get_path("purelib")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({ours!r})\n")
    vendor = shutil.copytree(RELEASED / "vendor", folder / "vendor")
    (folder / "cargo").mkdir()
    (folder / "cargo/config.toml").write_text(
        f'source.crates-io.replace-with = "here"\nsource.here.directory = "{vendor}"\n'
    )
    rust = subprocess.check_output(["rustc", "--print", "sysroot"], cwd=REPO, text=True).strip()
    env = {
        "PATH": f"{rust}/bin{os.pathsep}{os.environ['PATH']}",  # past rustup, which may lack "stable"
        "CARGO_HOME": str(folder / "cargo"),
        "CARGO_TARGET_DIR": str(folder / "target"),
        "XDG_CACHE_HOME": str(folder / "cache"),
        "SHOP_TOKEN": "a-made-up-token",
    }
    return str(folder / "venv/bin/python"), env


def check_out(folder, machine):
    python, env = machine
    book = Project(folder / "book", env)
    book.python = python
    shutil.rmtree(book.root)
    shutil.copytree(RELEASED / "book", book.root)
    book.run("git", "init", "--quiet").expect(0)
    return book


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    return set_up_machine(tmp_path_factory.mktemp("machine"))


@pytest.fixture
def book(tmp_path, machine):
    return check_out(tmp_path, machine)


def expected(name):
    return json.loads((RELEASED / "expected" / name).read_text("utf-8"))


def records(root):
    return {path.relative_to(root): path.read_bytes() for path in root.glob("*/records/**/*.*")}


def assert_records_are_as_released(book):
    assert records(book.root) == records(RELEASED / "book") != {}


def assert_keeps(now, released, where=""):
    """Keys may be added. A message may be reworded, but the verdict has a field of its own."""
    if where.endswith(".message"):
        assert bool(now) == bool(released) and not VERDICT.match(now), where
    elif isinstance(released, dict):
        assert released.keys() <= now.keys(), where
        for key, value in released.items():
            assert_keeps(now[key], value, f"{where}.{key}")
    elif isinstance(released, list):
        assert len(now) == len(released), where
        for index, value in enumerate(released):
            assert_keeps(now[index], value, f"{where}[{index}]")
    else:
        assert (type(now), now) == (type(released), released), where


def shown(html):
    """What a reader sees of a page, without the wording of what opens on a click."""
    soup = BeautifulSoup(html, "html.parser")
    page = soup.select_one("[role=main]") or soup
    ids = [tag["id"] for tag in page.select("[id]:not([popover])")]
    claims = [tag["data-verified"] for tag in page.select("[data-verified]")]
    for tag in page.select("[popover], .asrun-reproduce, style, script"):
        tag.decompose()
    return {
        "ids": ids,
        "links": sorted({tag["href"] for tag in page.select("a[href]")}),
        "claims": claims,
        "values": [tag.text for tag in page.select(".asrun-value")],
        "blocks": [tag.text for tag in page.select("pre")],
        "text": " ".join(page.get_text(" ").split()),
    }


def assert_shows(html, released):
    """A later release may add ids, links and words around the evidence."""
    now = shown(html)
    for key in ("claims", "values", "blocks"):
        assert now[key] == released[key]
    for key in ("ids", "links"):
        assert set(released[key]) <= set(now[key])
    words, remaining = re.findall(r"\w+", released["text"]), iter(re.findall(r"\w+", now["text"]))
    # A matrix no longer says "ok", which read as a verdict on the output.
    words = [word for word in words if word not in ("ok", "正常")]
    for index, word in enumerate(words):
        assert word in remaining, f"lost: {' '.join(words[index : index + 10])}"


def as_json(book, *args):
    """With only standard output, which must hold nothing else."""
    command = [book.python, "-m", "asrun", *args, "--format", "json"]
    done = subprocess.run(command, cwd=book.root, env=book.env, capture_output=True, text=True)
    assert done.stdout, done.stderr
    report = json.loads(done.stdout)
    assert report["exit"] == done.returncode
    return report


def names(book, *args):
    return [cell["name"] for cell in as_json(book, "status", *args)["cells"]]


# Pages


def test_the_site_builds_from_its_records_and_shows_what_it_did(book):
    book.build(CI="1", PATH="").expect(0)
    for name in PAGES:
        assert_shows(book.read(f"site/{name}"), expected("pages.json")[name])
    for name in ("table/ops.json", "zh/table/ops.json"):
        assert_keeps(json.loads(book.read(f"site/{name}")), expected("ops.json"))
    home = BeautifulSoup(book.read("site/index.html"), "html.parser")
    assert home.select_one("a.nav-link[href='table/']").text == "Total 300"
    assert_records_are_as_released(book)


@pytest.mark.parametrize("way", ["plugin", "hook", "extension"])
def test_each_way_into_mkdocs_takes_its_options(book, way):
    book.write({"mkdocs.yml": book.read(f"by-{way}.yml")}).build(CI="1").expect(0)
    assert_shows(book.read("site/index.html"), expected("pages.json")["archive"])


@pytest.mark.parametrize(
    "extension",
    [AsrunExtension, makeExtension, "asrun", "asrun.extension", "asrun.extension:AsrunExtension"],
)
def test_the_extension_works_alone_under_each_name(book, extension):
    options = {"root": "book", "dir": "archive", "language": "zh"}
    named = isinstance(extension, str)
    with chdir(book.root.parent):
        html = markdown.markdown(
            book.read("archive-docs/index.md"),
            extensions=[extension if named else extension(**options)],
            extension_configs={extension: options} if named else {},
        )
    assert_shows(html, expected("pages.json")["archive in Chinese"])


def test_the_plugin_keeps_its_class_and_defaults():
    plugin = AsrunPlugin()
    assert plugin.load_config({}) == ([], [])
    assert (plugin.config.dir, plugin.config.incremental) == ("experiments", None)


# Records


def test_every_record_is_current_without_any_tool(book):
    book.asrun("status", "--require", "abacus,slate", PATH="").expect(0, "20 current")
    book.write({"mkdocs.yml": book.read("by-plugin.yml")})
    book.asrun("status", "--require", "abacus", PATH="").expect(0, "2 current")


# That release did not see what the build script reads when the compiler fails.
INCOMPLETE = ("ops/missing", "ops/rust-absent")


def test_running_again_changes_only_the_records_that_lack_an_input(book):
    book.build().expect(0)
    book.asrun("check").expect(1, "14 ok", "2 incomplete", "crates/counter/motto.txt")
    assert_records_are_as_released(book)
    book.asrun("record").expect(0, "14 unchanged", "2 renewed")
    book.asrun("check").expect(0, "16 ok")
    renewed = records(book.root).items() - records(RELEASED / "book").items()
    assert sorted(f"ops/{path.parent.name}" for path, _ in renewed) == list(INCOMPLETE)


def test_another_device_runs_again_and_changes_no_byte(book):
    book.write({"../plugged": ""})
    book.asrun("record", "--device", "abacus", "--require", "abacus").expect(0, "4 unchanged")
    assert_records_are_as_released(book)


EDITS = {
    "settings": ("experiments/py.toml", '"north"', '"south"', "py/sums/add"),
    "device": ("experiments/asrun.toml", '"13"', '"14"', "py/sums/add"),
    "module": ("experiments/helper.py", "sum(", "max(", "py/sums/add"),
    "data": ("experiments/data/重量 1.txt", "100", "101", "py/sums/add"),
    "pin": ("requirements.txt", "==1.0", "==1.1", "py/sums/add"),
    "indirect pin": ("pyproject.toml", "==2.0", "==2.1", "py/sums/add"),
    "new pin": ("requirements.txt", "lamp==1.0", "shade==4.0\nlamp==1.0", "py/sums/add"),
    "listed file": ("experiments/data/prices.csv", "3", "4", "rs/count/wrap"),
    "path dependency": ("crates/units/lib.rs", "12", "13", "rs/count/wrap"),
    "build script": ("crates/counter/build.rs", "trim", "trim_end", "rs/count/wrap"),
    "cargo": ("crates/counter/Cargo.toml", "beads = []", 'beads = ["loud"]', "rs/count/wrap"),
    "profile": ("crates/Cargo.toml", "opt-level = 1", "opt-level = 2", "rs/count/wrap"),
    "lock": ("crates/Cargo.lock", 'checksum = "', 'checksum = "0', "rs/count/wrap"),
    "config": (".cargo/config.toml", "from", "by", "rs/count/wrap"),
    "toolchain": ("rust-toolchain.toml", "stable", "beta", "rs/count/wrap"),
}


@pytest.mark.parametrize("kind", EDITS)
def test_each_kind_of_input_still_counts(book, kind):
    name, old, new, address = EDITS[kind]
    book.edit(name, old, new)
    book.asrun("status", address, "--device", "abacus", "--require", "abacus").expect(1, "stale")


# Reports

SITUATIONS = {
    "passing": ([], None),
    "stale": (["py/sums/add"], ("experiments/helper.py", "def total", "\ndef total")),
    "drifted": (["py/sums/add"], (ADD, "total: 300", "total: 299")),
    "stale and drifted": (["py/sums/add"], ("experiments/helper.py", "sum(", "max(")),
    "failed": (["py/sums/add"], ("experiments/helper.py", "sum(", "next(")),
    "renamed": (["py/sums/no"], ("experiments/py.toml", "cases.refuse", "cases.no")),
    "device missing": (["py/sums/add", "--require", "abacus"], None),
}


def reports(book, situation):
    def plain(element):
        found = {"tag": element.tag, **element.attrib, "children": list(map(plain, element))}
        return found | ({"text": {"message": element.text}} if "message" in found else {})

    args, edit = SITUATIONS[situation]
    if edit:
        book.edit(*edit)
    found = {}
    for command in ("status", "check"):
        report = as_json(book, command, *args, "--junit", f"../reports/{command}.xml")
        junit = ElementTree.fromstring(book.read(f"../reports/{command}.xml"))
        found[command] = {"json": report, "junit": plain(junit)}
    return found


@pytest.mark.parametrize("situation", SITUATIONS)
def test_reports_keep_their_fields(book, situation):
    if situation == "passing":
        book.asrun("record", *INCOMPLETE).expect(0)
    assert_keeps(reports(book, situation), expected("reports.json")[situation])


def test_github_gets_annotations_and_a_summary(book):
    book.edit(ADD, "total: 300", "total: 299")
    ran = book.asrun("check", "py/sums/add", GITHUB_ACTIONS="true", GITHUB_STEP_SUMMARY="../job.md")
    ran.expect(1, "::error file=docs/index.en.md,line=8,")
    assert "-total: 299" in book.read("../job.md")


# Commands


def test_help_and_version(book):
    commands = ("init", "new", "status", "record", "check", "review", "upgrade", "schema")
    for flag in ("-h", "--help"):
        book.asrun(flag).expect(0, *commands)
    assert re.search(r"\d+\.\d+", book.asrun("--version").expect(0).output)


def test_addresses_devices_and_shards_choose_cells(book):
    given = "py/sums/given (slate)"
    assert names(book, "py/sums/given", "rs/first") == [given, "rs/first (cpu debug)"]
    both = ["py/sums/add (abacus)", given, "py/sums/refuse (abacus)"]
    assert names(book, "py", "--device", "abacus,slate") == both
    assert names(book, "py", "--device", "abacus", "--device", "slate") == both
    first, second = (names(book, "--shard", part) for part in ("1/2", "2/2"))
    assert first and second and sorted(first + second) == sorted(names(book))
    book.asrun("status", "rs/first", "--format", "text").expect(0, "rs/first (cpu debug)")


@pytest.mark.parametrize("command", ["record", "check", "review"])
def test_commands_that_run_share_their_flags(book, command):
    book.asrun(command, "py/sums/refuse", "--require", "abacus").expect(2, "abacus")
    book.edit("experiments/py.toml", 'cpu = "error"', 'cpu = "ok"')
    book.asrun(command, "py", "--device", "slate", "--shard", "1/1", "--jobs", "1").expect(0)
    book.asrun(command, "py", "-j", "2").expect(1, "py/sums/refuse (cpu)")
    assert_records_are_as_released(book)


def test_record_copies_prunes_and_repeats(book):
    book.write({"experiments/records/py/gone/cpu.txt": book.read(ADD)})
    (book.root / ADD).unlink()
    book.asrun("record", "py", "--copy-to", "../fresh", "--prune").expect(0)
    assert list(book.root.glob("../fresh/**/*.txt")) == [book.root / "../fresh/py/sums/add.cpu.txt"]
    assert book.read("../fresh/py/sums/add.cpu.txt") == book.read(ADD)
    assert records(book.root).keys() == records(RELEASED / "book").keys()
    book.edit("experiments/helper.py", "sum(weights)", "__import__('os').urandom(8).hex()")
    book.asrun("record", "py/sums/add", "--repeat", "2").expect(1, "py/sums/add (cpu)")
    assert "total: 300" in book.read(ADD)


@pytest.mark.parametrize(("answer", "code", "total"), [("a", 0, 200), ("s", 1, 300), ("q", 1, 300)])
def test_review_takes_its_answers(book, answer, code, total):
    book.edit("experiments/helper.py", "sum(", "max(")
    review = f'echo {answer} | "{book.python}" -m asrun review py/sums/add'
    ran = book.run("sh", "-c", review).expect(code, "+total: 200", "docs/index.zh.md")
    assert ran.output.count("[q]uit") == 1, "it asked again"
    assert f"total: {total}" in book.read(ADD)


def test_upgrade_reports_on_a_copy(book):
    upgrade = ("upgrade", "lamp-core@0.2.0", "--only", "rs/first")
    book.asrun(*upgrade, "-o", "../short.md", "-j", "1").expect(1)
    book.asrun(*upgrade, "--output", "../long.md", "--jobs", "1").expect(1)
    for report in (book.read("../short.md"), book.read("../long.md")):
        assert "+watts: 60" in report and "rs/count/wrap (cpu debug)" not in report
    assert_records_are_as_released(book)


def test_new_writes_an_experiment_from_the_sites_template(book):
    book.asrun("new", "plain", "--no-rust").expect(0)
    book.asrun("new", "both", "--rust").expect(0)
    assert re.search(r"# plain, plain.py, [\d-]+$", book.read("experiments/plain.py"))
    assert "with Rust" in book.read("experiments/both.py")
    assert names(book, "plain") == ["plain/python (cpu)"]
    assert "both/rust (cpu debug)" in names(book, "both")
    assert (book.root / "docs/both.zh.md").is_file()


def test_init_adopts_a_folder(book):
    book.write({"mkdocs.yml": "site_name: Archive\ndocs_dir: archive-docs\n"})
    book.asrun("init", "--dir", "archive").expect(0)
    assert book.read("archive/old.toml").startswith("#:schema ./schemas/manifest.json")
    book.asrun("status", "--require", "abacus").expect(0, "2 current")


@pytest.mark.parametrize(
    ("args", "files"), [([], "[opr]*"), (["manifest"], "[opr]*"), (["config"], "asrun")]
)
def test_the_schemas_accept_the_released_keys(book, args, files):
    schema = jsonschema.Draft202012Validator(
        json.loads(book.asrun("schema", *args).expect(0).output)
    )
    tables = [
        tomlkit.parse(path.read_text("utf-8"))
        for path in book.root.glob(f"experiments/{files}.toml")
    ]
    assert tables and all(schema.is_valid(table.unwrap()) for table in tables)
    assert not schema.is_valid({"limits": {"misspelt": 1}})


@pytest.fixture
def cluster(book):
    """The options that reach a scheduler with one worker, on loopback and under TLS."""
    key, cert, found = (book.root.with_name(name) for name in ("key", "cert", "scheduler.json"))
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test".split()
    book.run(*request, "-keyout", key, "-out", cert).expect(0)
    tls = [f"--tls-ca-file={cert}", f"--tls-cert={cert}", f"--tls-key={key}"]
    with ExitStack() as stack:

        def start(*args):
            command = [book.python, "-m", "dask", *args, "--protocol=tls", *tls, *LOCAL]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=book.root.parent, env=book.env)
            )
            stack.callback(process.kill)

        start("scheduler", "--port=0", f"--scheduler-file={found}")
        wait_for(lambda: found.exists() and found.read_text().endswith("}"))
        address = json.loads(found.read_text())["address"]
        start("worker", address, "--no-nanny")
        yield ["--scheduler", address, *tls]


def test_record_and_check_run_on_a_cluster(book, cluster):
    # Only the worker has the token, which the script needs.
    del book.env["SHOP_TOKEN"]
    book.write({"heavy.bin": os.urandom(2_000_000)})
    for command in ("record", "check"):
        book.asrun(command, "py/sums/given", *cluster, "--max-upload", "3").expect(0)
        book.asrun(command, "py/sums/given", *cluster, "--max-upload", "1").expect(
            2, "--max-upload"
        )
    assert_records_are_as_released(book)
