"""Copies of this process. Each ends when the other end of its connection is closed."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from weakref import WeakSet

_ends: WeakSet[Connection] = WeakSet()


def can_fork() -> bool:
    """A copy would wait for ever for a lock that another thread held."""
    return hasattr(os, "fork") and threading.active_count() == 1


def connected(work: Callable[[Connection], None]) -> Connection:
    ours, theirs = Pipe()
    _ends.add(ours)
    fork(work, theirs)
    return ours


def fork(work: Callable[[Connection], None], connection: Connection) -> None:
    """Hands the connection over to a copy, which does the work and nothing else."""
    sys.stdout.flush()
    sys.stderr.flush()
    if os.fork():
        connection.close()
        return
    try:
        for end in _ends:  # or the other copies would never see them closed
            end.close()
        _ends.add(connection)
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGCHLD):
            if signal.getsignal(number) != signal.SIG_IGN or number == signal.SIGCHLD:
                signal.signal(number, signal.SIG_DFL)
        work(connection)
    finally:
        os._exit(0)  # the exit handlers and the temporary folders are the original's
