"""The kinds of program. Only this package knows how they differ."""

from collections.abc import Iterable

from asrun.base.groups import group_by
from asrun.kinds.command import Command
from asrun.kinds.fence import PythonFence, RustFence, ShellFence
from asrun.kinds.kind import Kind
from asrun.kinds.python import Python
from asrun.kinds.quote import Quotes
from asrun.kinds.rust import Rust
from asrun.model import LOCKED, Cell, Site

_KINDS: dict[str, type[Kind]] = {
    "script": Python,
    "crate": Rust,
    "command": Command,
    "quote": Quotes,
    "python fence": PythonFence,
    "shell fence": ShellFence,
    "rust fence": RustFence,
}


def kind_of(site: Site, cell: Cell) -> Kind:
    return site.part(_KINDS[cell.kind])


def batch_key(site: Site, cell: Cell) -> tuple[str, ...]:
    """Equal for the cells that one build serves. Sorted by it, related builds are neighbours."""
    version = () if cell.version == LOCKED else (cell.version,)
    return cell.device, cell.kind, *version, *kind_of(site, cell).batch(cell)


def batches(site: Site, cells: Iterable[Cell]) -> list[list[Cell]]:
    return group_by(cells, lambda cell: batch_key(site, cell))
