"""Runs a session's Python fences in one module. It keeps to Python 3.9's standard library.

    python driver.py JOB

JOB is a JSON file: the program's name, the mark, and each fence's code, its exit status
and the name of its figures.
"""

from __future__ import annotations

import json
import linecache
import os
import re
import sys
import tempfile
import types
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from typing import Any

_print = print
_NO_GLYPH = re.compile(rb"(?m)^.*(?:Warning: Glyph \d+ .*missing from |does not have a glyph ).*\n")


@wraps(print)
def _shown(*values: object, file: Any = None, **options: Any) -> None:
    """All that a fence prints itself is meant for the page."""
    _print(*values, file=None if file is sys.stderr else file, **options)


def execute(source: str, name: str, names: dict[str, Any]) -> None:
    exec(compile(source, name, "exec", dont_inherit=True), names)


def run(work: Callable[[], None]) -> tuple[int, str]:
    """The status with which a script would end, and its last words."""
    try:
        work()
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return (stop.code or 0) & 0xFF, ""
        return 1, f"{stop.code}\n"
    except BaseException as error:
        import traceback

        told = traceback.TracebackException.from_exception(error)
        told.stack[:] = [frame for frame in told.stack if frame.filename != __file__]
        return 1, "".join(told.format())
    return 0, ""


def main() -> int:
    with open(sys.argv[1], encoding="utf-8") as file:
        job = json.load(file)
    name, fences = job["name"], job["fences"]
    lines = [f"{line}\n" for fence in fences for line in fence["lines"]]
    linecache.cache[name] = (0, None, lines, name)  # for tracebacks and `inspect`
    plots = sys.modules["sitecustomize"].part("plots")
    module = types.ModuleType("__main__")
    vars(module).update(print=_shown)
    sys.modules["asrun_driver"], sys.modules["__main__"] = sys.modules["__main__"], module
    sys.argv, sys.path[0] = [name], os.getcwd()
    # Warnings and logs are no part of a page, but they may explain a failure.
    with open(os.dup(1), "wb", buffering=0) as page, tempfile.TemporaryFile(buffering=0) as log:
        os.dup2(log.fileno(), 2)
        before = 0
        for number, fence in enumerate(fences, 1):
            if number > 1:
                page.write(f"\n{job['mark']}{number}\n".encode())
            start = log.tell()
            source = "\n" * before + "".join(f"{line}\n" for line in fence["lines"])
            before += len(fence["lines"])
            plots.begin_fence(fence["figures"])
            status, words = run(partial(execute, source, name, vars(module)))
            if status == fence["returncode"] and (failure := run(plots.end_fence))[0]:
                status, words = failure
            with suppress(AttributeError, ValueError):  # the fence has removed or closed it
                sys.stdout.flush()
            log.seek(start)
            if status:
                page.write(log.read() + words.encode(errors="backslashreplace"))
            else:  # matplotlib drew boxes, for which asrun refuses the run
                page.writelines(_NO_GLYPH.findall(log.read()))
            if status != fence["returncode"]:
                break
    return status


if __name__ == "__main__":
    sys.exit(main())
