"""One fence as HTML."""

import os
import re

from asrun.base.errors import AsrunError
from asrun.model import Record
from asrun.model.fences.cell import FencePart
from asrun.model.fences.fence import OF_THE_SOURCE, Fence, is_on
from asrun.page.fences.converter import Converter, Heading
from asrun.page.fences.layout import code_block, layout
from asrun.page.labels import Labels
from asrun.page.lines import marked_lines
from asrun.page.picture import Picture
from asrun.page.render import Page

_RAW = (
    f'<div class="asrun-{os.urandom(6).hex()}"></div>'  # stands in for printed HTML, or for figures
)


def shown(page: Page, part: FencePart, converter: Converter) -> tuple[str, list[Heading]]:
    fence, status = part.fence, page.evidence.status(part)
    _require_extensions(fence, converter)
    printed = status.record.output if status.record else ""
    if fence["source"] != "console":
        _require_lines(fence, fence.source)
    elif status.current:  # its output may be marked too
        _require_lines(fence, f"{fence.source}\n{printed}".removesuffix("\n"))
    # A fence that prints HTML has saved its figures into that, as under markdown-exec.
    raw = printed if is_on(fence["html"]) else _figures(page, part, status.record)
    figures = _RAW if raw and not is_on(fence["html"]) else ""
    text = layout(fence, printed, _result(fence, status.record), figures, Labels(page.language))
    prefix = f"{fence['id']}-" if fence["id"] else f"exec-{len(page.fences) + 1}--"
    prefix = re.sub(r"\W+", "-", f"{page.scope}-") + prefix if page.scope else prefix
    shows = printed or raw or fence["source"]
    html, headings = converter.convert(text, prefix) if shows else ("", [])
    html = html.replace(_RAW, raw)
    page.ids.update(re.findall(r'<[a-zA-Z][^<>]*\sid="([^"]*)"', html))
    return page.fence(status, html), headings


def _result(fence: Fence, record: Record | None) -> str:
    """What it printed is Markdown, unless an option says otherwise or it ends in a fault."""
    if not record:
        return ""
    if is_on(fence["html"]):
        return _RAW
    if fence["result"] or record.exit:
        return code_block(fence["result"] or "text", record.output)
    return record.output


def _figures(page: Page, part: FencePart, record: Record | None) -> str:
    if not record:
        return ""
    alt = part.fence["alt"].strip() or part.fence["title"] or Labels(page.language)("fence figure")
    return "".join(
        page.picture(Picture(name, record.files[name], alt)) for name in part.figures(record)
    )


def _require_lines(fence: Fence, text: str) -> None:
    try:
        marked_lines(fence["hl_lines"], text)
    except AsrunError as error:
        raise AsrunError(error.cause, fence.place) from None


def _require_extensions(fence: Fence, converter: Converter) -> None:
    needs = {name: "pymdownx.superfences" for name in OF_THE_SOURCE if fence["source"]}
    tabs = ["pymdownx.superfences", "pymdownx.tabbed"] * fence["source"].startswith("tabbed")
    for option, extension in [*needs.items(), *(("source", name) for name in tabs)]:
        if fence[option] and not converter.has(extension):
            cause = f'{option}="{fence[option]}" needs {extension} among the markdown_extensions.'
            raise AsrunError(cause, fence.place)
