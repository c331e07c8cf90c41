"""The warm process: imports the slow modules once, then forks for each case.

    python warm.py SOCKET FOLDER MODE MODULE...

A request is a JSON message with three descriptors: for the input, for the output, and for the
replies, which are the child's id and then its exit status. MODE is the observer's.
"""

import atexit
import builtins
import ctypes
import gc
import json
import os
import signal
import socket
import sys
import threading
import types
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from typing import Any, NoReturn

_replies: dict[int, int] = {}


def serve(channel: socket.socket) -> dict[str, Any]:
    """Returns only in a child, with its request."""
    signal.signal(signal.SIGCHLD, _reap)
    while True:
        message, descriptors, _, _ = socket.recv_fds(channel, 1 << 18, 3)
        if not message:  # asrun has ended, perhaps by a kill
            for pid in _replies:
                os.kill(pid, signal.SIGKILL)
            os._exit(0)
        given, output, reply = descriptors
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
        if (pid := os.fork()) == 0:
            os.setsid()
            os.dup2(given, 0)
            os.dup2(output, 1)
            os.dup2(output, 2)
            for descriptor in (given, output, reply, channel.detach(), *_replies.values()):
                os.close(descriptor)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])
            return dict(json.loads(message))
        os.close(given)
        os.close(output)
        os.write(reply, b"%d\n" % pid)
        _replies[pid] = reply
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGCHLD])


def _reap(_signal: int, _frame: object) -> None:
    for pid in list(_replies):
        try:
            ended, status = os.waitpid(pid, os.WNOHANG)
        except ChildProcessError:  # a nested call of this handler took it
            continue
        if ended:
            with open(_replies.pop(pid), "wb") as reply:
                reply.write(b"%d\n" % os.waitstatus_to_exitcode(status))


def reseed() -> None:
    """A new process draws new seeds. `random` does so after a fork by itself."""
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
    if torch := sys.modules.get("torch"):
        torch.default_generator.seed()


def run(script: str, args: list[str]) -> int:
    """What `python script args` does, up to its exit status."""
    main = types.ModuleType("__main__")
    main.__loader__ = SourceFileLoader("__main__", script)
    vars(main).update(__annotations__={}, __builtins__=builtins, __file__=script, __cached__=None)
    sys.modules["__main__"] = main
    sys.argv = [os.path.basename(script), *args]
    sys.orig_argv = [sys.executable, *sys.argv]
    try:
        if anchors := os.environ.pop("ASRUN_STEPS", ""):
            code = sys.modules["sitecustomize"].part("steps").compiled(script, anchors)
        else:
            with open(script, "rb") as file:
                code = compile(file.read(), script, "exec", dont_inherit=True)
        exec(code, vars(main))
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException as error:
        error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error, error.__traceback__)
        return -signal.SIGINT if isinstance(error, KeyboardInterrupt) else 1
    return 0


def finish(code: int, preloaded: set[str]) -> NoReturn:
    """Python's own exit, but for tearing down the preloaded modules, which is the slow part."""
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    for name in sys.modules.keys() - preloaded:
        del sys.modules[name]
    gc.collect()
    for stream in (sys.stdout, sys.stderr):
        if stream and not stream.closed:
            stream.flush()
    ctypes.CDLL(None).fflush(None)
    if code == -signal.SIGINT:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    os._exit(code & 0xFF)


def late_filter() -> Callable[[], object]:
    """The observer's filter. Without the observer behind it, it would fail each call."""
    path = os.path.join(os.path.dirname(os.path.dirname(__file__)), "base", "observer.py")
    observer = types.ModuleType("observer")
    with open(path, "rb") as source, open("/proc/self/status", "rb") as status:
        exec(source.read(), vars(observer))
        followed = b"\nTracerPid:\t%d\n" % os.getppid() in status.read()
    return observer.install_filter if followed and sys.argv[3] == "late" else lambda: None


def main() -> NoReturn:
    channel = socket.socket(fileno=int(sys.argv[1]))
    be_observed = late_filter()
    sys.path[0] = sys.argv[2]
    gc.disable()  # collecting while importing is a tenth of the import's time
    for module in sys.argv[4:]:
        __import__(module)
    gc.freeze()  # a collection in a child would copy every page that it looks at
    gc.enable()
    preloaded = set(sys.modules) - {"__main__"}
    threads = len(os.listdir("/proc/self/task"))
    roots = sorted({name.partition(".")[0] for name in preloaded})
    channel.send(json.dumps({"threads": threads, "modules": roots}).encode())
    request = serve(channel)
    be_observed()
    sys.modules["sitecustomize"].trace_to(request["trace"])
    os.environ.update(request["env"])
    sys.path_importer_cache.pop(sys.path[0], None)  # the folder has changed since
    reseed()
    finish(run(request["script"], request["args"]), preloaded)


if __name__ == "__main__":
    main()
