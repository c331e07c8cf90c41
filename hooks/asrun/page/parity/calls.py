"""The source behind a row: the anchor of its name, or the statements that print its keys."""

import re
import textwrap
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import read_text
from asrun.model import Cell, Site
from asrun.page.directives.source import anchored
from asrun.page.parity.side import Operation

_STRING = r'"(?:[^"\\]|\\.)*"'
# Brackets count only outside strings and comments.
_TOKENS = {
    ".py": re.compile(rf"{_STRING}|'(?:[^'\\]|\\.)*'|#[^\n]*|[][(){{}}]", re.DOTALL),
    ".rs": re.compile(rf"{_STRING}|'(?:[^'\\]|\\.)'|//[^\n]*|/\*.*?\*/|[][(){{}}]", re.DOTALL),
}
_STATEMENT = re.compile(r"""(?m)^[ \t]*[\w.:]+!?(?=\(\s*f?(["'])([^\s"']+?)(?:\1|: ))""")
_ANCHOR = re.compile(r"\bANCHOR:\s*(\S+)")
_CLOSURE = re.compile(
    r"[,\n]\s*(?:lambda\b([^:]*):|(?:move )?\|([^|]*)\|)\s*(.*?),?\s*\);?$", re.DOTALL
)


@dataclass(frozen=True)
class Closure:
    """The one that a row's first statement passes."""

    parameters: list[str]
    body: str
    path: Path
    files: dict[Path, str]  # the program's, with their text


@dataclass(frozen=True)
class Source:
    text: str
    closure: Closure | None = None

    @cached_property
    def call(self) -> str:
        return _one_line(self.closure.body) if self.closure else ""


@dataclass(frozen=True)
class _File:
    path: Path
    text: str
    anchors: set[str]
    statements: dict[str, list[str]]  # by key


class Sources:
    """Reads each file once for a table."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._files: dict[str, _File] = {}
        self._found: dict[tuple[str, Cell], Source] = {}

    def of(self, name: str, entry: Operation) -> Source:
        if (key := (name, entry.status.cell)) not in self._found:
            self._found[key] = self._find(name, entry)
        return self._found[key]

    def _find(self, name: str, entry: Operation) -> Source:
        inputs = entry.status.record.inputs if entry.status.record else {}
        files = [self._file(path) for kind, path in inputs if kind == "file"]
        anchors = [anchored(file.path, name) for file in files if name in file.anchors]
        statements = []
        for line in entry.lines.values():
            found = [(text, file) for file in files for text in file.statements.get(line.key, ())]
            if len(found) > 1 and not anchors and entry.status.current:
                raise AsrunError(
                    f"{len(found)} statements of {entry.status.cell.address} start with "
                    f"\"{line.key}\". Put the row's between 'ANCHOR: {name}' and "
                    f"'ANCHOR_END: {name}' comments."
                )
            statements += found if len(found) == 1 else []
        closure = _closure(*statements[0], files) if statements else None
        return Source("\n".join(anchors or [text for text, _ in statements]), closure)

    def _file(self, name: str) -> _File:
        if name not in self._files:
            path = self._site.root / name
            ours = path.is_file() and path.resolve().is_relative_to(self._site.top)
            text = read_text(path) if ours and path.suffix in _TOKENS else ""
            anchors = set(_ANCHOR.findall(text))
            self._files[name] = _File(path, text, anchors, _statements(text, path.suffix))
        return self._files[name]


@lru_cache(maxsize=256)
def _statements(text: str, suffix: str) -> dict[str, list[str]]:
    """The calls that open a line and whose first argument is a key, by that key."""
    found: dict[str, list[str]] = {}
    for start in _STATEMENT.finditer(text):
        depth = 0
        for token in _TOKENS[suffix].finditer(text, start.end()):
            depth += (token[0] in "([{") - (token[0] in ")]}")
            if not depth:
                end = token.end() + text.startswith(";", token.end())
                found.setdefault(start[2], []).append(textwrap.dedent(text[start.start() : end]))
                break
    return found


def _closure(statement: str, home: _File, files: list[_File]) -> Closure | None:
    if not (found := _CLOSURE.search(statement)):
        return None
    parameters = re.findall(r"(?:^|,)\s*(?:mut )?(\w+)", found[1] or found[2] or "")
    body = found[3] if home.path.suffix == ".rs" else _one_line(found[3])
    return Closure(parameters, body, home.path, {file.path: file.text for file in files})


def _one_line(body: str) -> str:
    body = body[1:-1] if body.startswith("{\n") else body
    body = re.sub(r"(?<=[(\[])\n\s*|,?\n\s*(?=[)\]])|\n\s*(?=\.)", "", body.strip())
    return re.sub(r"\n\s*", " ", body)
