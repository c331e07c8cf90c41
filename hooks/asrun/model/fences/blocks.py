"""Finding fenced blocks in Markdown, by the rules of SuperFences."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asrun.model.fences.fence import is_on

_OPENING = re.compile(r"([ \t>]*)(`{3,}+|~{3,}+)(.*)")
_LANGUAGE = re.compile(r"[ \t]*\.?([\w#.+-]+)(?=[ \t{]|$)|[ \t]*\{[^}]*?(?<![^\s{])\.([\w#.+-]+)")
# Commas and stray quotes between options are passed over, as SuperFences long did.
_OPTION = re.compile(r"""([.#]?[\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|([^\s,}]*)))?""")
# What gives the lines below it an indent: lists, admonitions, tabs, notes, blocks and HTML.
_CONTAINER = re.compile(r"(?:[-+*:]|\d+[.)])\s|!!!|\?\?\?|===|\[\^|///|[<>\s]")


class Fenced(NamedTuple):
    """A block whose opening line has the option `exec`."""

    start: int  # the index of that line
    end: int | None  # of the closing one, if there is one
    indent: str
    mark: str
    language: str
    options: dict[str, str]
    text: str

    @property
    def runs(self) -> bool:
        return is_on(self.options["exec"])


def fenced(lines: Sequence[str]) -> Iterator[Fenced]:
    """Not those that another block only shows."""
    after = 0
    for start, line in enumerate(lines):
        if start < after or not (opening := _OPENING.match(line)):
            continue
        indent, mark, header = opening.groups()
        if mark[0] == "`" and "`" in re.sub(r'"[^"]*"', "", header):  # a span of code
            continue
        end, body = _body(lines, start, indent, mark)
        after = start if end is None else end + 1
        named = _LANGUAGE.match(header)
        language = (named[1] or named[2]) if named else ""
        options = _options(header[named.end(1) :] if named and named[1] else header, language)
        if "exec" in options and not _is_indented_code(lines, start):
            yield Fenced(start, end, indent, mark, language, options, "\n".join(body))


def _options(header: str, language: str) -> dict[str, str]:
    options = {}
    for found in _OPTION.finditer(header):
        name, *values = found.groups()
        if name != f".{language}":
            options[name] = next((value for value in values if value is not None), name)
    return options


def _body(lines: Sequence[str], start: int, indent: str, mark: str) -> tuple[int | None, list[str]]:
    body: list[str] = []
    wanted = indent.expandtabs(4)
    for number in range(start + 1, len(lines)):
        line, cut = lines[number], 0
        while len(line[:cut].expandtabs(4)) < len(wanted) and line[cut : cut + 1] in (*" \t>",):
            cut += 1
        own, rest = line[:cut].expandtabs(4), line[cut:]
        if rest.strip() and (len(own) < len(wanted) or own.count(">") != wanted.count(">")):
            break
        if rest.rstrip(" \t") == mark:
            return number, body
        body.append(rest)
    return None, body


def _is_indented_code(lines: Sequence[str], start: int) -> bool:
    """Whether it is indented after a blank line, below a paragraph that can hold no blocks."""
    at = start
    while at >= 0 and (lines[at].startswith(("    ", "\t")) or not lines[at].strip()):
        at -= 1
    if at == start or (at >= 0 and lines[at + 1].strip()):
        return False
    while at >= 0 and lines[at].strip():
        if _CONTAINER.match(lines[at]):
            return False
        at -= 1
    return True
