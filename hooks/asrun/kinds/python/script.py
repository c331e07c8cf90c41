"""What a script's text says of its imports, without running it."""

import ast
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from asrun.base.anchors import regions

# A script that looks at its own process could tell that it is a fork.
_INTROSPECTS = re.compile(
    rb"\b(?:inspect|_getframe|f_back|[a-z]+_stack\(\)|RecursionError|modules|multiprocessing|gc"
    rb"|getppid|getrusage|process_time|psutil|tracemalloc|__del__|ctypes|getrefcount|__cached__)"
    rb"(?!\w)"
)


@dataclass
class Script:
    """A script together with the modules beside it that it imports."""

    texts: dict[Path, bytes] = field(default_factory=dict)
    imports: set[str] = field(default_factory=set)  # third-party, wherever they stand
    leading: list[str] = field(default_factory=list)  # those before any other statement
    parses: bool = True
    inline: bool = False
    _prologue: bool = True

    @classmethod
    def read(cls, path: Path, search: Sequence[Path], text: bytes | None = None) -> "Script":
        """`text` is that of a script which is in no file."""
        script = cls(inline=text is not None)
        script._visit(path, search, text)
        return script

    @property
    def may_fork(self) -> bool:
        return self.parses and not any(map(_INTROSPECTS.search, self.texts.values()))

    @property
    def steps(self) -> dict[str, str]:
        """The variable that tells the tracer of the anchors in the script itself."""
        found = regions(next(iter(self.texts.values()))) if self.parses and not self.inline else ()
        anchors = " ".join(f"{name}:{first}:{last}" for name, first, last in found)
        return {"ASRUN_STEPS": anchors} if anchors else {}

    def _visit(self, path: Path, search: Sequence[Path], text: bytes | None = None) -> None:
        if path in self.texts:
            return
        self.texts[path] = path.read_bytes() if text is None else text
        try:
            tree = ast.parse(self.texts[path])
        except (SyntaxError, ValueError):  # running it will say so
            self.parses = self._prologue = False
            return
        for statement in tree.body:
            docstring = isinstance(getattr(statement, "value", None), ast.Constant)
            self._prologue &= isinstance(statement, ast.Import | ast.ImportFrom) or (
                isinstance(statement, ast.Expr) and docstring
            )
            for name in _imported(statement):
                if local := _local(name, search):
                    for file in [local] if local.is_file() else sorted(local.rglob("*.py")):
                        self._prologue &= local.is_file() or file.name == "__init__.py"
                        self._visit(file, search)
                elif name not in sys.stdlib_module_names:
                    self.imports.add(name)
                    if self._prologue and name not in self.leading:
                        self.leading.append(name)


def _imported(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _local(name: str, search: Sequence[Path]) -> Path | None:
    for folder in search:
        if (folder / f"{name}.py").is_file():
            return folder / f"{name}.py"
        if any((folder / name).glob("*.py")):
            return folder / name
    return None
