"""Downloads, from a server on this machine that answers as the hub does."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from project import wait_for

WEIGHTS = b"one two three\n"
SHA = hashlib.sha256(WEIGHTS).hexdigest()
TABLE = f'downloads = {{ "acme/tiny/model.bin" = "{SHA}" }}'
SCRIPT = """
    import os, pathlib
    folder = pathlib.Path(os.environ["ASRUN_DOWNLOADS"])
    for path in sorted(folder.rglob("*.*")):
        print(path, path.read_text(), end="")
"""
PRINTED = "$ASRUN_DOWNLOADS/acme/tiny/model.bin one two three\n"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        content = self.server.files.get(self.path)
        self.send_response(404 if content is None else 200)
        if content is None:
            known = self.path.startswith("/acme/tiny/")
            lacks = "Entry" if "/main/" in self.path else "Revision"
            self.send_header("X-Error-Code", f"{lacks if known else 'Repo'}NotFound")
        self.send_header("X-Repo-Commit", "c" * 40)
        self.send_header("ETag", f'"{hashlib.sha1(content or b"").hexdigest()}"')
        self.send_header("Content-Length", str(len(content or b"")))
        self.end_headers()
        return content or b""

    def do_GET(self):
        if self.path in self.server.files:
            self.server.fetched.append(self.path)
            self.server.answers.wait()
        self.wfile.write(self.do_HEAD())

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(project, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.fetched = {"/acme/tiny/resolve/main/model.bin": WEIGHTS}, []
        server.answers = threading.Event()
        server.answers.set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        project.env |= {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "NO_PROXY": "127.0.0.1",
            "XDG_CACHE_HOME": str(tmp_path / "缓 存"),
        }
        yield server
        server.shutdown()


def test_a_file_is_fetched_once_for_scripts_binaries_and_commands(project, hub):
    project.crate(
        """
        fn main() {
            let path = std::env::var("ASRUN_DOWNLOADS").unwrap() + "/acme/tiny/model.bin";
            print!("{path} {}", std::fs::read_to_string(&path).unwrap());
        }
        """,
        f"""{TABLE}
        [py]
        script = "e.py"
        {TABLE}
        [sh]
        command = ["sh", "-c", "cat \\"$ASRUN_DOWNLOADS\\"/*/*/*"]
        {TABLE}
        """,
    ).write({"experiments/e.py": SCRIPT})
    project.asrun("record").expect(0, "Downloading acme/tiny/model.bin: 100%")
    assert project.output("e/py/cpu") == project.output("e/rs/cpu.debug") == PRINTED
    assert project.output("e/sh/cpu") == WEIGHTS.decode()
    project.asrun("check", HF_HUB_OFFLINE="1").expect(0)
    assert len(hub.fetched) == 1


def test_a_program_finds_only_what_its_case_names(project, hub):
    hub.files["/acme/tiny/resolve/v2/sub/other.txt"] = b"four\n"
    other = hashlib.sha256(b"four\n").hexdigest().upper()
    cases = f'cases.a = {{}}\ncases.b.downloads."acme/tiny@v2/sub/other.txt" = "{other}"'
    project.script(SCRIPT, f"{TABLE}\n{cases}").asrun("record").expect(0)
    assert project.output("e/py/a.cpu") == PRINTED
    assert project.output("e/py/b.cpu") == "$ASRUN_DOWNLOADS/acme/tiny/sub/other.txt four\n"


def test_the_digest_is_an_input_and_the_revision_is_not(project, hub):
    project.script(SCRIPT, TABLE).asrun("record").expect(0)
    project.edit("experiments/e.toml", "tiny/", "tiny@abc123/")
    project.asrun("status").expect(0, "1 current")
    project.edit("experiments/e.toml", SHA, "0" * 64)
    project.asrun("status").expect(1, "1 stale")


def test_a_wrong_digest_is_an_error_that_gives_the_right_one(project, hub):
    project.script(SCRIPT, TABLE.replace(SHA, "0" * 64))
    project.asrun("record").expect(2, "e.toml:3", f"has the SHA-256 {SHA}")
    assert not project.records()
    project.script(SCRIPT, TABLE).asrun("record").expect(0)
    assert len(hub.fetched) == 1


def test_a_file_that_a_program_spoiled_is_fetched_again(project, hub):
    spoil = '    path.write_text("spoiled")\n'
    project.script(SCRIPT + spoil, TABLE).asrun("record").expect(1, "wrote to acme/tiny/model.bin")
    project.script(SCRIPT, TABLE).asrun("record").expect(0)
    assert project.output("e/py/cpu") == PRINTED


def test_what_a_killed_download_leaves_goes_with_the_next(project, hub, tmp_path):
    hub.answers.clear()
    process = project.script(SCRIPT, TABLE).start(project.python, "-m", "asrun", "record")
    wait_for(lambda: hub.fetched)
    process.kill()
    process.communicate()
    hub.answers.set()
    cache = tmp_path / "缓 存/asrun/downloads"
    assert list(cache.rglob("*.incomplete"))
    project.asrun("record").expect(0)
    assert project.output("e/py/cpu") == PRINTED
    assert not list(cache.rglob("*.incomplete"))


def test_mkdocs_downloads_nothing(project, hub, tmp_path):
    project.script(SCRIPT, TABLE)
    page = '{{ output("e/py") }}'
    project.build(page).expect(1, "MkDocs downloads nothing", "asrun record e")
    assert not hub.fetched
    project.asrun("record").expect(0)
    project.build(page, XDG_CACHE_HOME=str(tmp_path / "empty")).expect(0)
    project.write({"experiments/e.py": SCRIPT + "    print('more')\n"}).build(page).expect(0)
    assert "more" in project.page().text
    assert len(hub.fetched) == 1


def test_without_the_network_the_cell_cannot_run_and_keeps_its_record(project, hub, tmp_path):
    project.script(SCRIPT, TABLE).asrun("record").expect(0)
    before = project.records()
    bare = {"XDG_CACHE_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    project.asrun("record", **bare).expect(2, "acme/tiny/model.bin cannot be downloaded")
    assert project.records() == before


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (
            f'"acme/tiny/modle.bin" = "{SHA}"',
            "e.toml:4: the hub has no file modle.bin in acme/tiny",
        ),
        (f'"acme/tiny@v9/model.bin" = "{SHA}"', "e.toml:4: the hub has no revision v9"),
        (f'"acme/tiny/权重 a.bin" = "{SHA}"', "ASCII letters"),
        (f'"acme/tiy/model.bin" = "{SHA}"', "the hub has no model acme/tiy"),
        ('"acme/tiny/model.bin" = "abc"', "e.toml:4: the value of 'acme/tiny/model.bin' must be"),
        (f'"acme/tiny/../../x" = "{SHA}"', "e.toml:4: a download is named"),
        (f'"https://example.org/a/b.bin" = "{SHA}"', "e.toml:4: a download is named"),
        (f'model.bin = "{SHA}"', "e.toml:4: a download is named, in quotes"),
        (f'"acme/tiny/a" = "{SHA}"\n"acme/tiny@v2/a" = "{SHA}"', "would lie at one path"),
    ],
)
def test_a_faulty_download_is_named_although_its_digest_is_cached(project, hub, table, said):
    project.script(SCRIPT, TABLE).asrun("record").expect(0)
    project.script(SCRIPT, f"[py.downloads]\n{table}").asrun("record").expect(2, said)


def test_a_pack_carries_its_downloads(project, hub, tmp_path):
    project.script(SCRIPT, TABLE).asrun("pack").expect(0)
    bare = {"XDG_CACHE_HOME": str(tmp_path / "empty")}
    project.run(project.python, "job.pyz", "-o", "results.json", **bare).expect(0)
    project.asrun("unpack", "results.json", **bare).expect(0)
    assert project.output("e/py/cpu") == PRINTED
    assert len(hub.fetched) == 1


def test_the_command_that_a_page_gives_fetches_them(project, hub):
    project.script(SCRIPT.replace("*.*", "*.bin"), TABLE).asrun("record").expect(0)
    project.build('{{ output("e/py") }}').expect(0)
    command = project.page().select_one(".asrun-command code").text
    path = f"{project.python.rpartition('/')[0]}:{project.env['PATH']}"
    ran = project.run("sh", "-c", command, PATH=path, HF_HUB_DISABLE_UPDATE_CHECK="1")
    ran.expect(0, "downloads/acme/tiny/model.bin one two three")
