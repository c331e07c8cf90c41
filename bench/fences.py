"""The same pages under asrun and markdown-exec: 20 PyTorch fences, each in two languages."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench import sites
from bench.build import QUICK, Tool
from bench.measure import Row, medians

PEER = "markdown-exec"
TOOLS = {"asrun": replace(QUICK[PEER], base=sites.home("asrun: {fences: true}")), PEER: QUICK[PEER]}
STEPS = {"Fences, no records": (Tool.cold, 1.1), "Fences, nothing changed": (Tool.unchanged, 0.6)}


def measure(folder: Path) -> list[Row]:
    for name, tool in TOOLS.items():  # fills the file cache, and jieba's
        tool.cold(folder / name)
    ours, theirs = (_printed(folder / name) for name in TOOLS)
    assert ours and ours == theirs, "the two sites show different outputs"
    rows = []
    for work, (step, target) in STEPS.items():
        times = medians({name: partial(step, tool, folder / name) for name, tool in TOOLS.items()})
        rows.append(Row(work, times["asrun"], PEER, times[PEER], target))
    return rows


def _printed(folder: Path) -> list[str]:
    pages = (path.read_text("utf-8") for path in sorted(folder.glob("site/**/index.html")))
    return [found for html in pages for found in re.findall(r"loss: \d[^<]*", html)]
