"""Paths that one user has at a time. A lock ends with its process, so even a kill frees one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path


@contextmanager
def free_slot(stem: Path) -> Iterator[Path]:
    """The first of `stem-0`, `stem-1` and so on that nobody holds, with whatever was left in it."""
    from filelock import FileLock, Timeout  # late: most commands need no slot

    for number in count():
        path = Path(f"{stem}-{number}")
        with suppress(Timeout):
            held = FileLock(f"{path}.lock").acquire(blocking=False)
            break
    with held:
        yield path
