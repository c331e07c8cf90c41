"""What other pages need to know of a page: its front matter and its title."""

import datetime
import re
from dataclasses import dataclass

import msgspec
from mkdocs.structure.files import File
from mkdocs.utils.meta import get_data

from asrun import api
from asrun.api import (
    AsrunError,
    Evidence,
    unknown,
)

# The reading paths, and the steps of each in order.
PATHS = {
    "tensor": ("create", "combine", "compute", "reduce"),
    "inference": ("load", "forward", "generate"),
    "training": ("loss", "backward", "update"),
    "operator": ("check", "kernel"),
}


class FrontMatter(msgspec.Struct, frozen=True):
    short: str = ""
    description: str = ""
    date: datetime.date | None = None
    libraries: dict[str, str] = {}  # a package, and a program that ran it
    paths: dict[str, list[str]] = {}
    tags: list[str] = []
    crates: list[str] = []  # programs that a reader can download


@dataclass(frozen=True)
class Article:
    name: str  # the same in every language: "p05", "manual/index"
    file: File
    meta: FrontMatter
    title: str
    short: str
    description: str
    fault: AsrunError | None  # in the front matter; reported when the page is rendered


def _front_matter(data: dict[str, object], place: str) -> FrontMatter:
    try:
        meta = msgspec.convert(data, FrontMatter)
    except msgspec.ValidationError as error:
        raise AsrunError(f"in the front matter: {error}.", place) from None
    for path, steps in meta.paths.items():
        if path not in PATHS:
            raise unknown("reading path", path, PATHS, place)
        for step in steps or [""]:
            if step not in PATHS[path]:
                raise unknown("step", step, PATHS[path], place)
    return meta


def read_article(file: File, evidence: Evidence) -> Article:
    body, data = get_data(file.content_string)
    try:
        meta, fault = _front_matter(data, file.src_uri), None
    except AsrunError as error:
        meta, fault = FrontMatter(), error

    def plain(text: str) -> str:
        return api.plain(evidence, text).replace("`", "").strip()

    name = file.src_uri.partition(".")[0]
    heading = re.search(r"(?m)^# (.+?)(?: \{#[^{}]+\})?$", body)
    title = plain(heading[1]) if heading else name
    return Article(
        name, file, meta, title, plain(meta.short) or title, plain(meta.description), fault
    )
