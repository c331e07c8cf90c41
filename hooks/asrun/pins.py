"""The versions of Python and of its packages that the repository pins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from asrun.files import read_text, read_toml

_PIN = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*\(?==\s*([\w.*+!-]+)")
_FILES = (".python-version", "pyproject.toml", "requirements*.txt", "requirements/*.txt")


@cache
def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


@dataclass(frozen=True)
class Pin:
    path: Path
    versions: tuple[str, ...]  # several where markers choose among them


class Pins(dict[str, Pin]):
    """By package name, and `python`. The first folder that pins a name wins."""

    def __init__(self, folders: list[Path]) -> None:
        self.files = [
            path
            for folder in dict.fromkeys(folders)
            for pattern in _FILES
            for path in sorted(folder.glob(pattern))
        ]
        for path in self.files:
            found: dict[str, set[str]] = {}
            for pin in filter(None, map(_PIN.match, _requirements(path))):
                found.setdefault(canonical(pin[1]), set()).add(pin[2])
            for name, versions in found.items():
                self.setdefault(name, Pin(path, tuple(sorted(versions))))


def _requirements(path: Path) -> Iterator[str]:
    if path.suffix == ".txt":
        yield from read_text(path).splitlines()
        return
    if path.suffix == ".toml":
        manifest = read_toml(path)
        project = manifest.get("project", {})
        for group in (
            project.get("dependencies", ()),
            *project.get("optional-dependencies", {}).values(),
            *manifest.get("dependency-groups", {}).values(),
        ):
            yield from (entry for entry in group if isinstance(entry, str))
        minor = re.fullmatch(r"==\s*(3\.\d+)\.[*\d]+", project.get("requires-python", ""))
    else:
        minor = re.search(r"(3\.\d+)", read_text(path))
    if minor:
        yield f"python=={minor[1]}"
