"""One fence as HTML."""

import os
import re

from asrun.base.errors import AsrunError
from asrun.model.fences.cell import FencePart
from asrun.model.fences.fence import OF_THE_SOURCE, Fence, is_on
from asrun.page.fences.converter import Converter, Heading
from asrun.page.fences.layout import code_block, layout
from asrun.page.labels import Labels
from asrun.page.render import Page

_RAW = f'<div class="asrun-{os.urandom(6).hex()}"></div>'  # stands in for printed HTML


def shown(page: Page, part: FencePart, converter: Converter) -> tuple[str, list[Heading]]:
    fence, status = part.fence, page.evidence.status(part)
    _require_extensions(fence, converter)
    printed = status.record.output if status.record else ""
    result = code_block(fence["result"], printed) if fence["result"] and status.record else printed
    if is_on(fence["html"]) or (status.record and status.record.exit and not fence["result"]):
        result = _RAW if is_on(fence["html"]) else code_block("text", printed)
    text = layout(fence, printed, result, Labels(page.language))
    prefix = f"{fence['id']}-" if fence["id"] else f"exec-{len(page.fences) + 1}--"
    prefix = re.sub(r"\W+", "-", f"{page.scope}-") + prefix if page.scope else prefix
    html, headings = converter.convert(text, prefix) if printed or fence["source"] else ("", [])
    html = html.replace(_RAW, printed)
    page.ids.update(re.findall(r'<[a-zA-Z][^<>]*\sid="([^"]*)"', html))
    return page.fence(status, html), headings


def _require_extensions(fence: Fence, converter: Converter) -> None:
    needs = {name: "pymdownx.superfences" for name in OF_THE_SOURCE if fence["source"]}
    tabs = ["pymdownx.superfences", "pymdownx.tabbed"] * fence["source"].startswith("tabbed")
    for option, extension in [*needs.items(), *(("source", name) for name in tabs)]:
        if fence[option] and not converter.has(extension):
            cause = f'{option}="{fence[option]}" needs {extension} among the markdown_extensions.'
            raise AsrunError(cause, fence.place)
