"""The prose of a page or of a table's causes, cut into sentences, each with what checks it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml
from jinja2 import nodes

from asrun.base.errors import AsrunError
from asrun.base.files import Place, read_text
from asrun.model.schema import place
from asrun.page import scan
from asrun.page.expression import parse
from asrun.page.lint.facts import blank
from asrun.page.meant import MARK, marks_in
from asrun.page.parity.causes import causes_in

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
# With the marks that stand alone above it, and the indented paragraphs below, as in a callout.
_PARAGRAPH = re.compile(rf"(?:^[ \t]*{MARK}[ \t]*\n\s*)*(?:.*\S.*\n?|\n+(?=    ))+", re.MULTILINE)
_HIDDEN = re.compile(
    rf"{scan.CODE_SPAN.pattern}|<!--(?!\s*(?i:meant)[:：])(?s:.*?)-->"
    r"|<(?P<tag>script|style|pre|code|kbd)\b(?s:.*?)</(?P=tag)>|\\begin\{(?s:.*?)\\end\{\w+\*?\}"
)
_LINK = re.compile(r"\[([^\[\]]*)\]\(([^()\s]*)[^()]*\)")
_MARKUP = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))"
    r"|<!--(?s:.*?)-->|</?[A-Za-z][^<>]*>|&#?\w+;|\{%.*?%\}"  # HTML and templates
    r"|(?:https?://|www\.|(?<=\w)@)[!-~]+|\b(?a:[\w/-]{1,80})\.(?:md|py|rs|png|svg|toml|json)\b"
    r"|\$\$(?s:.+?)\$\$|\$(?=\S)[^$\n]+(?<=\S)\$(?!\d)|\\\((?s:.+?)\\\)|\\\[(?s:.+?)\\\]"  # math
    r"|\{[:#. ][^{}\n]*\}|\[\^[^\]]+\]|^ *\[[^\]]+\]:.*|(?<=\])\[\w+\]"  # attributes, references
    r"|^.*-8<-.*|\+\+[\w+-]+\+\+|(?<!\w):\w+:(?!\w)"  # snippets, keys and emoji
    r"|^[ \t>]*(?:\d+[.)](?= )|\d+、|（\d+）|#+ \d+\.[\d.]*(?= ))"  # numbering
    r"|%%.*|^ *(?:(?:classDef|linkStyle|style) \S+ [\w-]+:|rect rgb|autonumber).*",  # diagrams
    re.MULTILINE,
)
_END = re.compile(
    r"""(?<!e\.g)(?<!i\.e)(?<!\bvs)[.!?]["”)*]*\0*\s+|[。！？]\0*"""
    r"|\n(?=[ \t>]*(?:[-*+|#]|\d+[.)] )|.*(?:--[->]|==>|\.->))"  # an item, a row, an edge
)
_PROSE = re.compile(r"\s|[^\x00-\x7f]")  # unlike a date, a path or a slug
_PROSE_ARGUMENTS = ("alt", "title", "notes")


@dataclass(frozen=True)
class Sentence:
    line: int
    text: str  # with NUL for its directives, and spaces for its markup
    checked: Sequence[str]  # the literals of its claims


@dataclass(frozen=True)
class Passage:
    sentences: list[Sentence]
    meant: list[tuple[int, str]]  # the author's marks, with their lines


def of_page(path: Path) -> Iterator[Passage]:
    source = read_text(path)
    if front := _FRONT_MATTER.match(source):
        yield _front_matter(path, front[1])
        source = blank(front[0]) + source[front.end() :]
    text = _HIDDEN.sub(lambda m: m[0] if m[1] else blank(m[0]), scan.without_fences(source))
    line, at = 1, 0
    for paragraph in _PARAGRAPH.finditer(text):
        line, at = line + text.count("\n", at, paragraph.start()), paragraph.start()
        meant = [(line + paragraph[0].count("\n", 0, i), m) for i, m in marks_in(paragraph[0])]
        yield Passage(list(_sentences(path, paragraph[0], line)), meant)


