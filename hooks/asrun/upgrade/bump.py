"""A version to try, and the move that it makes."""

import re
from dataclasses import dataclass

from asrun.errors import AsrunError

_WANTED = re.compile(r"([A-Za-z0-9][\w.-]*)(@|==)([0-9][\w.+!-]*)", re.ASCII)


@dataclass(frozen=True)
class Wanted:
    """The versions that the user named, by package."""

    crates: dict[str, str]
    python: dict[str, str]

    @classmethod
    def parse(cls, texts: tuple[str, ...]) -> "Wanted":
        wanted = cls({}, {})
        for text in texts:
            if not (found := _WANTED.fullmatch(text)):
                raise AsrunError(
                    f"'{text}' is neither CRATE@VERSION nor PACKAGE==VERSION, "
                    "such as candle-core@0.11.1 or torch==2.16.0."
                )
            (wanted.crates if found[2] == "@" else wanted.python)[found[1]] = found[3]
        return wanted


@dataclass(frozen=True, order=True)
class Bump:
    package: str
    old: str
    new: str
