"""What asrun asks of a kind of program."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol

from asrun.base.files import digest, digest_of
from asrun.kinds.versions import VersionSet
from asrun.model import Cell, Input, Site

if TYPE_CHECKING:  # `status` runs nothing, and should start quickly
    from asrun.kinds.artifact import Builder, Run, Workshop
    from asrun.kinds.parcel import Packer, Receipt


class Inline(NamedTuple):
    """A program that has no file of its own."""

    text: str
    language: str  # as Pygments names it


class Kind(Protocol):
    """All but `build` answer from the repository alone, so a machine without the tools can ask."""

    compiles: ClassVar[bool] = False  # its builds are slow, and take every core
    site: Site

    def __init__(self, site: Site) -> None:
        self.site = site

    def source(self, cell: Cell) -> Path:
        """The program's main file."""

    def inline(self, cell: Cell) -> Inline | None:
        """The program's text, where it is only a part of that file."""
        return None

    def declared(self, cell: Cell) -> dict[Input, str]:
        """The inputs that are known without a run."""

    def implied(self, cell: Cell) -> dict[Input, str]:
        """More of them, which the first release did not list. Their absence stales no record."""
        return {}

    def batch(self, cell: Cell) -> tuple[str, ...]:
        """Equal for the cells of one device that share a build."""

    def build(self, batch: list[Cell], workshop: Workshop) -> Builder:
        """Do the work that a batch shares."""

    def pack(self, batch: list[Cell], workshop: Workshop) -> Packer:
        """The same, for another machine."""

    def conclude(self, cell: Cell, receipt: Receipt) -> Run:
        """How a parcel's run ended. The checkout may be another, and the build is gone."""

    def command(self, cell: Cell) -> tuple[Path, list[str]]:
        """The folder and the words with which a reader runs the cell without asrun."""

    def locked(self, cell: Cell) -> dict[str, str]:
        """The versions that a current record vouches for, beyond those that it names."""
        return {}

    def folders(self, cell: Cell) -> list[Path]:
        """Where its sources lie, apart from the experiments folder."""
        return []

    def symbol(self, cell: Cell) -> str:
        """What the program's own functions start with in a backtrace that names no files."""
        return ""


def roots(kind: Kind, cell: Cell) -> dict[Path, Path]:
    """The folders whose files can be inputs: as a program may spell each, and as records do."""
    site, source = kind.site, kind.source(cell)
    found = {site.repository.top: site.repository.top}
    for folder in (site.dir, *kind.folders(cell), source.parent, source.resolve().parent):
        for spelling in (folder, folder.resolve()):
            if not any(map(spelling.is_relative_to, found)):
                found[spelling] = folder
    return found


def command_of(site: Site, words: Sequence[str]) -> list[str]:
    """A command from `asrun.toml`, as it is started from any folder."""
    program, *args = words
    # The interpreter that runs the scripts, whether or not its environment is activated.
    if program in ("python", "python3"):
        return [sys.executable, *args]
    return [str(site.dir / program) if "/" in program else program, *args]


def runner(site: Site, cell: Cell, folder: Path) -> list[str]:
    """The device's runner, as a reader spells it in this folder."""
    words = list(cell.hardware.runner)
    if words and "/" in words[0] and not os.path.isabs(words[0]):
        relative = Path(os.path.relpath(site.dir / words[0], folder)).as_posix()
        words[0] = relative if "/" in relative else f"./{relative}"
    return words


def program_inputs(site: Site, cell: Cell, source: Path | None, **own: object) -> dict[Input, str]:
    """What every program declares. Empty settings are left out, so that keys can be added."""
    settings = {
        "source": source and site.relative(source),
        "args": cell.args,
        "stdin": cell.settings.stdin,
        "env": cell.env,
        "pass_env": sorted(cell.pass_env),
        "expect": cell.expect,
        "mask": cell.settings.mask,
        "runner": cell.hardware.runner,
        "downloads": {download.path: download.sha256 for download in cell.downloads},
    } | own
    listed = [path for pattern in cell.settings.inputs for path in site.matching(pattern)]
    files = {Input("file", site.relative(source)): digest(source)} if source else {}
    for path in listed:
        names = site.repository.names_in(path) if path.is_dir() else None
        files[Input("folder" if names else "file", site.relative(path))] = names or digest(path)
    given = digest_of({key: value for key, value in settings.items() if value})
    files |= versions.inputs if (versions := VersionSet.of(site, cell)) else {}
    return files | {Input("settings", site.relative(cell.manifest)): given}
