"""Under `--dirty`, MkDocs keeps a page whose Markdown is older than its HTML. But a page with
evidence also changes with its records."""

from pathlib import Path

from mkdocs.structure.files import File, Files
from mkdocs.utils.meta import get_data

from asrun.model.fences.blocks import fenced
from asrun.page import scan


def discard_built_pages(files: Files, *, all_of_them: bool) -> None:
    """MkDocs builds those that are missing. A value in a title shows on every page."""
    pages = files.documentation_pages()
    all_of_them = all_of_them or any(map(_has_value_in_title, pages))
    for file in pages:
        built = Path(file.abs_dest_path)
        # The HTML tells of directives that came from a snippet, or from a post.
        if built.is_file() and (
            all_of_them or _has_evidence(_source(file)) or b'class="asrun' in built.read_bytes()
        ):
            built.unlink()


def _has_evidence(source: str) -> bool:
    return any(scan.find(source)) or any(fenced(source.splitlines()))


def _has_value_in_title(file: File) -> bool:
    body, meta = get_data(_source(file))
    heading = next((line for line in body.split("\n") if line.startswith("# ")), "")
    return any(scan.find(str(meta.get("title", heading))))


def _source(file: File) -> str:
    return file.content_bytes.decode("utf-8-sig", "replace")  # MkDocs reports a wrong encoding
