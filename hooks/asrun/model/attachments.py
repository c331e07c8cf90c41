"""The files of a record. For `cpu.txt` they lie at `cpu.files/DIGEST/NAME`.

A file is never overwritten, so replacing the record's text replaces them all in one step.
"""

import codecs
import hashlib
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from asrun.base.out import is_name

_BELOW = re.compile(r"(.*?)\.files[/\\][0-9a-f]{12}[/\\].+")


def folder_of(record: Path) -> Path:
    return record.with_suffix(".files")


def owner(path: str) -> str:
    """The record that a file in the records folder belongs to, which may be itself."""
    return f"{found[1]}.txt" if (found := _BELOW.fullmatch(path)) else path


def as_committed(content: bytes) -> bytes:
    """Git and editors change a text's line ends and byte order mark."""
    if b"\0" in content[:8000]:
        return content
    return re.sub(rb"\r+\n", b"\n", content.removeprefix(codecs.BOM_UTF8))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def paths(record: Path, files: Mapping[str, bytes]) -> dict[Path, bytes]:
    return {folder_of(record) / digest(data) / name: data for name, data in files.items()}


def present(record: Path) -> list[Path]:
    """All that lie there, listed or not."""
    return [Path(at, name) for at, _, names in os.walk(folder_of(record)) for name in names]


def dump_files(files: Mapping[str, bytes]) -> str:
    return json.dumps({name: digest(files[name]) for name in sorted(files)}, ensure_ascii=False)


def load_files(text: str, record: Path | None, given: Mapping[str, bytes]) -> dict[str, bytes]:
    """From beside the record, or from those that travelled with it."""
    listed = json.loads(text) if text.startswith('{"') else None
    if not listed or not all(is_name(n) and str(listed[n]).isalnum() for n in listed):
        raise ValueError(f"its files are '{text[:60]}'")
    files = {}
    for name, wanted in listed.items():
        path = record and folder_of(record) / str(wanted) / name
        content = as_committed(path.read_bytes()) if path and path.is_file() else given.get(name)
        if content is None or digest(content) != wanted:
            raise ValueError(f"its file {name} {'is missing' if content is None else 'was edited'}")
        files[name] = content
    return files
