"""Finding directives in a page's text, without evaluating them."""

import re
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

from asrun.page.registry import DIRECTIVES

_SHOWN = [name for name, directive in DIRECTIVES.items() if directive.shows]
_SPACE = r"[\s\u200b-\u200d\u2060\ufeff]{0,8}"
_NAME = f"(?:{'|'.join(DIRECTIVES)})"
_QUOTE = "[\"'“”‘’＂＇「]"
_ADDRESS = r"[\w.-]{1,80}/\w"
_CALL = rf"{_NAME}{_SPACE}[(（]{_SPACE}(?:address=)?{_QUOTE}{_ADDRESS}"
_INSIDE = re.compile(rf"[^{{}}`\n]{{0,200}}?(?<![\w.]){_CALL}")  # as in {{ round(value(...)) }}
_OPENING = re.compile(
    r"[{｛](?:"
    # A call whose name is a directive's, or nearly.
    rf"[{{｛][-+*/%\s(（\d.\u200b]{{0,40}}(?:not\s{{1,8}})?(?P<name>[A-Za-z_]\w{{0,30}}){_SPACE}"
    rf"(?=[(（]|{_QUOTE})"
    # A directive and an address: further inside, without brackets, or after other braces.
    rf"|[{{｛](?={_INSIDE.pattern})"
    rf"|[{{｛]{_SPACE}{_NAME}(?=[\s:：\[【]{{1,8}}{_QUOTE}?{_ADDRESS})"
    rf"|(?:%|\s{{1,8}}\{{)?{_SPACE}(?=(?:claim\({_SPACE})?{_CALL}))"
)
_TOKEN = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\{\{|\}\}?|\{|`|\n[ \t]*\n""")
_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})([^`]*)$")
CODE_SPAN = re.compile(r"(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)")


@dataclass(frozen=True)
class Mention:
    """A directive where a page has it."""

    text: str  # braces included
    start: int
    line: int = 0
    name: str = ""  # of the function that it begins with, if any


@lru_cache(maxsize=1024)
def _meant_as_directive(name: str) -> bool:
    return name in DIRECTIVES or bool(get_close_matches(name.lower(), _SHOWN, cutoff=0.75))


def find(text: str) -> Iterator[Mention]:
    """Every directive and near miss, even in code. One that never closes is its opening."""
    at = 0
    while opening := _OPENING.search(text, at):
        at = opening.end()
        name = opening["name"] or ""
        if name and not (_meant_as_directive(name) or _INSIDE.match(text, at)):
            continue
        at = _closing(text, at) or at
        yield Mention(text[opening.start() : at], opening.start(), name=name)


def _closing(text: str, at: int) -> int | None:
    depth = 0
    while token := _TOKEN.search(text, at):
        at = token.end()
        if token[0] == "}}" and not depth:
            return at
        if token[0] == "{":
            depth += 1
        elif token[0][0] == "}":
            depth, at = max(depth - 1, 0), token.start() + 1
        elif token[0][0] not in "\"'":
            break
    return None


def replace(text: str, new: Callable[[str], str], but: Container[str] = ()) -> str:
    """`but` names the functions that are another's."""
    parts, at = [], 0
    for directive in (found for found in find(text) if found.name not in but):
        parts += [text[at : directive.start], new(directive.text)]
        at = directive.start + len(directive.text)
    return "".join([*parts, text[at:]])


@lru_cache(maxsize=4)  # a page with many faults asks once for each
def in_prose(source: str) -> list[Mention]:
    """The directives of a Markdown file that are outside code, with their lines."""
    return outside_code(without_fences(source))


def outside_code(text: str) -> list[Mention]:
    """The same for a text that has no fences."""
    found = list(find(text))
    blanked = replace(text, lambda directive: re.sub(r"[^\n]", "x", directive))
    prose = CODE_SPAN.sub(lambda span: " " * len(span[0]), blanked)
    return [
        Mention(directive.text, directive.start, text.count("\n", 0, directive.start) + 1)
        for directive in found
        if prose[directive.start] == "x"
    ]


def line_of(directive: str, source: str) -> int | None:
    """Markdown changes the spacing before it shows a page to us, so that does not count."""
    anywhere = (Mention(d.text, d.start, source.count("\n", 0, d.start) + 1) for d in find(source))
    for candidates in (in_prose(source), anywhere):
        for candidate in candidates:
            if candidate.text.split() == directive.split():
                return candidate.line
    return None


def without_fences(source: str) -> str:
    """The lines stay, empty. So does the text of diagrams."""
    lines, fence, keep = [], "", True
    for line in source.split("\n"):
        mark = _FENCE.match(line)
        if mark and not fence:
            fence, keep = mark[1], "mermaid" in mark[2]
        elif mark and mark[1].startswith(fence) and not mark[2].strip():
            fence, keep = "", True
        lines.append(line if keep and not mark else "")
    return "\n".join(lines)
