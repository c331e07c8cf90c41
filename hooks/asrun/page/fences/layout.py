"""A fence's source and output as Markdown, laid out as its options say."""

import re
import textwrap
from collections.abc import Iterable

from asrun.model.fences.fence import OF_THE_SOURCE, Fence
from asrun.page.labels import Labels

_HIGHLIGHTED_AS = {"py": "python"}


def layout(fence: Fence, printed: str, result: str, figures: str, t: Labels) -> str:
    """`result` is the Markdown that stands for what it printed, and `figures` for what it drew."""
    result = f"{result}\n\n{figures}" if figures else result
    language = _HIGHLIGHTED_AS.get(fence.language, fence.language)
    options = [_option(name, fence[name]) for name in OF_THE_SOURCE if fence[name]]
    source = code_block(language, fence.source, options)
    tabs = [_tab(t("source tab"), source), _tab(t("result tab"), result)]
    match fence["source"]:
        case "console":
            both = code_block(fence["result"] or language, f"{fence.source}\n{printed}", options)
            return f"{both}\n\n{figures}"
        case "above":
            return f"{source}\n\n{result}"
        case "below":
            return f"{result}\n\n{source}"
        case "block" | "material-block":
            return f'{source}\n\n<div class="result" markdown="1">\n\n{result}\n\n</div>'
        case "tabbed-left":
            return "\n\n".join(tabs)
        case "tabbed-right":
            return "\n\n".join(reversed(tabs))
    return result


def code_block(language: str, text: str, options: Iterable[str] = ()) -> str:
    mark = "`" * max(3, *(len(run) + 1 for run in re.findall(r"`*", text)))
    return f"{mark}{' '.join([language, *options])}\n{text.removesuffix(chr(10))}\n{mark}"


def _option(name: str, value: str) -> str:
    return f"{name}='{value}'" if '"' in value else f'{name}="{value}"'


def _tab(title: str, text: str) -> str:
    return f'=== "{title}"\n\n{textwrap.indent(text, "    ")}'
