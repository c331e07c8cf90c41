"""Runs a script so that it marks where it enters and leaves its anchors: see `base/marks.py`.

The statements between two anchors are wrapped in `with`, in the syntax tree, so each line and
column keeps its number. It imports only modules that are built in, which a script cannot shadow.
"""

import _ast
import _collections  # type: ignore[import-not-found]
import _functools  # type: ignore[import-not-found]
import _io
import _thread
import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType
    from typing import Any

MOST_PASSES = 10_000  # each costs two system calls, which a timing would feel
# These read a function's bytecode, so in such a script the functions stay as they are written.
_COMPILERS = b"numba", b"torch.compile", b"torch.export", b"_dynamo", b"import dis\n"
# A function may be pickled into another process. There `memoryview` stands in, and does nothing.
_WITH = "with getattr(__import__('sys'), '_asrun_step', memoryview)({!r}): pass"
_AWAITS = "*"  # before the names of steps that await
_spans: dict[str, list[range]] = {}  # the lines of each step's statements
_depths: dict[str, int] = {}
_passes: dict[str, int] = {}
_lost: set[str] = set()
_run: dict[str, "Any"] = {}


def _mark(sign: str, name: str) -> None:
    try:
        for stream in (sys.stdout, sys.stderr):
            if type(stream) is _io.TextIOWrapper and not stream.closed:
                stream.flush()
        os.write(_run["pipe"], f"\x1b_asrun{sign}{name}\x1b\\".encode())
    except (OSError, ValueError):  # the script has closed or detached it
        pass


def _move(name: str, by: int, awaits: bool = False) -> None:
    if name in _lost or (_thread.get_ident(), os.getpid()) != _run["main"]:
        return
    if awaits and not _has_the_loop_to_itself():
        _lost.add(name)
        _mark("?", name)
        return
    depth = _depths[name] = _depths.get(name, 0) + by
    if (depth, by) == (1, 1):
        _passes[name] = _passes.get(name, 0) + 1
        if _passes[name] > MOST_PASSES:
            _lost.add(name)
        _mark("?" if name in _lost else "+", name)
    elif not depth:
        _mark("-", name)


def _has_the_loop_to_itself() -> bool:
    """If so, whatever runs while a step awaits is something that the step has started."""
    asyncio = sys.modules.get("asyncio")
    if not (asyncio and (loop := asyncio._get_running_loop())):
        return False
    calls = [*getattr(loop, "_ready", ()), *getattr(loop, "_scheduled", ())]
    others = asyncio.all_tasks() - {asyncio.current_task()}
    return not others and all(call.cancelled() for call in calls)


class _Step:
    """Without names, it is the whole script."""

    def __init__(self, names: bytes) -> None:
        self.names = names.decode().removeprefix(_AWAITS).split()
        self.awaits = names.decode().startswith(_AWAITS)

    def __enter__(self) -> None:
        for name in self.names:
            _move(name, 1, self.awaits)
        if not self.names:
            _begin()

    def __exit__(self, kind: object, error: object, frames: "TracebackType | None") -> None:
        for name in self.names:
            _move(name, -1)
        if frames and not self.names:
            _claim_traceback(frames)


def _begin() -> None:
    _run["main"] = _thread.get_ident(), os.getpid()
    # The script may redirect its output for a while, or print the number of a file.
    low = [os.dup(1) for _ in range(20)]
    _run["pipe"] = low.pop()
    for descriptor in low:
        os.close(descriptor)
    _mark("=", "script")
    for name in sorted(_lost):
        _mark("?", name)


def _claim_traceback(frames: "TracebackType | None") -> None:
    """Python prints it after the steps that it came through have ended."""
    lines = []
    while frames:
        if frames.tb_frame.f_code.co_filename == _run["script"]:
            lines.append(frames.tb_lineno)
        frames = frames.tb_next
    for name, spans in _spans.items():
        if _passes.get(name) and any(line in span for line in lines for span in spans):
            _move(name, 1)
            atexit.register(_move, name, -1)


def _is_fixed(statement: "Any", first: bool) -> bool:
    """A docstring, or an import that must come first."""
    docstring = first and type(statement) is _ast.Expr and type(statement.value) is _ast.Constant
    return docstring or getattr(statement, "module", "") == "__future__"


def _within(names: list[str], body: list["Any"]) -> "Any":
    tree: Any = compile(_WITH.format(" ".join(names).encode()), "", "exec", _ast.PyCF_ONLY_AST)
    nodes = [tree.body[0]]
    for node in nodes:
        for key in node._attributes:
            setattr(node, key, getattr(body[0], key))
        nodes += _children(node)
    nodes[0].body = body
    return nodes[0]


