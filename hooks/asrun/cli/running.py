"""Running a selection and reporting on it, for `record`, `check` and `review`."""

from collections import Counter
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from functools import cache

import click

from asrun.cli.pages import with_needs
from asrun.cli.selection import Selection
from asrun.records import Finding, Verdict, exit_code, findings, is_required, status_of
from asrun.report.notices import Notice, tally, word
from asrun.report.terminal import progress, say
from asrun.run.flaky import repeated
from asrun.run.fork import WarmPool
from asrun.run.remote.connection import Cluster
from asrun.run.remote.snapshot import take
from asrun.run.runner import Runner

jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Programs at once. [default: cores, up to 8]"
)
force_option = click.option(
    "--force", is_flag=True, help="Also write the records that would stay as they are."
)


def run_cells(
    selection: Selection, jobs: int | None, cluster: Cluster | None, *, fork: bool, repeat: int = 1
) -> Generator[Finding, None, None]:
    site, cells = selection.site, selection.cells
    # A fault in set-up shows before anything runs, and a run cannot make its own record current.
    before = {cell: status_of(site, cell) for cell in cells}
    with progress(len(cells)) as bar, closing(WarmPool()) as warm, ExitStack() as stack:
        run = Runner(site, warm=warm if fork else None, jobs=jobs, on_progress=bar.describe).run
        if cluster:
            client = stack.enter_context(cluster.connect())
            from asrun.run.remote.pool import Pool  # late, since these need Dask
            from asrun.run.remote.runner import ClusterRunner

            keys = [path for path in (cluster.cert, cluster.key) if path]
            pool = Pool(client, take(site, cluster.megabytes, keys), {c.device for c in cells})
            say_once = cache(lambda notice: say(Notice("cluster", notice)))
            run = ClusterRunner(site, pool, jobs, fork, say_once).run
        for finding in findings(site, stack.enter_context(closing(repeated(run, cells, repeat)))):
            bar.advance()
            was = before[finding.cell]
            yield with_needs(site, finding) if was.current else Finding(was, finding.result)


class Narrator:
    """Says each notice once, and sums up the cells that need not run here."""

    def __init__(self, selection: Selection, describe: Callable[[Finding], Notice]) -> None:
        self.findings: list[Finding] = []
        self._require = selection.require
        self._describe = describe
        self._say_once = cache(say)
        self._skipped: Counter[str] = Counter()

    def add(self, finding: Finding) -> None:
        self.findings.append(finding)
        if finding.verdict == "skipped" and not is_required(finding.cell, self._require):
            self._skipped[finding.result.message] += 1
        else:
            self._say_once(self._describe(finding))

    def sum_up(self, words: dict[Verdict, str]) -> None:
        for reason, count in sorted(self._skipped.items()):
            say(Notice("skipped", f"{count} {'cell' if count == 1 else 'cells'}: {reason}"))
        say(tally([word(finding, words) for finding in self.findings]))

    def exit_code(self, *, written: bool) -> int:
        return max((exit_code(f, self._require, written=written) for f in self.findings), default=0)
