"""Source and output as escaped HTML, with what matters in them picked out."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from markupsafe import Markup

from asrun.model import Outcome
from asrun.page.backtrace import folds, frames
from asrun.page.contrast import differing
from asrun.page.directives.output import Block
from asrun.page.labels import Labels

# The shape that the normalizer gives a registry's crate: candle-core-0.11.0/src/op.rs:459:28
_LOCATION = re.compile(
    r"(?<![\w/.@-])([A-Za-z][\w-]*?)-(\d+\.\d+\.\d+[\w.+-]*)/([\w/.-]+\.rs):(\d+)(?::\d+)?"
)
_PANIC = re.compile(r"thread '.*' (panicked at|has overflowed)")
_AFTER_PANIC = re.compile(r"note: (run with|Some details)|stack backtrace:")
_ERROR = re.compile(r"error(\[E\d+\])?: |Error: |[\w.]+(Error|Exception)\b")
_POINTER = re.compile(r" +\|[ |_]*\^")
_LONG = re.compile(r"\S{19,}")  # what may not fit in a table's column
_JOINT = re.compile(r"(?=\.[A-Za-z])|(?<=::)(?=\w)|(?<=[(_])(?=[\w&])|(?<=[A-Za-z]{14})(?=[A-Z])")
_MARK = Markup("<mark>{}</mark>")
_FOLD = Markup('<details class="asrun-frames"><summary aria-label="{}"></summary>')


def source_url(crate: str, version: str, file: str, first: int, last: int | None = None) -> str:
    lines = f"{first}-{last}" if last and last != first else first
    return f"https://docs.rs/crate/{crate}/{version}/source/{file}#{lines}"


@lru_cache(maxsize=4096)
def source(text: str, file: str, marked: tuple[int, ...] = ()) -> Markup:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers import TextLexer, get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        lexer = get_lexer_by_name(file.rpartition(".")[2])
    except ClassNotFound:
        lexer = TextLexer()
    html = highlight(text, lexer, HtmlFormatter(nowrap=True, hl_lines=marked))
    return Markup(re.sub(r"\n+(</span>)?\Z", r"\1", html))  # a marked line holds its own end


def jointed(code: str) -> Markup:
    """With places where a line may break, so that it need not break inside a word."""
    cuts = [
        run.start() + j.start() for run in _LONG.finditer(code) for j in _JOINT.finditer(run[0])
    ]
    return Markup("<wbr>").join(code[a:b] for a, b in pairwise([0, *cuts, len(code)]))


def printed(block: Block, beside: Sequence[Block], crate: str, t: Labels) -> Markup:
    """Markup adds no text: a fold's label is an attribute, so that a copy is what was printed."""
    lines = block.text.removesuffix("\n").split("\n")
    marks = differing(block.text, [other.text for other in beside if other is not block])
    found = list(frames(lines, crate))
    roles = list(_roles(lines, block.record.outcome))
    for frame in found:
        for number in frame.lines:
            roles[number] = "own" if frame.own else "aside"
    html = []
    for number, (line, role) in enumerate(zip(lines, roles, strict=True)):
        text = _linked(line, set() if role == "aside" else marks.get(number, set()))
        text = Markup('<span class="asrun-{}">{}</span>').format(role, text) if role else text
        html.append(text + ("\n" if number + 1 < len(lines) else ""))
    for run in folds(found):
        first, last = run[0].lines[0], run[-1].lines[-1]
        html[first] = _FOLD.format(t("frames", count=len(run))) + html[first]
        html[last] += Markup("</details>")
    return Markup().join(html)


def _roles(lines: list[str], outcome: Outcome) -> Iterator[str]:
    panicking = False
    for line in lines:
        panicking = bool(_PANIC.search(line)) or (panicking and not _AFTER_PANIC.match(line))
        if outcome == "ok" or not line:
            yield ""
        elif _POINTER.match(line):
            yield "alarm asrun-carets"
        elif panicking or _ERROR.match(line):
            yield "alarm"
        else:
            yield "aside" if _AFTER_PANIC.match(line) else ""


def _linked(line: str, marks: set[int]) -> Markup:
    html, at = Markup(), 0
    for found in _LOCATION.finditer(line):
        url = source_url(found[1], found[2], found[3], int(found[4][:9]))
        html += _marked(line, at, found.start(), marks)
        html += Markup('<a href="{}">{}</a>').format(url, _marked(line, *found.span(), marks))
        at = found.end()
    return html + _marked(line, at, len(line), marks)


def _marked(line: str, at: int, stop: int, marks: set[int]) -> Markup:
    runs = groupby(range(at, stop), marks.__contains__)
    parts = [(marked, "".join(line[column] for column in columns)) for marked, columns in runs]
    return Markup().join(_MARK.format(text) if marked else text for marked, text in parts)
