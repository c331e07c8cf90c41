"""What the Markdown extension does for itself where there is no plugin, as under Zensical."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from markdown import Markdown

from asrun.base.files import read_text, shown
from asrun.model import Site
from asrun.page.evidence import Evidence
from asrun.page.fences.converter import Converter
from asrun.page.render import ASSETS, Page


def open_page(md: Markdown, options: Mapping[str, Any], text: str) -> Page:
    context = _context(md)
    config = context.config if context else {}
    root = Path(config.get("root_dir", ""), options["root"])
    site = Site(root, options["dir"], config.get("docs_dir", "docs"), options["fences"])
    language = options["language"] or config.get("theme", {}).get("language") or "en"
    page = Page(Evidence(site), language, "page", text, captions=options["captions"])
    if context and (path := site.docs / context.page.path).is_file():
        return replace(page, name=shown(path), source=read_text(path), path=path)
    return page


def open_converter(md: Markdown) -> Converter:
    config = context.config if (context := _context(md)) else {}
    return Converter(
        config.get("markdown_extensions", ["fenced_code"]), config.get("mdx_configs", {})
    )


def _context(md: Markdown) -> Any:
    """Zensical tells extensions of the site and the page through this preprocessor."""
    known = "rendering_context" in md.preprocessors
    return md.preprocessors["rendering_context"] if known else None


@cache
def inline_assets() -> str:
    """An extension cannot add files to a site. Search leaves these elements out."""
    tags = {".css": "style", ".js": "script"}
    return "".join(
        f"<{tags[path.suffix]}>{read_text(path)}</{tags[path.suffix]}>"
        for path in sorted(ASSETS.iterdir())
        if path.suffix in tags
    )
