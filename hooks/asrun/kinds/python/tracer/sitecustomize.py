"""Loaded by Python before a script: logs what the script imports, reads and writes.

It is found through PYTHONPATH, so the script runs as `python script.py` and no frame of
asrun is on its stack. It imports nothing that a script could shadow. `trace.py` reads the log.
"""

import os
import sys
from importlib.machinery import PathFinder, SourceFileLoader
from os import close, open, unlink, write  # before a script can replace them

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from typing import Any

_TOP = tuple(os.path.join(top, "") for top in os.environ.get("ASRUN_TOP", "").split("\n"))
# An environment often lies inside the repository, but belongs to the machine.
_MACHINE = tuple(
    folder
    for folder in (os.path.join(prefix, "") for prefix in (sys.prefix, sys.base_prefix))
    if not _TOP[0].startswith(folder)
)
# These list each folder of sys.path to find modules and packages, and show the script no more.
_FINDERS = """_frozen_importlib_external importlib._bootstrap_external importlib.metadata
    importlib_metadata pkg_resources""".split()
_STANDARD = getattr(sys, "stdlib_module_names", ())  # a pack may run under Python 3.9
_logged: set[tuple[str, str]] = set()
_parts: "dict[str, Any]" = {}


def _log(kind: str, name: str) -> None:
    """At once, so that a crash loses nothing. A failure must not reach the script."""
    if kind != "l" and (kind, name) in _logged:  # listings are counted
        return
    _logged.add((kind, name))
    entry = os.fsencode(f"{kind}{name}\0")
    try:
        file = open(_trace[0], os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
        try:
            if write(file, entry) < len(entry):
                raise OSError
        finally:
            close(file)
    except OSError:
        if os.path.exists(_trace[0]):
            unlink(_trace[0])  # which tells asrun that it is not whole


def _own(path: object) -> str:
    """The absolute path, unless it is the machine's."""
    try:
        name = os.path.abspath(os.fsdecode(path))  # type: ignore[arg-type]
    except (OSError, TypeError):  # the working folder is gone, or this is a descriptor
        return ""
    theirs = name.startswith(_MACHINE) or "site-packages" in name.split(os.sep)
    return "" if theirs or "\0" in name or name == _trace[0] else name


def part(name: str) -> "Any":
    """A module of this folder, which is not on the path."""
    if name not in _parts:
        path = os.path.join(os.path.dirname(__file__), f"{name}.py")
        module = type(sys)(f"asrun_{name}")
        exec(compile(SourceFileLoader(name, path).get_data(path), path, "exec"), vars(module))
        _parts[name] = module
    return _parts[name]


def _audit(event: str, args: tuple[object, ...]) -> None:
    if event == "open" and "plots" in _parts:
        out = os.environ.get("ASRUN_OUT")
        if out and _own(args[0]).startswith(out):
            _parts["plots"].note_saving()
    if event == "open" and (path := _own(args[0])).startswith(_TOP):
        if path.endswith(".pyc") and "__pycache__" in path:
            # Bytecode hides its source, and can be older than it. The importer falls back.
            raise FileNotFoundError(path)
        flags = args[2] if isinstance(args[2], int) else 0
        _log("w" if flags & (os.O_WRONLY | os.O_TRUNC) else "r", path)
    elif event == "os.listdir" and (path := _own(args[0])):
        caller = sys._getframe().f_back
        if caller and caller.f_globals.get("__name__") in _FINDERS:
            _log("l", path)


class _Imports:
    @staticmethod
    def find_spec(
        name: str, path: "Sequence[str] | None" = None, target: object = None
    ) -> "ModuleSpec | None":
        names = [name.rpartition(".")[2]]
        if path is None:
            _log("i", name)
            names = ["<stdlib>"] if name in _STANDARD else ["<stdlib>", name]
        for folder in sys.path if path is None else path:
            if not str(folder).startswith(_MACHINE) and (own := _own(folder)):
                for tried in names:
                    _log("m", os.path.join(own, tried))
        if name == "matplotlib":  # no window, and no settings from the user's home
            os.environ.setdefault("MPLBACKEND", "agg")
            os.environ.setdefault("MATPLOTLIBRC", os.devnull)
        return _watched(PathFinder.find_spec(name, path)) if name == "matplotlib.pyplot" else None


def _watched(pyplot: "Any") -> "Any":
    def execute(module: object) -> None:
        type(pyplot.loader).exec_module(pyplot.loader, module)
        part("plots").watch(module)

    if pyplot:
        pyplot.loader.exec_module = execute
    return pyplot


def trace_to(path: str) -> None:
    _trace[0] = os.environ["ASRUN_TRACE"] = path


_trace = [os.environ.get("ASRUN_TRACE", "")]
sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
for _folder in filter(_own, sys.path):
    _log("p", _folder)
    if getattr(sys.path_importer_cache.get(_folder), "_path_mtime", -1) != -1:
        _log("l", _folder)  # listed before the hook was there
# The environment's own sitecustomize still runs.
sys.addaudithook(_audit)
if (_spec := PathFinder.find_spec("sitecustomize")) and _spec.loader:
    from importlib.util import module_from_spec

    _spec.loader.exec_module(module_from_spec(_spec))
sys.meta_path.insert(0, _Imports)
if _anchors := os.environ.pop("ASRUN_STEPS", ""):  # not for the script's children
    part("steps").take_over(_anchors)
