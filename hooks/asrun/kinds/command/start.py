"""Making a command ready to run, here or in a pack."""

import os
import re
import shutil
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

from asrun.base import environment
from asrun.base.errors import CannotRunError
from asrun.kinds.artifact import Artifact, Run
from asrun.kinds.command.ending import conclude
from asrun.kinds.parcel import PYTHON, Parcel
from asrun.model import Cell

_PYTHONS = ("python", "python3")  # the interpreter that runs the scripts, as in a probe
_IDLE = ["sh", "-c", ":"] if os.name == "posix" else ["cmd", "/c", "exit"]
_CHECK = "import shutil, sys; shutil.which(sys.argv[1]) or sys.exit(sys.argv[2])"


def artifact(cell: Cell, words: list[str], folder: Path) -> Artifact:
    program, *args = words
    env = environment.for_command(cell.pass_env, cell.env)
    if sys.prefix != sys.base_prefix:  # as if activated, so that its tools are found
        own = os.path.dirname(sys.executable)
        env["PATH"] = os.pathsep.join(filter(None, [own, env.get("PATH")]))
    if program in _PYTHONS:
        program = sys.executable
    search = os.pathsep.join(str(folder / entry) for entry in os.get_exec_path(env))
    if not (found := shutil.which(folder / program if "/" in program else program, path=search)):
        raise CannotRunError(_missing(program))
    _require_interpreter(program, found)
    # Windows looks from asrun's folder and PATH. Elsewhere a program sees its name as it was given.
    command = [found if os.name == "nt" else program, *args]
    return Artifact(command, folder, env, partial(conclude, words[0], folder), idle=_IDLE.copy)


def parcel(cell: Cell, words: list[str], folder: Path) -> Parcel:
    program, *args = words
    if program in _PYTHONS:
        command, check = [PYTHON, *args], []
    else:
        command, check = words, [PYTHON, "-I", "-c", _CHECK, program, _missing(program)]
    return Parcel(command, folder, cell.env, Run("", "ok", 0, {}), check=check, idle=_IDLE)


def _require_interpreter(program: str, path: str | Path) -> None:
    """The system would say that the script itself is missing."""
    with suppress(OSError), open(path, "rb") as file:  # it may be only executable
        line = re.match(rb"#![ \t]*(/[^ \t\n\0]*)", file.read(256))
        if line and not os.path.exists(name := os.fsdecode(line[1])):
            hint = " Its lines must not end in CRLF." * name.endswith("\r")
            raise CannotRunError(f"'{program}' needs {name!r}, which is missing.{hint}")


def _missing(program: str) -> str:
    hint = " A command is a list of words, and has no shell." * (" " in program)
    return f"its program '{program}' is missing, or not executable.{hint}"