def _children(node: "Any") -> list["Any"]:
    values = [getattr(node, key, None) for key in node._fields]
    items = [item for value in values for item in (value if type(value) is list else [value])]
    return [item for item in items if isinstance(item, _ast.AST)]


def _pauses(body: list["Any"]) -> set[str]:
    """How these statements let other code run before they end: by `yield` or by `await`."""
    found, nodes = set(), list(body)
    for node in nodes:
        comprehension = getattr(node, "is_async", False)
        if type(node) in (_ast.Yield, _ast.YieldFrom):
            found.add("yield")
        elif comprehension or type(node) in (_ast.Await, _ast.AsyncFor, _ast.AsyncWith):
            found.add("await")
        if type(node) not in (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.Lambda):
            nodes += _children(node)
    return found


def _wrap(node: "Any", regions: list[tuple[str, int, int]], compiled: bool, frozen: bool) -> None:
    """`regions` are those that do not hold all of this node."""
    frozen |= compiled and type(node) in (_ast.FunctionDef, _ast.AsyncFunctionDef)
    for key in node._fields:
        block = getattr(node, key, None)
        if type(block) is not list or not block or not isinstance(block[0], _ast.AST):
            continue
        runs: list[tuple[list[str], list[Any]]] = []
        for item in block:
            held = []
            if isinstance(item, _ast.stmt) and not _is_fixed(item, item is block[0]):
                held = [r for r in regions if r[1] < item.lineno and (item.end_lineno or 0) < r[2]]
            if not isinstance(item, _ast.expr):
                _wrap(item, [r for r in regions if r not in held], compiled, frozen)
            names = sorted({name for name, _, _ in held})
            if frozen:
                _lost.update(names)
            if not runs or runs[-1][0] != names:
                runs.append((names, []))
            runs[-1][1].append(item)
        block.clear()
        for names, body in runs:
            for name in names:
                _spans.setdefault(name, []).append(range(body[0].lineno, body[-1].end_lineno + 1))
            pauses = _pauses(body) if names else set()
            if "yield" in pauses:  # it would hold what the generator's user prints
                _lost.update(names)
            words = [_AWAITS] * ("await" in pauses) + names
            block += [_within(words, body)] if names and not frozen else body


def compiled(script: str, anchors: str) -> "CodeType":
    """`anchors` has a word `name:first:last` for each, with the lines of its comments."""
    with open(script, "rb") as file:
        source = file.read().replace(b"\r\n", b"\n")
    words = [word.split(":") for word in anchors.split()]
    regions = [(name, int(first), int(last)) for name, first, last in words]
    tree: Any = compile(source, script, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
    _wrap(tree, regions, any(word in source for word in _COMPILERS), False)
    fixed = [item for item in tree.body if _is_fixed(item, item is tree.body[0])]
    if rest := tree.body[len(fixed) :]:
        tree.body[len(fixed) :] = [_within([], rest)]
    _run.update({"script": script, "reads its limit": b"recursionlimit" in source})
    vars(sys)["_asrun_step"] = _Step
    return compile(tree, script, "exec", dont_inherit=True)


def take_over(anchors: str) -> None:
    """Have the Python that is starting run the marked code, with no frame beneath the script's.

    If a script's path has an importer, Python takes it for a zip file and calls a function of
    `runpy` with two arguments. Ours is all C: `format` ignores them, and its lookups do the work.
    """
    script = os.path.join(os.getcwd(), sys.argv[0])
    try:
        code = compiled(script, anchors)
    except (OSError, SyntaxError, RecursionError):  # it runs as it is, or Python says why it cannot
        return
    main, loaders = sys.modules["__main__"], sys.modules["_frozen_importlib_external"]
    loader = loaders.SourceFileLoader("__main__", script)
    displaced = {name: sys.modules[name] for name in ["runpy"] if name in sys.modules}

    def restore() -> None:
        del sys.modules["runpy"], sys.path_importer_cache[script]
        sys.modules.update(displaced)
        safe = getattr(sys.flags, "safe_path", False)
        sys.path[:1] = [] if safe else [os.path.dirname(os.path.realpath(script))]
        vars(main).update(__file__=script, __cached__=None, __loader__=loader)
        if not _run["reads its limit"]:  # up to Python 3.11, the calls in C count as depth
            sys.setrecursionlimit(2 * sys.getrecursionlimit() - _room() - 1)

    function: Any = type(restore)
    calls = map(_collections.defaultdict, (restore, function(code, vars(main))))
    runpy = type(sys)("runpy")
    vars(runpy)["_run_module_as_main"] = _functools.partial("{0[0]}{1[0]}".format, *calls)
    sys.modules["runpy"] = sys.path_importer_cache[script] = runpy


def _room() -> int:
    """How many frames fit on the caller's."""
    try:
        return _room() + 1
    except RecursionError:
        return 1
