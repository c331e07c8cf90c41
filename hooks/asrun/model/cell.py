"""What has a record: a cell, and a quote."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from asrun.base.files import Place
from asrun.model import schema
from asrun.model.axes import Axes, spoken
from asrun.model.download import Download, downloads_of
from asrun.model.schema import Device, Excerpt, Outcome, Settings


@dataclass(frozen=True, eq=False)
class Cell:
    """One case of a program, at one name on each axis."""

    manifest: Path
    experiment: str
    program: str
    case: str  # empty if the program has no cases
    kind: str
    axes: Axes
    expect: Outcome
    settings: Settings
    hardware: Device

    @property
    def device(self) -> str:
        return self.axes["device"]

    @property
    def version(self) -> str:
        """The name of its version set."""
        return self.axes["version"]

    @property
    def address(self) -> str:
        return "/".join(filter(None, (self.experiment, self.program, self.case)))

    @property
    def name(self) -> str:
        return f"{self.address} ({' '.join(spoken(self.axes))})"

    @property
    def title(self) -> str:
        """Its name, with whatever else a reader needs to find it."""
        return self.name

    @cached_property
    def file(self) -> str:
        """Where its record lies, below the records folder."""
        stem = ".".join(filter(None, (self.case, *spoken(self.axes))))
        return f"{self.experiment}/{self.program}/{stem}.txt"

    @property
    def quote(self) -> str | None:
        return None

    def place(self, *keys: str) -> Place:
        """In the manifest: its own table, or a key of its program."""
        own = ("quotes", self.quote) if self.quote else ("cases", self.case) if self.case else ()
        return schema.place(self.manifest, [self.program, *filter(None, keys or own)])

    @property
    def args(self) -> tuple[str, ...]:
        default = (self.case,) if self.case else ()
        return default if self.settings.args is None else self.settings.args

    @property
    def env(self) -> dict[str, str]:
        device = self.hardware.runs_as or self.device
        return {**self.hardware.env, **self.settings.env, "ASRUN_DEVICE": device}

    @property
    def downloads(self) -> list[Download]:
        """A quote runs nothing."""
        return [] if self.quote else downloads_of(self.settings.downloads)

    @property
    def pass_env(self) -> tuple[str, ...]:
        return (*self.hardware.pass_env, *self.settings.pass_env)


@dataclass(frozen=True, eq=False)
class Quote(Cell):
    """An excerpt of a program's dependency. It is recorded and checked like a cell."""

    key: str
    excerpt: Excerpt

    @property
    def name(self) -> str:
        return f"{self.address} (quote {self.key})"

    @cached_property
    def file(self) -> str:
        return f"{self.experiment}/{self.program}/quotes/{self.key}.txt"

    @property
    def quote(self) -> str:
        return self.key
