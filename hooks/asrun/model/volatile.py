"""Values that differ from run to run, such as timings. They are recorded and never compared."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from asrun.model.record import Record

HIDDEN = "<volatile>"


def steady_text(text: str, keys: Collection[str]) -> str:
    return "\n".join(_steady_lines(text.split("\n"), keys)) if keys else text


def steady(record: Record, keys: Collection[str]) -> Record:
    """All of a record that is compared. A key may be a file's name too."""
    if not keys or record.origin:
        return record
    files = {name: b"" if name in keys else data for name, data in record.files.items()}
    return replace(record, output=steady_text(record.output, keys), files=files)


def keys_in(text: str, keys: Collection[str]) -> list[str]:
    return [key for key in keys if any(_has(line, key) for line in text.split("\n"))]


def names_in(record: Record) -> list[str]:
    """All that could be volatile."""
    return [*re.findall(r"(?m)^[ \t]*([^:\s][^:\n]*): ", record.output), *record.files]


def _has(line: str, key: str) -> bool:
    return line.strip().startswith(f"{key}: ")


def _steady_lines(lines: list[str], keys: Collection[str]) -> Iterator[str]:
    at = 0
    while at < len(lines):
        if not (key := next((key for key in keys if _has(lines[at], key)), None)):
            yield lines[at]
        else:
            yield f"{lines[at].partition(key)[0]}{key}: {HIDDEN}"
            at = _end_of_value(lines, at)
        at += 1


def _end_of_value(lines: list[str], first: int) -> int:
    """An array goes on over indented lines, until its brackets close."""
    depth = 0
    for at in range(first, len(lines)):
        if at > first and lines[at][:1].strip():
            break
        depth += sum(map(lines[at].count, "[(")) - sum(map(lines[at].count, "])"))
        if depth <= 0:
            return at
    return first
