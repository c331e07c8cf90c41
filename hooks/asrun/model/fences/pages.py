"""The fences of a site's pages."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from asrun.base.errors import AsrunError
from asrun.base.files import Place, Signature, read_text, signature
from asrun.model.fences.blocks import Fenced, fenced
from asrun.model.fences.fence import Fence

_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")  # as in MkDocs


class Written(NamedTuple):
    """A block that asks to be run, and what it turned out to be."""

    block: Fenced
    fence: Fence | AsrunError


def pages_in(docs: Path) -> Iterator[str]:
    for folder, inner, names in os.walk(docs, followlinks=True):
        inner[:] = sorted(name for name in inner if name[0] != ".")
        for name in sorted(name for name in names if name.endswith(_SUFFIXES) and name[0] != "."):
            yield os.path.join(folder, name)


def pages_with_fences(docs: Path) -> Iterator[tuple[Path, tuple[Written, ...]]]:
    for path in pages_in(docs):
        if found := _read(path, signature(path)):
            yield Path(path), found


def fences_in(page: Path) -> tuple[Written, ...]:
    return _read(str(page), signature(page))


@lru_cache(maxsize=20_000)
def _read(name: str, _: Signature | None) -> tuple[Written, ...]:
    try:
        text = read_text(path := Path(name))
    except AsrunError:  # the build reports it
        return ()
    blocks = fenced(text.split("\n")) if "exec" in text else ()
    return tuple(Written(block, _fence(path, block)) for block in blocks if block.runs)


def _fence(path: Path, block: Fenced) -> Fence | AsrunError:
    place = Place(path, block.start + 1)
    if block.end is None:
        cause = f"this fence is not closed. End it with {block.mark}, and indent all of it alike."
        return AsrunError(cause, place)
    try:
        return Fence(place, block.language, block.options, block.text)
    except AsrunError as error:
        return error
