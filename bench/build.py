"""20 PyTorch scripts on 40 pages: with no records, unchanged, and with one script edited."""

import itertools
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bench import sites
from bench.measure import Row, medians, timed, write

SCRIPTS = 20
_edits = itertools.count(1)
_COG = """<!-- [[[cog
import subprocess, sys
printed = subprocess.check_output([sys.executable, "experiments/e{0}.py"], text=True)
cog.outl("```text\\n" + printed + "```")
]]] -->
<!-- [[[end]]] -->
"""
_NOTEBOOK = "---\nfile_format: mystnb\nkernelspec: {name: python3}\n---\n"
_SPHINX = 'extensions = ["myst_nb"]\nnb_execution_mode = "cache"\nroot_doc = "index.en"\n'


@dataclass(frozen=True)
class Tool:
    base: dict[str, str]
    block: Callable[[int, int], str]
    command: str = "mkdocs build"
    front: str = ""
    scripts: bool = False

    def write(self, folder: Path, number: int, edit: int) -> None:
        for language in sites.LANGUAGES:
            text = self.front + sites.page(number, language, self.block(number, edit))
            write(folder, {f"docs/p{number}.{language}.md": text})
        write(folder, sites.experiment(number, edit) if self.scripts else {})

    def cold(self, folder: Path) -> float:
        shutil.rmtree(folder, ignore_errors=True)
        write(folder, self.base)
        for number in range(SCRIPTS):
            self.write(folder, number, 0)
        return self.unchanged(folder)

    def unchanged(self, folder: Path) -> float:
        return timed(self.command, folder)

    def edited(self, folder: Path) -> float:
        self.write(folder, 0, edit := next(_edits))
        seconds = self.unchanged(folder)
        built = (path.read_text("utf-8") for path in folder.glob("site/**/*.html"))
        assert any(f"edit: {edit}\n" in html or f"edit: {edit}<" in html for html in built), folder
        return seconds


def _fenced(info: str) -> Callable[[int, int], str]:
    return lambda number, edit: sites.fence(info, sites.script(number, edit))


QUICK = {
    "asrun": Tool(sites.home("asrun"), lambda number, _: sites.directives(number), scripts=True),
    "plain MkDocs": Tool(sites.home(), sites.pasted),
    "markdown-exec": Tool(
        sites.home("markdown-exec"), _fenced('python exec="on" source="above" result="text"')
    ),
}
SLOW = {
    "MyST-NB": Tool(
        {"docs/conf.py": _SPHINX, "docs/index.en.md": "# Home\n"},
        _fenced("{code-cell} python"),
        "sphinx-build docs site",
        _NOTEBOOK,
    ),
    "cog": Tool(
        sites.home(),
        lambda number, edit: _fenced("python")(number, edit) + "\n" + _COG.format(number),
        "cog -r docs/*.md && mkdocs build",
        scripts=True,
    ),
}
STEPS = {
    "Build, no records": (Tool.cold, {"markdown-exec": 0.9}),
    "Build, nothing changed": (Tool.unchanged, {"plain MkDocs": 1.05}),
    "Build, one script edited": (Tool.edited, {}),
}


def measure(folder: Path) -> list[Row]:
    for name, tool in QUICK.items():  # fills the file cache, and jieba's
        tool.cold(folder / name)
    rows = []
    for work, (step, targets) in STEPS.items():
        quick, slow = (
            {name: partial(step, tool, folder / name) for name, tool in tools.items()}
            for tools in (QUICK, SLOW)
        )
        times = medians(quick) | medians(slow, rounds=1)
        ours = times.pop("asrun")
        rows += [Row(work, ours, name, theirs, targets.get(name)) for name, theirs in times.items()]
    return rows
