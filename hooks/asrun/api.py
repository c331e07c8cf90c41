"""All that other hooks and programs may import. The manual's page on the API describes it."""

from typing import Any

from asrun.base.errors import AsrunError, unknown
from asrun.base.files import read_text
from asrun.base.groups import group_by
from asrun.base.target import target_folder
from asrun.model import Cell, Record, Site
from asrun.page import scan
from asrun.page.directives.value import version
from asrun.page.evidence import Evidence
from asrun.page.extension import AsrunExtension
from asrun.page.labels import Labels
from asrun.page.render import Page
from asrun.page.reproduce import command

__all__ = [
    "AsrunError", "Cell", "Evidence", "Labels", "Page", "Record", "Site", "command", "evidence_of",
    "group_by", "page_of", "plain", "read_text", "target_folder", "unknown", "version",
]  # fmt: skip


def evidence_of(config: Any) -> Evidence:
    """The records as this build sees them, from the end of MkDocs' `files` event on."""
    if not (evidence := _extension(config).evidence):
        raise AsrunError("asrun has not read its records yet. Ask in a later event.")
    return evidence


def page_of(config: Any) -> Page:
    """What the directives have put on the page, during its `page_content` event."""
    return _extension(config).page or Page(evidence_of(config))


def plain(evidence: Evidence, text: str) -> str:
    """The text with its directives filled in. Faults are left to the page's own rendering."""
    return scan.replace(text, Page(evidence).plain)


def _extension(config: Any) -> AsrunExtension:
    for extension in config.markdown_extensions:
        if isinstance(extension, AsrunExtension):
            return extension
    raise AsrunError("this site does not use the plugin asrun.")
