"""The packages that a script needs before it runs, and those that it turns out to have used."""

import re
import sys
from collections.abc import Sequence
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

from packaging.utils import canonicalize_name as canonical

from asrun.base.errors import CannotRunError
from asrun.base.processes import Exited
from asrun.kinds.python import packages
from asrun.kinds.python.missing import require_no_missing
from asrun.kinds.python.packages import HERE, Installation
from asrun.kinds.python.pins import Pins
from asrun.kinds.python.script import Script


def require_imports(path: Path, script: Script, search: Sequence[Path], pins: Pins) -> None:
    pinned = (name for name in map(canonical, script.imports) if name in pins)
    packages.require({"python", *pinned}, pins)
    for name in script.leading:
        beside = PathFinder.find_spec(name, list(map(str, search)))
        if not (beside or name in sys.modules or find_spec(name)):
            raise CannotRunError(f"{path.name} imports {name}, which is not installed.")
    if script.imports:
        packages.read_ahead()


def used_packages(
    script: Script,
    modules: set[str],
    files: frozenset[Path],
    exited: Exited,
    pins: Pins,
    on: Installation = HERE,
) -> tuple[set[str], dict[str, str]]:
    """The packages whose pins are inputs, and the versions that the record names.

    `modules` are the top-level names that the run tried to import, and `files` what it read.
    """
    if exited.exit:
        require_no_missing(exited.output, modules, files, on)
    named = modules & script.imports
    # Also what it looked for in vain, by the name that a pin would most likely have.
    direct = {found for name in named for found in on.providers([name]) or [canonical(name)]}
    used = direct | _indirect(direct, modules, _sources(script, files), pins, on)
    # The version of an indirect package without a pin is whatever the machine has.
    return used, packages.require({"python", *direct, *(p for p in used if p in pins)}, pins, on)


def _sources(script: Script, files: frozenset[Path]) -> bytes:
    """Of the files that it read, and of a script that is in no file."""
    inline = [text for path, text in script.texts.items() if not path.exists()]
    return b" ".join([*inline, *(path.read_bytes() for path in files if path.suffix == ".py")])


def _indirect(
    direct: set[str], modules: set[str], sources: bytes, pins: Pins, on: Installation
) -> set[str]:
    """The imported packages that the script names, or that its packages declare.

    Not those that a package merely tries to import: they vary by machine.
    """
    words = {word.decode() for word in re.findall(rb"\w+", sources)}
    imported = on.providers(modules)
    named = direct | on.providers(modules & words)
    return packages.with_requirements(named, pins, imported, on) & imported
