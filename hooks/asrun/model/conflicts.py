"""Keys of one kind of program that make no sense together."""

from collections.abc import Iterator

from asrun.model.axes import LOCKED
from asrun.model.schema import Settings


def conflicts(settings: Settings) -> Iterator[tuple[str, str]]:
    """Each as the key to point at, and the cause."""
    given = settings.expect
    expected = set(given.values() if isinstance(given, dict) else [given])
    if settings.bin and settings.example:
        yield "example", "give 'bin' or 'example', not both."
    if settings.command:
        if not settings.command[0]:
            yield "command", "the first word of 'command' names a program, and cannot be empty."
        if settings.versions != (LOCKED,):
            yield "versions", "'versions' cannot be used together with 'command'."
        for outcome in sorted(expected - {"ok", "error"}):
            yield "expect", f"a command ends with 'ok' or 'error', never with '{outcome}'."
