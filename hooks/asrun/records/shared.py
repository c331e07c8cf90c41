"""Finding the shared inputs from which a record was produced."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from asrun.base.files import Signature, digest_of, signature
from asrun.model import Record, Site
from asrun.model.record import dumps, trimmed
from asrun.model.shared import Inputs, Shared, loads
from asrun.records.inputs import input_now

_NAME = re.compile(r"inputs(\.[0-9a-f]+)?\.list")


class SharedFiles:
    """The main file, and those that shards and other machines have put beside it."""

    def __init__(self, site: Site) -> None:
        self.folder = site.records / "_shared"
        self.main = self.folder / "inputs.list"
        self._last: tuple[dict[str, Signature | None], Shared] = {}, Shared()

    def paths(self) -> list[str]:
        with suppress(OSError):
            names = filter(_NAME.fullmatch, sorted(os.listdir(self.folder)))
            return [os.path.join(self.folder, name) for name in names]
        return []

    def read(self) -> Shared:
        picture, shared = self._last
        if picture != (now := {path: signature(path) for path in self.paths()}):
            shared = Shared()
            for path in map(Path, now):
                with suppress(OSError):  # another process has just folded it into the main file
                    shared.update(loads(path.read_text("utf-8-sig", "replace"), path))
            self._last = now, shared
        return shared


def content_of(file: str, record: Record) -> str:
    """A digest of the record's place, and of all that it says itself."""
    return digest_of([file, trimmed(dumps(replace(record, shared="")))])


def sealed(content: str, name: str) -> str:
    """A record's `shared` line. It names the first list, and is void beside any other content."""
    return f"{name} {digest_of([content, name])}"


def first_list(record: Record, content: str) -> str | None:
    name = record.shared.partition(" ")[0]
    return name if record.shared == sealed(content, name) else None


def best_list(site: Site, shared: Shared, record: Record, content: str) -> str | None:
    """Of the lists that gave this content, the nearest to the repository and then the fullest."""

    def distance(name: str) -> tuple[int, int]:
        inputs = shared.lists[name]
        return sum(input_now(site, key) != then for key, then in inputs.items()), -len(inputs)

    named = first_list(record, content) or "", *sorted(shared.renewals.get(content, ()))
    known = [name for name in named if name in shared.lists]
    return min(known, key=distance) if len(known) > 1 else next(iter(known), None)


def shared_inputs(site: Site, file: str, record: Record) -> Inputs | None:
    shared = site.part(SharedFiles).read()
    name = best_list(site, shared, record, content_of(file, record))
    return shared.lists[name] if name else None
