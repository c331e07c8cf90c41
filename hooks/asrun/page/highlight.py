"""Source and output as escaped HTML, with what matters in them picked out."""

import re
from functools import lru_cache

from markupsafe import Markup, escape

from asrun.schema import Outcome

# The shape that the normalizer gives a registry's crate: candle-core-0.11.0/src/op.rs:459:28
_LOCATION = re.compile(
    r"(?<![\w/.@-])([A-Za-z][\w-]*?)-(\d+\.\d+\.\d+[\w.+-]*)/([\w/.-]+\.rs):(\d+)(?::\d+)?"
)
_PANIC = re.compile(r"thread '.*' (panicked at|has overflowed)")
_AFTER_PANIC = re.compile(r"note: (run with|Some details)|stack backtrace:")
_ERROR = re.compile(r"error(\[E\d+\])?: |Error: |[\w.]+(Error|Exception)\b")
_POINTER = re.compile(r" +\|[ |_]*\^")


def source_url(crate: str, version: str, file: str, first: int, last: int | None = None) -> str:
    lines = f"{first}-{last}" if last and last != first else first
    return f"https://docs.rs/crate/{crate}/{version}/source/{file}#{lines}"


@lru_cache(maxsize=4096)
def source(text: str, file: str) -> Markup:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import TextLexer, get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(file.rpartition(".")[2])
    except ClassNotFound:
        lexer = TextLexer()
    return Markup(highlight(text, lexer, HtmlFormatter(nowrap=True)).rstrip("\n"))


def printed(text: str, outcome: Outcome) -> Markup:
    lines, panicking = [], False
    for line in text.removesuffix("\n").split("\n"):
        html = _linked(line)
        panicking = bool(_PANIC.search(line)) or (panicking and not _AFTER_PANIC.match(line))
        if outcome != "ok" and line and (panicking or _ERROR.match(line) or _POINTER.match(line)):
            html = Markup('<span class="asrun-alarm">{}</span>').format(html)
        elif outcome != "ok" and _AFTER_PANIC.match(line):
            html = Markup('<span class="asrun-aside">{}</span>').format(html)
        lines.append(html)
    return Markup("\n").join(lines)


def _linked(line: str) -> Markup:
    html, at = Markup(), 0
    for found in _LOCATION.finditer(line):
        url = source_url(found[1], found[2], found[3], int(found[4][:9]))
        html += escape(line[at : found.start()]) + Markup('<a href="{}">{}</a>').format(
            url, found[0]
        )
        at = found.end()
    return html + escape(line[at:])
