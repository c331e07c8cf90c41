"""Keys of one kind of program that make no sense together."""

from collections.abc import Iterator

from asrun.model.axes import LOCKED
from asrun.model.schema import Settings

TARGETS = ("bin", "example", "lib")  # each names one part of a crate


def conflicts(settings: Settings) -> Iterator[tuple[str, str]]:
    """Each as the key to point at, and the cause."""
    given = settings.expect
    expected = set(given.values() if isinstance(given, dict) else [given])
    if len(named := [key for key in TARGETS if getattr(settings, key)]) > 1:
        yield named[1], f"give '{named[0]}' or '{named[1]}', not both."
    if isinstance(settings.test, str) and settings.test[:1] in ("", "-"):
        yield "test", "'test' is true, a part of the tests' names, or a file. Options are 'args'."
    if settings.test_file and named:
        yield "test", f"give '{named[0]}' or the file of a test, not both."
    if settings.test and "panic" in expected:
        yield "expect", "a test that fails is the outcome 'error', even if it panics."
    if settings.only_built:
        for key in filter(lambda key: getattr(settings, key), ("args", "stdin")):
            yield key, f"'{key}' cannot be used together with 'lib': a library does not run."
        for outcome in sorted(expected - {"ok", "compile-error"}):
            yield "expect", f"a library does not run, so it never ends with '{outcome}'."
    if settings.command:
        if not settings.command[0]:
            yield "command", "the first word of 'command' names a program, and cannot be empty."
        if settings.versions != (LOCKED,):
            yield "versions", "'versions' cannot be used together with 'command'."
        for outcome in sorted(expected - {"ok", "error"}):
            yield "expect", f"a command ends with 'ok' or 'error', never with '{outcome}'."
