"""Colour and a progress bar on a terminal; plain lines anywhere else."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import click

from asrun.report.log import inert
from asrun.report.notices import Notice

_COLOURS = {
    **dict.fromkeys(("ok", "current", "recorded", "renewed", "locked", "+"), "green"),
    **dict.fromkeys(("changed", "behind", "stale", "orphan"), "yellow"),
    **dict.fromkeys(("drift", "incomplete", "failed", "flaky", "-"), "red"),
    "@": "cyan",
}


def say(*messages: Notice | str, width: int = 9) -> None:
    lines = [_coloured(each, width) if isinstance(each, Notice) else each for each in messages]
    if lines:
        click.echo(inert("\n".join(lines)), file=sys.stdout)


def _coloured(notice: Notice, width: int) -> str:
    if not sys.stdout.isatty():
        return f"{notice.word:{width}} {notice.message}"
    word = click.style(notice.word.ljust(width), fg=_COLOURS.get(notice.word), bold=True)
    diff = tuple(click.style(line, fg=_COLOURS.get(line[:1])) for line in notice.diff)
    return f"{word} {replace(notice, diff=diff).message}"


class Bar(NamedTuple):
    advance: Callable[[], None]
    describe: Callable[[str], None]


@contextmanager
def progress(total: int) -> Iterator[Bar]:
    if not (total and sys.stdout.isatty() and sys.stderr.isatty()):
        yield Bar(lambda: None, lambda step: click.echo(f"asrun: {step}", err=True))
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    with Progress(*columns, transient=True) as bar:
        task = bar.add_task("", total=total)
        yield Bar(
            lambda: bar.update(task, advance=1, description=""),
            lambda step: bar.update(task, description=step),
        )
