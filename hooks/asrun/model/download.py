"""A model's file that a manifest names, and that the repository does not hold."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

VARIABLE = "ASRUN_DOWNLOADS"
_WORD = r"\w(?:[\w.+=-]*[\w+=-])?"  # no `..`, and a file's name on every system
_NAME = re.compile(rf"({_WORD}/{_WORD})(?:@({_WORD}))?/({_WORD}(?:/{_WORD})*)", re.ASCII)


class Download(NamedTuple):
    model: str
    revision: str | None
    file: str
    sha256: str

    @property
    def path(self) -> str:
        """Below `ASRUN_DOWNLOADS`. It has no revision, so pinning one changes no program."""
        return f"{self.model}/{self.file}"


def downloads_of(table: Mapping[str, str]) -> list[Download]:
    found = ((_NAME.fullmatch(name), sha256) for name, sha256 in table.items())
    return [Download(m[1], m[2], m[3], sha256.lower()) for m, sha256 in found if m]


def faults(table: Mapping[str, object]) -> Iterator[tuple[str, str]]:
    """Each as the key to point at, and the cause."""
    paths: dict[str, str] = {}
    for name, sha256 in table.items():
        if isinstance(sha256, dict) or not (found := _NAME.fullmatch(name)):
            cause = 'a download is named, in quotes, "OWNER/MODEL/FILE" or '
            cause += '"OWNER/MODEL@REVISION/FILE", with ASCII letters, digits and _.+=- alone'
            yield name, f"{cause}, and '{name}' is not."
        elif not re.fullmatch("[0-9a-fA-F]{64}", str(sha256)):
            yield name, f"the value of '{name}' must be the file's SHA-256: 64 hexadecimal digits."
        elif (twin := paths.setdefault(f"{found[1]}/{found[3]}".lower(), name)) != name:
            yield name, f"'{twin}' and '{name}' would lie at one path. Give each a case of its own."
