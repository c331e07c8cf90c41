"""How a command ended. A program that this machine lacks is never the error of a page."""

import re
from pathlib import Path

from asrun.base.errors import CannotRunError
from asrun.base.files import normal
from asrun.base.processes import Exited
from asrun.kinds.artifact import Run
from asrun.kinds.python.interpreter import PLACES
from asrun.kinds.rust.config import cargo_home

# By the exit status. A shell's words count with any, since its script may have gone on.
_BY_A_SHELL = (
    r"^.+: (?:\d+: \S+: not found|\S+: command not found)$|^\S+:\d+: command not found: .+"
)
_BY_RUSTUP = r"^error: (?:toolchain '.+' is not installed|'.+' is not installed for the \w+ .+)"
_NOT_STARTED = {
    126: r"\Acannot start .*|^.*: bad interpreter: .*",
    127: r"^.*(?:not found|No such file or directory).*",
}


def conclude(program: str, folder: Path, exited: Exited) -> Run:
    signs = [_BY_A_SHELL, _BY_RUSTUP, _NOT_STARTED.get(exited.exit)] if exited.exit else []
    for sign in filter(None, signs):
        if found := re.search(sign, exited.output[-100_000:], re.MULTILINE):
            raise CannotRunError(f"a program that it needs does not start: {found[0][-200:]}")
    own = "/" in program and not Path(program).is_absolute()  # known without observation
    return Run(
        exited.output,
        "error" if exited.exit else "ok",
        exited.exit,
        {},
        frozenset([normal(folder / program)] if own else []),
        places=PLACES | {str(cargo_home()): "$CARGO_HOME"},
        touches=exited.touches or (),
        observed=exited.touches is not None,
    )
