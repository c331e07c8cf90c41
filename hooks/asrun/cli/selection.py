"""The arguments that choose cells, shared by the subcommands."""

import functools
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click

from asrun.base.errors import AsrunError, require_known
from asrun.base.files import shown
from asrun.mkdocs.config_file import find_config, open_site
from asrun.model import Cell, Selector, Site
from asrun.report.notices import orphan
from asrun.report.terminal import say
from asrun.run.shard import shard


@dataclass(frozen=True)
class Selection:
    site: Site
    cells: list[Cell]
    require: tuple[str, ...]
    whole: bool  # no address narrows it
    sharded: bool

    def report_orphans(self) -> None:
        for path in self.site.orphans() if self.whole else ():
            say(orphan(path))


def _names(given: tuple[str, ...], known: Collection[str], what: str = "device") -> list[str]:
    names = [name.strip() for text in given for name in text.split(",")]
    require_known(what, names, known)
    return names


def _part(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"'{text}' is not K/N with K from 1 to N, such as 2/4.")
    return int(found[1]), int(found[2])


def _skipped(site: Site, text: str) -> list[Cell]:
    """The cells under an address; with more words, those that have each as a device or build."""
    address, *words = text.split() or [text]
    cells = site.select([address])
    require_known("device or build", words, {name for cell in cells for name in cell.axes.values()})
    return [cell for cell in cells if Selector.parse(" ".join(words)).fits(cell.axes)]


def selects_cells(command: Callable[..., int]) -> Callable[..., int]:
    """Gives a command its `Selection` as the first argument."""

    @click.argument("addresses", nargs=-1, metavar="[ADDRESS]...")
    @click.option("--device", multiple=True, metavar="NAME", help="Only this device's cells.")
    @click.option("--version", multiple=True, metavar="NAME", help="Only this version set's cells.")
    @click.option("--skip", multiple=True, metavar="CELLS", help='Not these: "p05/candle release".')
    @click.option("--require", multiple=True, metavar="NAME", help="Require this device, like cpu.")
    @click.option("--shard", "part", metavar="K/N", callback=_part, help="Only part K of N.")
    @functools.wraps(command)
    def with_selection(
        addresses: tuple[str, ...],
        device: tuple[str, ...],
        version: tuple[str, ...],
        skip: tuple[str, ...],
        require: tuple[str, ...],
        part: tuple[int, int] | None,
        **rest: Any,
    ) -> int:
        site = open_site(find_config(Path.cwd()))
        if not site.dir.is_dir() and not site.runs_fences:
            raise AsrunError("there is no such folder, so there are no manifests.", shown(site.dir))
        sets = _names(version, site.versions, "version set")
        where = Selector.of({"device": _names(device, site.devices), "version": sets})
        cells = [cell for cell in site.select(addresses) if where.fits(cell.axes)]
        skipped = {cell for text in skip for cell in _skipped(site, text)}
        cells = [cell for cell in cells if cell not in skipped]
        cells = shard(site, cells, *part) if part else cells
        required = tuple(_names(require, site.devices))
        return command(Selection(site, cells, required, not addresses, bool(part)), **rest)

    return with_selection
