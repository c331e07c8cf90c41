"""Which record is a session's.

It is the one that was made from the same code, wherever the session stands now. Failing that, it
is one that no other session claims and that is named like it, so that an edit makes it stale.
A new record's name keeps a piece of its first digest, so that two branches never add the same.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.model.fences.cell import CODE
from asrun.model.fences.listing import Listing
from asrun.model.record import read_record
from asrun.model.schema import is_device_file

Name = tuple[str, str]  # a folder for the page, and a file in it
_ENDING = ".cpu.txt"
_LOCALE = re.compile(r"\.[a-z]{2}(?:[-_][A-Za-z]{2,4}){0,2}$")


def page_name(page: Path, docs: Path) -> str:
    """The same for a page and its translations."""
    return _word(_LOCALE.sub("", page.relative_to(docs).with_suffix("").as_posix()))


def assign(sessions: Mapping[str, Sequence[Listing]], records: Path, docs: Path) -> dict[str, Name]:
    """By digest. Writing any of these records changes no other session's name."""
    names: dict[str, Name] = {}
    unclaimed = []
    for name, digest in _recorded(records):
        if digest in sessions and digest not in names:
            names[digest] = name
        else:
            unclaimed.append(name)
    taken = {*names.values(), *unclaimed}
    for digest in [digest for digest in sessions if digest not in names]:
        wanted = [_wanted(copy, docs) for copy in sessions[digest]]
        alike = (n for n in unclaimed if n in wanted or (n[0], _numbered(n[1])[0]) in wanted)
        if old := next(alike, None):
            unclaimed.remove(old)
        names[digest] = old or _fresh(sessions[digest][0], wanted[0], taken)
        taken.add(names[digest])
    return names


def _fresh(listing: Listing, wanted: Name, taken: Collection[Name]) -> Name:
    """Its number keeps the page's order, in which edited fences find their records again."""
    if (listing.fences[0]["session"] or listing.fences[0]["id"]) and wanted not in taken:
        return wanted
    page, stem = wanted
    used = {_numbered(name) for folder, name in taken if folder == page}
    number = next(number for number in count(1) if (stem, number) not in used)
    return page, f"{stem}-{number}-{listing.digest[:6]}"


def _recorded(folder: Path) -> Iterator[tuple[Name, str]]:
    """With the digest of the code that each was made from."""
    paths = {(p.parent.name, p.name[: -len(_ENDING)]): p for p in folder.glob(f"*/*{_ENDING}")}
    for name in sorted(paths, key=lambda name: (name[0], _numbered(name[1]), name[1])):
        record = None
        with suppress(AsrunError):  # its cell's state tells of that
            record = read_record(paths[name])
        yield name, record.inputs.get(CODE, "") if record else ""


def _wanted(listing: Listing, docs: Path) -> Name:
    first = listing.fences[0]
    stem = first["session"] or first["id"] or listing.language
    return page_name(first.place.path, docs), _word(stem)


def _numbered(name: str) -> tuple[str, int]:
    found = re.fullmatch(r"(.+?)-([0-9]{1,9})(?:-[0-9a-f]{6})?", name)
    return (found[1], int(found[2])) if found else (name, 1)


def _word(text: str) -> str:
    """A file's name on every system. Some ignore case, and some take only 255 bytes."""
    word = re.sub(r"\W+", "-", text.casefold())[-60:].strip("-") or "fence"
    return f"{word}_" if is_device_file(word) else word
