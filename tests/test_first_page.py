"""A reader follows the manual's first steps and the README, command by command."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from project import REPO, Project, wait_for
from test_serve import fetch, serving

BLOCK = re.compile(r'(?ms)^(`{3,})(\w+)(?: title="(.*?)")?[^\n]*\n(.*?)^\1$')
FAILS = ("This fails", "这一步会失败")


class Newcomer(Project):
    """In an empty folder, with the tests' own packages unless `clone` is there to install."""

    def __init__(self, root, clone=None):
        super().__init__(root)
        shutil.rmtree(root)
        root.mkdir()
        self.clone, self.activation, self.failures, self.served = clone, "", [], ""
        if clone:
            del self.env["PYTHONPATH"]
        self.env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{self.env['PATH']}"

    def follow(self, text):
        for _, language, title, body in BLOCK.findall(text):
            if language == "sh":
                for line in body.splitlines():
                    self.type(line, fails=title in FAILS)
            elif language == "diff":
                old, new = body.splitlines()
                self.edit(title, old.removeprefix("-"), new.removeprefix("+"))
            elif language == "jinja":  # what a command is said to have written
                assert self.read(title).endswith(body)
            elif title:
                self.write({title: body})
        return self

    def type(self, line, fails):
        assert "#" not in line, "pasted into zsh, a comment is an argument"
        if re.search("venv|pip install", line) and not self.clone:
            return
        if line.startswith(". "):
            self.activation = line
            self.python = str(self.root / ".venv/bin/python")
        elif line == "mkdocs serve":
            with serving(self) as url:
                self.served = wait_for(lambda: "asrun-verified" in (page := fetch(url)) and page)
        else:
            line = line.replace("path/to/asrun", shlex.quote(str(self.clone)))
            ran = self.run("sh", "-ec", f"{self.activation}\n{line}").expect(int(fails))
            self.failures += [ran] * fails


def manual(name):
    return (REPO / f"docs/manual/{name}.md").read_text("utf-8")


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(REPO / "hooks", tmp_path / "clone/hooks")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(REPO / name, tmp_path / "clone")
    return tmp_path / "clone"


def assert_as_promised(reader, language):
    assert "sum: 0.9999999999999999" in reader.served
    check, build = reader.failures
    check.expect(1, "docs/index.md:3", "-sum: 0.9999999999999999", "+sum: 1.0")
    build.expect(1, "docs/index.md:1", "this claim is false")
    for name in ("experiments/hello.py", "experiments/hello.toml"):
        assert reader.read(name) == (REPO / name).read_text("utf-8")
    _, typed, shown = re.split(r"(?m)^````.*\n", manual(f"index.{language}"))
    assert typed.split("\n", 1)[1] in shown, "the live example is not what the reader typed"


def test_from_an_empty_folder_to_a_failing_check(tmp_path, clone):
    assert_as_promised(Newcomer(tmp_path / "my docs", clone).follow(manual("index.en")), "en")


def test_in_chinese_and_on_to_two_languages(tmp_path):
    def steps(page):
        blocks = [found for found in BLOCK.findall(manual(page)) if found[1] in ("sh", "yaml")]
        return [body for *_, body in blocks]

    assert all(steps(f"{name}.en") == steps(f"{name}.zh") for name in ("index", "languages"))
    reader = Newcomer(tmp_path / "文档").follow(manual("index.zh"))
    assert_as_promised(reader, "zh")
    records = reader.records()
    reader.follow(manual("languages.zh"))
    assert reader.records().keys() - records.keys() == {"second/python/cpu.txt"}
    assert "这些数的和是 10" in reader.page("zh/second/index.html").text
    assert 'hreflang="zh"' in reader.read("site/index.html")


def test_the_readmes_example_needs_nothing_of_ours(tmp_path):
    text = (REPO / "README.md").read_text("utf-8").partition("For your own MkDocs site")[2]
    reader = Newcomer(tmp_path / "site").follow(text.partition("\n## ")[0])
    reader.build().expect(0)
    assert "add up to 0.9999999999999999" in reader.page().text
    assert reader.page().select(".asrun-verified")
