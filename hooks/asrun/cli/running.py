"""Running a selection and reporting on it, for `record` and `check`."""

from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing

import click

from asrun.cli.selection import Selection
from asrun.policy import Finding, findings, is_required
from asrun.report import tally
from asrun.run.fork import WarmPool
from asrun.run.schedule import Runner
from asrun.state import States
from asrun.terminal import progress, say

jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Programs at once. [default: cores, up to 8]"
)


def run_cells(
    selection: Selection, jobs: int | None, warm: WarmPool | None
) -> Generator[Finding, None, None]:
    site, cells = selection.site, selection.cells
    states = States(site)
    for cell in cells:  # a fault in set-up shows before anything runs
        states.of(cell)
    with progress(len(cells)) as bar:
        runner = Runner(site, warm=warm, jobs=jobs, on_progress=bar.describe)
        with closing(runner.run(cells)) as results:
            for finding in findings(site, results):
                bar.advance()
                yield finding


class Reporter:
    """Says each message once, and sums up the cells that need not run here."""

    def __init__(self, selection: Selection, describe: Callable[[Finding], str]) -> None:
        self.findings: list[Finding] = []
        self._require = selection.require
        self._describe = describe
        self._said: set[str] = set()
        self._skipped: Counter[str] = Counter()

    def add(self, finding: Finding) -> None:
        self.findings.append(finding)
        if finding.verdict == "skipped" and not is_required(finding.cell, self._require):
            self._skipped[finding.result.message] += 1
        elif (message := self._describe(finding)) not in self._said:
            self._said.add(message)
            say(message)

    def sum_up(self, words: dict[str, str]) -> None:
        for reason, count in sorted(self._skipped.items()):
            say(f"skipped   {count} {'cell' if count == 1 else 'cells'}: {reason}")
        say(tally([words.get(f.verdict, f.verdict) for f in self.findings]))
