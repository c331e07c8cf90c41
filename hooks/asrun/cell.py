"""A cell: one case of a program, on one device, in one build. A quote is kept as one too."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from asrun.schema import Device, Outcome, Quote, Settings


@dataclass(frozen=True, eq=False)
class Cell:
    manifest: Path
    experiment: str
    program: str
    case: str  # empty if the program has no cases; a quote's name
    device: str
    build: str  # empty for a script
    expect: Outcome
    settings: Settings
    hardware: Device
    quote: Quote | None = None

    @property
    def address(self) -> str:
        case = "" if self.quote else self.case
        return "/".join(filter(None, (self.experiment, self.program, case)))

    @property
    def name(self) -> str:
        detail = f"quote {self.case}" if self.quote else f"{self.device} {self.build}"
        return f"{self.address} ({detail.strip()})"

    @cached_property
    def file(self) -> str:
        """Where its record lies, below the records folder."""
        stem = ".".join(filter(None, (self.case, self.device, self.build)))
        stem = f"quotes/{self.case}" if self.quote else stem
        return f"{self.experiment}/{self.program}/{stem}.txt"

    @property
    def args(self) -> tuple[str, ...]:
        if self.settings.args is not None:
            return self.settings.args
        return (self.case,) if self.case else ()

    @property
    def env(self) -> dict[str, str]:
        return {**self.hardware.env, **self.settings.env, "ASRUN_DEVICE": self.device}

    @property
    def pass_env(self) -> tuple[str, ...]:
        return (*self.hardware.pass_env, *self.settings.pass_env)
