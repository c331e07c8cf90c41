"""The folder `ASRUN_OUT`, whose files become part of a record."""

from __future__ import annotations  # a pack runs this under Python 3.9

import os
import re
import shutil
from pathlib import Path

from asrun.base.errors import EvidenceError

VARIABLE = "ASRUN_OUT"
MOST_FILES = 100
# A name that every system can check out, and that git takes for no file of its own.
_PART = r"(?![. ]|(?i:con|prn|aux|nul|com\d|lpt\d)\b(?![- ]))"
_PART += r'[^/\\:*?"<>|\x00-\x1f\ud800-\udfff]{1,80}(?<![. ])'


def is_name(name: str) -> bool:
    return bool(re.fullmatch(rf"{_PART}(?:/{_PART}){{0,3}}", name))


def empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(exist_ok=True)


def collect(folder: Path, most_bytes: int) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for parent, folders, names in os.walk(folder):
        links = [name for name in folders if Path(parent, name).is_symlink()]
        for path in (Path(parent, name) for name in sorted([*names, *links])):
            name = path.relative_to(folder).as_posix()
            if fault := _fault(path, name, most_bytes):
                raise EvidenceError(f"it wrote {name!r} into {VARIABLE}, {fault}")
            if name.casefold() in map(str.casefold, files):
                raise EvidenceError(f"it wrote {name!r} into {VARIABLE} twice, but for its case.")
            if len(files) == MOST_FILES:
                raise EvidenceError(f"it wrote more than {MOST_FILES} files into {VARIABLE}.")
            files[name] = path.read_bytes()
    return files


def _fault(path: Path, name: str, most_bytes: int) -> str:
    if path.is_symlink() or not path.is_file():
        return "which is not a plain file."
    if not is_name(name):
        return (
            "but a record's file has a name that is valid on every system, does not start "
            "with a dot, and lies at most three folders deep."
        )
    if (size := path.stat().st_size) > most_bytes:
        return (
            f"which has {size:,} bytes, and the limit is {most_bytes:,}. "
            "Make it smaller, or raise limits.figure in asrun.toml."
        )
    return ""


def as_text(content: bytes) -> str:
    """For JSON. Text stays text, so that a secret in it can be found."""
    try:
        return f"text {content.decode()}"
    except UnicodeDecodeError:
        return f"hex {content.hex()}"


def from_text(text: str) -> bytes:
    form, _, body = text.partition(" ")
    return body.encode() if form == "text" else bytes.fromhex(body)
