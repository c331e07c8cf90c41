"""A page that shows a record's figures beside those of a new run, for `asrun review`."""

import difflib
from collections.abc import Iterable
from pathlib import Path

from markupsafe import Markup
from platformdirs import user_cache_path

from asrun.base.files import digest_of, write_text
from asrun.model import Cell, Record, pictures
from asrun.page.picture import data_url

_HEAD = Markup(
    """<!doctype html><meta charset="utf-8"><title>{0}</title>
<style>
body {{ font-family: sans-serif }}
div {{ display: grid; grid-template-columns: 1fr 1fr; gap: 1em }}
img {{ max-width: 100%; border: 1px solid #ccc }}
</style>
<h1>{0}</h1>
"""
)
_PAIR = Markup("<div><b>Recorded</b><b>This run</b><p>{}</p><p>{}</p></div>\n")


def write_gallery(cell: Cell, old: Record, new: Record, names: Iterable[str]) -> Path:
    """In the user's cache, one for each cell, so that it outlasts the command."""
    html = _HEAD.format(cell.name)
    for name in names:
        versions = old.files.get(name), new.files.get(name)
        html += Markup("<h2>{}</h2>\n").format(name)
        if pictures.media_type(name):
            html += _PAIR.format(*(_image(name, content) for content in versions))
        else:
            a, b = ((content or b"").decode(errors="replace").splitlines() for content in versions)
            lines = difflib.unified_diff(a[:2000], b[:2000], "recorded", "this run", lineterm="")
            html += Markup("<pre>{}</pre>\n").format("\n".join(lines))
    path = user_cache_path("asrun") / "review" / f"{digest_of([cell.manifest, cell.file])}.html"
    write_text(path, html)
    return path


def _image(name: str, content: bytes | None) -> Markup:
    if content is None:
        return Markup("None")
    return Markup('<img src="{}" alt="{}">').format(data_url(name, content), name)
