"""Random edits, mistakes and undos. Once they stop, the open page equals a fresh build's.

For a longer run: SERVE_SEEDS=20 pytest tests/test_serve_seeded.py
"""

import os
import random
import shutil
import time
from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import Error

from project import BILINGUAL, Project, wait_for
from test_serve import falls_silent, serving

ROUNDS, STEPS = 3, 8
THEMES = ["{name: material, font: false}", "{name: mkdocs, highlightjs: false}", "{name: readthedocs, highlightjs: false}"]  # fmt: skip
SPIN = "import time\nwhile True: time.sleep(1)"
BLOCKS = [
    "Prose @.",
    "## Heading @",
    '??? note "Fold"\n    Inside @.',
    "| a | b |\n|---|---|\n| @ | 2 |",
    "```text\nplain @\n```",
    '```python exec="on"\nprint("fence", @)\n```',
    '{{ output("e/py") }}',
    '{{ code("e/py") }}',
    '{{ output("other/sh") }}',
    'It is {{ value("e/py", "n") }}. {{ claim(value("e/py", "n") > 0) }}',
]
SCRIPT = "import glob, helper\nprint('n:', @ + helper.N + sum(int(open(f).read()) for f in glob.glob('../data/*.txt')))"
# Each file's sound forms, and its mistakes. A number takes the place of the @.
# Without `fork`, no warm process can be taken for a program.
FILES = {
    "experiments/e.py": ([SCRIPT, "print('n:', @)"], [SPIN, "prnt(@)", "import numpyy", "print('n:', -@)"]),
    "experiments/helper.py": (["N = @"], [SPIN, "N = ", None]),
    "experiments/e.toml": (['[py]\nscript = "e.py"\ninputs = ["../data/*.txt"]\nargs = ["@"]'], ["[py", '[py]\nscript = "f.py"', None]),
    "experiments/other.toml": (['[sh]\ncommand = ["echo", "other @"]'], ["[sh]\ncomand = 1", '[sh]\ncommand = ["sleep", "999"]']),
    "experiments/asrun.toml": (["fences = true\nfork = false\nlimits.timeout = 9@"], ["fences = @"]),
    "data/a.txt": (["@"], ["none"]),
    "data/b.txt": (["@", None], ["none"]),
    "docs/other.md": (["# Other @", None], ['# {{ value("e/py", "m") }}', b"\xff"]),
}  # fmt: skip
PAGE = "docs/index.md"
PAGE_MISTAKES = ['{{ output("e/pi") }}', f'```python exec="on"\n{SPIN}\n```', '```sh exec="on"\nexit 1\n```']  # fmt: skip
# What a reader sees of the content, with its structure, and the links around it.
OUTLINE = """() => {
  const outline = (node) => node.nodeType === Node.TEXT_NODE ? node.data.trim() : !node.tagName ? ""
    : `<${node.tagName} ${[...node.classList].sort()}>${[...node.childNodes].map(outline).join("")}</>`;
  const links = document.querySelectorAll(".md-sidebar a, .navbar a, .wy-menu a");
  const content = outline(document.querySelector("article, [role=main]"));
  return [document.title, ...content.split(/(?=<[A-Z])/), ...[...links].map((link) => link.textContent.trim())];
}"""


class Author:
    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        self.sound, self.broken = {}, set()
        self.blocks = [self.filled(block) for block in BLOCKS]
        for name in (*FILES, PAGE):
            self.edit(name)

    def filled(self, form):
        return (
            form.replace("@", str(self.random.randrange(10, 99))) if isinstance(form, str) else form
        )

    def page(self, *more):
        return "\n\n".join(["# Home", *self.blocks, *more])

    def save(self, name, text):
        path = self.project.root / name
        if text is None:
            path.unlink(missing_ok=True)
        elif self.random.random() < 0.5:
            self.project.write({name: text})
        else:  # as many editors do
            self.project.write({f"{name}.tmp": text})
            path.with_name(f"{path.name}.tmp").replace(path)

    def edit(self, name):
        if name == PAGE:
            self.blocks.pop(self.random.randrange(len(self.blocks)))
            block = self.filled(self.random.choice(BLOCKS))
            self.blocks.insert(self.random.randrange(len(self.blocks)), block)
        text = self.page() if name == PAGE else self.filled(self.random.choice(FILES[name][0]))
        self.sound[name] = text
        self.undo(name)

    def err(self, name):
        forms = map(self.page, PAGE_MISTAKES) if name == PAGE else FILES[name][1]
        self.save(name, self.filled(self.random.choice([*forms])))
        self.broken.add(name)

    def undo(self, name):
        self.save(name, self.sound[name])
        self.broken.discard(name)

    def work(self):
        for _ in range(STEPS):
            name = self.random.choice([*FILES, PAGE, PAGE, PAGE])
            self.random.choice([self.edit, self.edit, self.err, self.undo])(name)
            time.sleep(self.random.choice([0, 0, 0.02, 0.1, 0.4, 1.2]))
        for name in sorted(self.broken):
            self.random.choice([self.edit, self.undo])(name)


def fresh_page(project):
    fresh = Project(project.root / "../fresh", project.env)
    shutil.rmtree(fresh.root)
    shutil.copytree(project.root, fresh.root, ignore=shutil.ignore_patterns("records"))
    fresh.run(fresh.python, "-m", "mkdocs", "build").expect(0)
    return (fresh.root / "site/index.html").resolve().as_uri()


def programs(project):
    """Whatever runs in the site's folders, but for the server."""
    found = (process.info for process in psutil.process_iter(["cwd", "cmdline"]))
    inside = (" ".join(p["cmdline"] or ()) for p in found if str(project.root) in (p["cwd"] or ""))
    return [command for command in inside if "mkdocs serve" not in command]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SERVE_SEEDS", 1))))
def test_the_page_comes_to_equal_a_fresh_build(project, tab, seed):
    config = f"{BILINGUAL}  - pymdownx.details\ntheme: {THEMES[seed % len(THEMES)]}\n"
    author = Author(project.write({"mkdocs.yml": config}), seed)

    fresh = tab.context.new_page()

    def agrees():
        """Both are read each time, since a theme's scripts go on working after a page loads."""
        with suppress(Error):  # it is being reloaded
            return tab.evaluate(OUTLINE) == fresh.evaluate(OUTLINE)

    with serving(project) as url:
        tab.goto(url)
        for _ in range(ROUNDS):
            author.work()
            fresh.goto(fresh_page(project))
            try:
                wait_for(agrees)
            except AssertionError:
                assert tab.evaluate(OUTLINE) == fresh.evaluate(OUTLINE)
            wait_for(lambda: not programs(project))
        falls_silent(project)
        wait_for(agrees)
        project.asrun("status").expect(0)
