"""`asrun init` and `asrun schema`."""

import json
import tomllib

import pytest
from jsonschema import Draft7Validator

from project import REPO

NAME = "site_name: Mine  # ours\n"
# The file before and after, below its first line.
LAYOUTS = {
    "no plugins": ("theme: mkdocs", "theme: mkdocs\n\nplugins:\n  - search\n  - asrun\n"),
    "nothing listed": ("plugins: # soon\na: b\n", "plugins: # soon\n  - search\n  - asrun\na: b\n"),
    "search turned off": ("plugins: []\n", "plugins: [asrun]\n"),
    "one line": ("plugins: [search, ] # two\n", "plugins: [search, asrun, ] # two\n"),
    "list": (
        "plugins:\n    # first\n    - search:\n        lang: en # 英文\n\n# Next\nx: !ENV [A, b]\n",
        "plugins:\n    # first\n    - search:\n        lang: en # 英文\n    - asrun\n\n"
        "# Next\nx: !ENV [A, b]\n",
    ),
    "flush list": ("plugins:\n- search", "plugins:\n- search\n- asrun\n"),
    "mapping": ("plugins:\n  search: {}\n", "plugins:\n  search: {}\n  asrun: {}\n"),
    "python tag": (
        "plugins:\n  - a:\n      f: !!python/name:os.getcwd\nb: c\n",
        "plugins:\n  - a:\n      f: !!python/name:os.getcwd\n  - asrun\nb: c\n",
    ),
}


def tree(project):
    return {path: path.read_bytes() for path in project.root.rglob("*") if path.is_file()}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_init_adds_the_plugin_and_moves_nothing_else(project, layout):
    before, after = LAYOUTS[layout]
    project.write({"mkdocs.yml": NAME + before}).asrun("init").expect(0, "updated   mkdocs.yml")
    assert project.read("mkdocs.yml") == NAME + after


def test_init_keeps_a_bom_line_ends_and_mode_and_is_idempotent(project):
    manifest = b'[py]\r\nscript = "e.py"\r\n'
    project.write(
        {"mkdocs.yml": b"\xef\xbb\xbfplugins:\r\n  - search\r\n", "runs/e.toml": manifest}
    )
    config = project.root / "mkdocs.yml"
    config.chmod(0o600)
    project.asrun("init", "--dir", "runs").expect(0)
    first = tree(project)
    assert first[config] == b"\xef\xbb\xbfplugins:\r\n  - search\r\n  - asrun: {dir: runs}\r\n"
    assert first[project.root / "runs/e.toml"] == b"#:schema ./schemas/manifest.json\r\n" + manifest
    assert config.stat().st_mode & 0o777 == 0o600
    project.asrun("init").expect(0, "set up here already")
    project.asrun("init", "--dir", "other").expect(2, "set up with the folder runs")
    assert tree(project) == first


def test_init_turns_fences_on_or_says_how(project):
    project.asrun("init", "--fences").expect(2, "Give it the option `fences: true`")
    project.write({"mkdocs.yml": "plugins: []"}).asrun("init", "--fences", "--dir", "no").expect(0)
    assert project.read("mkdocs.yml") == "plugins: [asrun: {dir: 'no', fences: true}]"
    project.asrun("init", "--fences").expect(0, "set up here already")


def test_init_leaves_records_current_and_a_hook_alone(project):
    project.script("print(1)").asrun("record").expect(0)
    config = project.read("mkdocs.yml")
    project.asrun("init").expect(0, "updated   experiments/e.toml")
    project.asrun("status").expect(0)
    assert project.read("mkdocs.yml") == config


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"mkdocs.yml": "INHERIT: base.yml", "base.yml": "plugins: [tags]"}, "defined elsewhere"),
        ({"mkdocs.yml": "a: &all [search]\nplugins: *all\n"}, "defined elsewhere"),
        ({"mkdocs.yml": "plugins: !ENV PLUGINS\n"}, "defined elsewhere"),
        ({"mkdocs.yml": "a: b\nplugins: [\n"}, "mkdocs.yml:3: not valid YAML"),
        ({"mkdocs.yml": NAME, "experiments/train.toml": "rate = 0.1"}, "its own with --dir"),
    ],
)
def test_init_refuses_what_it_would_spoil(project, files, message):
    before = tree(project.write(files))
    project.asrun("init").expect(2, message)
    assert tree(project) == before


def test_the_schemas_accept_the_series_and_refuse_faults(project):
    project.asrun("init").expect(0)
    schemas = {}
    for kind in ("manifest", "config"):
        printed = project.asrun("schema", kind).expect(0).output
        assert printed == project.read(f"experiments/schemas/{kind}.json")
        schema = json.loads(printed)
        Draft7Validator.check_schema(schema)
        for table in (schema, *schema["definitions"].values()):
            for key, entry in table.get("properties", {}).items():
                assert entry["description"], f"describe '{key}' in scaffold/json_schema.py"
        schemas[kind] = Draft7Validator(schema)
    for path in (REPO / "experiments").glob("*.toml"):
        kind = "config" if path.name == "asrun.toml" else "manifest"
        schemas[kind].validate(tomllib.loads(path.read_text("utf-8-sig")))
    for fault in ({"scirpt": "a"}, {"expect": "crash"}, {"cases": {"a": {"timeout": "long"}}}):
        assert not schemas["manifest"].is_valid({"py": fault})
    assert not schemas["config"].is_valid({"limits": {"output": 0}})
