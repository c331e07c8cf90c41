"""Telling a runner's own failure from the program's, by giving it a program that cannot fail."""

from __future__ import annotations  # a pack runs this under Python 3.9

from collections.abc import Callable, Iterable

from asrun.base.environment import without_secrets
from asrun.base.errors import AsrunError, EvidenceError
from asrun.base.processes import Exited


def require_sound_runner(trial: Callable[[], Exited], pass_env: Iterable[str]) -> None:
    try:
        exited = trial()
    except EvidenceError:  # a limit, or Ctrl-C
        raise
    except AsrunError as error:  # the runner itself does not start
        hint = "If it is a script, check its first line, and that its lines do not end in CRLF."
        exited = Exited(1, f"{error.cause}\n{hint}")
    if exited.exit:
        said = without_secrets(exited.output, pass_env).splitlines()[-10:]
        cause = (
            f"the device's runner fails even with a program that does nothing (exit {exited.exit}),"
            " so the run does not count."
        )
        raise EvidenceError("\n    ".join([cause, *said]))
