"""Colour and a progress bar on a terminal; plain lines anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import click

_HEADLINES = {
    "ok": "green",
    "current": "green",
    "recorded": "green",
    "renewed": "green",
    "changed": "yellow",
    "behind": "yellow",
    "stale": "yellow",
    "orphan": "yellow",
    "drift": "red",
    "failed": "red",
    "flaky": "red",
}
_DIFF = {"    +": "green", "    -": "red", "    @": "cyan"}


def say(*messages: str) -> None:
    if messages:
        click.echo("\n".join(map(_coloured, messages)), file=sys.stdout)


def _coloured(message: str) -> str:
    """A report's first word, and the lines of its diff."""
    headline, *details = message.split("\n")
    word, space, rest = headline.partition(" ")
    if word in _HEADLINES:
        headline = click.style(word, fg=_HEADLINES[word], bold=True) + space + rest
    lines = [click.style(d, fg=_DIFF[d[:5]]) if d[:5] in _DIFF else d for d in details]
    return "\n".join([headline, *lines])


@dataclass(frozen=True)
class Bar:
    advance: Callable[[], None]
    describe: Callable[[str], None]


@contextmanager
def progress(total: int) -> Iterator[Bar]:
    if not (total and sys.stdout.isatty() and sys.stderr.isatty()):
        yield Bar(lambda: None, _plain_step)
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    with Progress(*columns, transient=True) as bar:
        task = bar.add_task("", total=total)
        yield Bar(
            lambda: bar.update(task, advance=1, description=""),
            lambda step: bar.update(task, description=step),
        )


def _plain_step(step: str) -> None:
    click.echo(f"cargo: {step}", err=True)