def of_causes(path: Path) -> Iterator[Passage]:
    for name, cause in causes_in(path).items():
        sentences = [
            Sentence(sentence.line, sentence.text, [cause.says])
            for language, text in cause.text.items()
            for sentence in _sentences(path, text, place(path, [name, "text", language]).line)
        ]
        meant = [(place(path, [name, "meant"]).line, cause.meant)] if cause.meant else []
        yield Passage(sentences, meant)


def _front_matter(path: Path, text: str) -> Passage:
    try:
        top = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        at = Place(path, mark.line + 2 if mark else 1)
        raise AsrunError(f"the front matter is not YAML: {problem}.", at) from None
    passage = Passage([], [])
    for key, value in top.value if isinstance(top, yaml.MappingNode) else ():
        line = value.start_mark.line + 2
        written = text[value.start_mark.index : value.end_mark.index].strip()
        if key.value == "meant":
            passage.meant.append((line, written))
        elif _is_prose(key.value, value):
            # A value loses its lines, but in quotes it has escapes.
            prose = value.value if value.style in ("'", '"') else written
            passage.sentences.extend(_sentences(path, prose, line))
    return passage


def _is_prose(key: object, value: yaml.Node) -> bool:
    if not isinstance(value, yaml.ScalarNode) or value.tag.endswith("timestamp"):
        return False
    return key in ("title", "description") or bool(_PROSE.search(value.value))


def _sentences(path: Path, text: str, line: int) -> Iterator[Sentence]:
    directives = [(found, _parsed(found, path, line)) for found in scan.outside_code(text)]
    for found, top in directives:
        end = found.start + len(found.text)
        text = text[: found.start] + blank(found.text, "\0") + text[end:]
        for prose in _prose_in(top):
            below = found.text.count("\n", 0, max(found.text.find(prose), 0))
            yield from _sentences(path, prose, line + found.line - 1 + below)
    # Code may hold a full stop, and a directive a line break, that ends nothing.
    ends = [
        end.end() for end in _END.finditer(scan.CODE_SPAN.sub(lambda c: blank(c[0], "x"), text))
    ]
    text = _MARKUP.sub(lambda m: m[0] if m["code"] else blank(m[0]), _LINK.sub(_link_text, text))
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        own = (top for found, top in directives if start <= found.start < end)
        checked = [literal for top in own if _is_check(top) for literal in _literals(top)]
        yield Sentence(line + text.count("\n", 0, start), text[start:end], checked)


def _link_text(link: re.Match[str]) -> str:
    """A number that the address repeats, such as an issue's, is the link's name."""
    named = set(re.findall(r"\d+(?:\.\d+)*", link[2])) if "://" in link[2] else set()
    text = re.sub(r"\d+(?:\.\d+)*", lambda n: blank(n[0]) if n[0] in named else n[0], link[1])
    return f" {text}{blank(link[0][len(text) + 1 :])}"


def _parsed(directive: scan.Mention, path: Path, line: int) -> nodes.Node:
    try:
        return parse(directive.text)
    except AsrunError as error:
        raise AsrunError(str(error), Place(path, line + directive.line - 1)) from None


def _is_check(top: nodes.Node) -> bool:
    return isinstance(top, nodes.Call) and getattr(top.node, "name", "") in ("claim", "affected")


def _prose_in(top: nodes.Node) -> Iterator[str]:
    for keyword in top.find_all(nodes.Keyword):
        if keyword.key in _PROSE_ARGUMENTS:
            pairs = keyword.value.items if isinstance(keyword.value, nodes.Dict) else [keyword]
            yield from (str(p.value.value) for p in pairs if isinstance(p.value, nodes.Const))


def _literals(node: nodes.Node) -> Iterator[str]:
    """What a claim compares with. An index only says where to look."""
    match node:
        case nodes.Const(value=value):
            yield str(value)
        case nodes.Neg(node=nodes.Const(value=value)):
            yield f"-{value}"
        case nodes.Getitem(node=inner):
            yield from _literals(inner)
        case _:
            for child in node.iter_child_nodes():
                yield from _literals(child)
