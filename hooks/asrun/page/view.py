"""What a directive evaluates to, before it becomes HTML."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from asrun.base.errors import AsrunError
from asrun.records import Status


@dataclass(frozen=True)
class View:
    statuses: Sequence[Status]  # the cells that it rests on
    measured: tuple[str, ...] = field(default=(), kw_only=True)  # if it is volatile: on what
    captions: bool | None = field(default=None, kw_only=True)  # by default, as the site says
    template: ClassVar[str] = ""
    block: ClassVar[bool] = False
    is_source: ClassVar[bool] = False  # a claim on it reads, and runs nothing

    def operand(self) -> Any:
        """What it stands for inside a claim; UNKNOWN if that needs a cell that is not current."""
        raise AsrunError(f"{self.template} is a table, and has no value inside an expression.")

    def plain(self) -> str:
        """What it shows where only text fits: in a diagram, the navigation or an attribute."""
        raise AsrunError(f"{self.template} is a block, and does not fit here.")
