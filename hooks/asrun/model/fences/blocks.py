"""Finding fenced blocks in Markdown, by the rules of SuperFences."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asrun.model.fences.fence import is_on

_BULLET = r"(?:[-+*:]|\d{1,9}[.)]|\[\^[^\]]*\]:)[ \t]+"
_OPENING = re.compile(rf"((?:[ \t>]|{_BULLET})*+)(`{{3,}}+|~{{3,}}+)(.*)")
_SPAN_OR_COMMENT = re.compile(r"(?<!`)(`++).+?(?<!`)\1(?!`)|<!--.*?(?:-->|(?P<open>$))")
_LANGUAGE = re.compile(r"[ \t]*\.?([\w#.+-]+)(?=[ \t{]|$)|[ \t]*\{[^}]*?(?<![^\s{])\.([\w#.+-]+)")
# Commas and stray quotes between options are passed over, as SuperFences long did.
_OPTION = re.compile(r"""([.#]?[\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|([^\s,}]*)))?""")
# What gives the lines below it an indent: lists, admonitions, tabs, notes, blocks and HTML.
_CONTAINER = re.compile(r"(?:[-+*:]|\d+[.)])\s|!!!|\?\?\?|===|\[\^|///|[<>\s]")


class Fenced(NamedTuple):
    """A block whose opening line has the option `exec`."""

    start: int  # the index of that line
    end: int | None  # of the closing one, if there is one
    indent: str  # with the bullet, if it opens on one's line
    mark: str
    language: str
    options: dict[str, str]
    text: str

    @property
    def runs(self) -> bool:
        return is_on(self.options["exec"])


def fenced(lines: Sequence[str]) -> Iterator[Fenced]:
    """Not those that another block only shows. One in an HTML comment is switched off."""
    held: list[Fenced] = []  # in a comment, if that turns out to be closed
    comment = ""
    for part in _parts(lines):
        if isinstance(part, Fenced):
            held.append(part)
        else:
            line = lines[part]
            if comment and "-->" in line:
                yield from (b._replace(options=b.options | {"exec": "off"}) for b in held)
                comment, line, held = "", line.partition("-->")[2], []
            elif comment == "inline" and not line.strip(" \t>"):
                comment = ""
            if not comment and "<!--" in line and not _is_indented_code(lines, part):
                comment = _open_comment(line)
        if not comment:
            yield from held
            held = []
    yield from held


def _open_comment(line: str) -> str:
    """The kind of comment that it leaves open. One that follows text ends with its paragraph."""
    for found in _SPAN_OR_COMMENT.finditer(line):
        if found["open"] is not None:
            before = line[: found.start()].strip()
            return "block" if not before or before.endswith(">") else "inline"
    return ""


def _parts(lines: Sequence[str]) -> Iterator[Fenced | int]:
    """The blocks with the option `exec`, and the index of each line that is in no block."""
    after = 0
    for start in range(len(lines)):
        if start < after:
            continue
        if not (block := _block(lines, start)):
            yield start
            continue
        after = start if block.end is None else block.end + 1
        if "exec" in block.options and not _is_indented_code(lines, start):
            yield block


def _block(lines: Sequence[str], start: int) -> Fenced | None:
    if not (opening := _OPENING.match(lines[start])):
        return None
    indent, mark, header = opening.groups()
    if mark[0] == "`" and "`" in re.sub(r'"[^"]*"', "", header):  # a span of code
        return None
    named = _LANGUAGE.match(header)
    language = (named[1] or named[2]) if named else ""
    options = _options(header[named.end(1) :] if named and named[1] else header, language)
    below = re.sub(r"[^\t>]", " ", indent)
    if below != indent and "exec" not in options:  # SuperFences takes no block after a bullet
        return None
    end, body = _body(lines, start, below, mark)
    return Fenced(start, end, indent, mark, language, options, "\n".join(body))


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
