"""Running a selection and reporting on it, for `record` and `check`."""

from collections import Counter
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from functools import cache

import click

from asrun.cli.selection import Selection
from asrun.flaky import Flaky, Run, repeated
from asrun.policy import Finding, findings, is_required
from asrun.remote.connection import Cluster
from asrun.report import tally
from asrun.run.fork import WarmPool
from asrun.run.schedule import Runner
from asrun.state import States
from asrun.terminal import progress, say

jobs_option = click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="Programs at once. [default: cores, up to 8]"
)


def run_cells(
    selection: Selection,
    jobs: int | None,
    warm: WarmPool | None,
    cluster: Cluster | None = None,
    repeat: int = 1,
) -> Generator[Finding, None, None]:
    """Without `warm`, no script is forked, here or on a cluster."""
    site, cells = selection.site, selection.cells
    states = States(site)
    for cell in cells:  # a fault in set-up shows before anything runs
        states.of(cell)
    with progress(len(cells)) as bar, ExitStack() as stack:
        if cluster:
            run = _on_cluster(
                selection, cluster, stack.enter_context(cluster.connect()), jobs, warm
            )
        else:
            run = Runner(site, warm=warm, jobs=jobs, on_progress=bar.describe).run
        with closing(repeated(run, cells, repeat)) as results:
            for finding in findings(site, results):
                bar.advance()
                yield finding


def _on_cluster(
    selection: Selection, cluster: Cluster, client: object, jobs: int | None, warm: WarmPool | None
) -> Run:
    from asrun.remote.pool import Pool
    from asrun.remote.schedule import ClusterRunner
    from asrun.remote.snapshot import take

    keys = [path for path in (cluster.cert, cluster.key) if path]
    snapshot = take(selection.site, cluster.megabytes, without=keys)
    pool = Pool(client, snapshot, sorted({cell.device for cell in selection.cells}))
    say_once = cache(lambda notice: say(f"cluster   {notice}"))
    return ClusterRunner(selection.site, pool, jobs, warm is not None, say_once).run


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
        verdicts = ["flaky" if isinstance(f.result, Flaky) else f.verdict for f in self.findings]
        say(tally([words.get(verdict, verdict) for verdict in verdicts]))
