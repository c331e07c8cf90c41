"""A Python or Rust file as its imports, definitions and the rest, told by what begins a line."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from asrun.base.groups import group_by

_ITEM = re.compile(r"(?m)^((?:(?:#|//|@).*\n)*)(\S.*\n(?:(?:[ \t)\]{}].*|where|)\n)*)")
_DEFINES = re.compile(
    r"(?:def|class|fn|const|static|struct|enum|type|trait|macro_rules!) (\w+)"
    r"|impl\b.*?(\w+)(?:<.*>)? \{|([A-Z][A-Z\d_]*)(?::.*)? = "
)
_TEXT = {".py": r'"""(?s:.*?)"""|\'[^\'\n]*\'|#.*', ".rs": "//.*"}
_FREE = r"(?<!\w)(?<!::)(?<![^.]\.)([A-Za-z_]\w*)"  # neither a method nor a part of a path


@dataclass(frozen=True, order=True)
class Import:
    module: str  # empty for Python's plain `import`
    item: str  # with its `as`

    @property
    def name(self) -> str:
        return self.item.split()[-1].partition(".")[0]


@dataclass(frozen=True)
class Outline:
    imports: dict[str, Import]  # by the name that each binds
    definitions: dict[str, str]
    rest: str
    uses: frozenset[str]  # the names in all but the imports


@lru_cache(maxsize=10_000)
def names_in(code: str, suffix: str) -> tuple[str, ...]:
    found = re.findall(rf'{_TEXT[suffix]}|"(?:[^"\\]|\\.)*"|{_FREE}', code)
    return tuple(dict.fromkeys(filter(None, found)))


@lru_cache(maxsize=256)
def outline(text: str, suffix: str) -> Outline:
    imports: list[Import] = []
    definitions, rest, uses = dict[str, str](), "", set[str]()
    for lead, item in _ITEM.findall(f"{text}\n"):
        item = re.sub(r"^pub(\(\w+\))? ", "", item)
        if item.startswith("use " if suffix == ".rs" else ("import ", "from ")):
            imports += _rust(item) if suffix == ".rs" else _python(item)
            continue
        uses.update(names_in(item, suffix))
        if (defined := _DEFINES.match(item)) and (name := "".join(defined.groups(""))) != "main":
            definitions[name] = f"{definitions.get(name, '')}\n\n{lead}{item}".strip()
        else:
            rest += lead + item
    return Outline({i.name: i for i in imports}, definitions, rest.strip(), frozenset(uses))


def _python(statement: str) -> Iterator[Import]:
    for node in ast.parse(statement).body:
        for alias in getattr(node, "names", ()):
            yield Import(getattr(node, "module", None) or "", ast.unparse(alias))


def _rust(statement: str) -> Iterator[Import]:
    text = " ".join(statement.partition(";")[0].split()[1:])
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", text):
        paths = [group[1] + item.strip() for item in group[2].split(",") if item.strip()]
        text = text[: group.start()] + ",".join(paths) + text[group.end() :]
    for path in text.split(","):
        module, _, item = path.removesuffix("::self").rpartition("::")
        yield Import(module, item)


def written(imports: Iterable[Import], suffix: str) -> str:
    """One statement for each module."""
    lines = []
    for group in group_by(sorted(imports), lambda each: each.module):
        module, items = group[0].module, ", ".join(each.item for each in group)
        if not module:
            lines += [f"use {i.item};" if suffix == ".rs" else f"import {i.item}" for i in group]
        elif suffix == ".rs":
            lines.append(f"use {module}::{{{items}}};" if group[1:] else f"use {module}::{items};")
        else:
            lines.append(f"from {module} import {items}")
    return "\n".join(lines)
