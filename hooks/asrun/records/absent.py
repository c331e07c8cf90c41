"""What libraries and tools looked for in vain on their own account.

Importing torch tries forty names, and other ones on a machine with a GPU. So these take one input
for each folder, of the kind `absent` and named `folder/{a,b}`, which `check` does not insist on.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from asrun.base.files import braced, unbraced
from asrun.model import Input, Site


def first_absent(path: Path, spelt: bytes) -> Path | None:
    """Where a missing path leaves the existing ones, unless a string in the program ends so."""
    first = name = str(path)  # as text, since `pathlib` is slow at this
    while not os.path.exists(folder := os.path.dirname(first)):
        first = folder
    rest = os.fsencode(name[len(folder) :].lstrip(os.sep))
    if os.path.lexists(first) or set(os.path.basename(first)) & set("{,}"):
        return None
    is_spelt = rest in spelt and re.search(rb"""["'/]%s["']""" % re.escape(rest), spelt)
    return None if is_spelt else Path(first)


def absent_inputs(site: Site, paths: Iterable[Path]) -> list[Input]:
    names: dict[Path, set[str]] = {}
    for path in paths:
        names.setdefault(path.parent, set()).add(path.name)
    return [Input("absent", site.relative(braced(at, own))) for at, own in names.items()]


def appeared(site: Site, name: str) -> list[str]:
    folder, names = unbraced(name)
    there = [each for each in names if os.path.lexists(os.path.join(site.root, folder, each))]
    paths = (site.located(os.path.join(folder, each)) for each in there)
    return [site.relative(path) for path in site.repository.own(paths)]
