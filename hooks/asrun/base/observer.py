"""Runs a command, and logs each path that it or a descendant hands to the kernel. Linux only.

    python -I -S observer.py LOG SKIPPED MODE PROGRAM COMMAND...

A seccomp filter stops the command at calls that take a path, and at no others; ptrace reads the
path. That is one stop for each call, where strace needs two and a log to parse.

`observation.py` describes the log. It stays empty if the system does not allow this, and is
removed if it cannot be written. SKIPPED is a list of folders like PATH. In the MODE `tied`, all
ends with the caller. In the mode `late`, only the processes that call `install_filter` are seen.
This file is run for every cell, so it imports as little as it can.
"""

import _signal as signal  # type: ignore[import-not-found]
import ctypes
import os
import stat
import struct
import sys

# For each call: its number on x86-64 and on Arm64, and its paths. A path is an action, the
# argument that holds its folder's descriptor if one does, and the argument that holds the path.
_CALLS: "dict[str, tuple[int, int | None, list[tuple[bytes, int | None, int | None]]]]" = {
    "open": (2, None, [(b"o", None, 0)]),
    "openat": (257, 56, [(b"o", 0, 1)]),
    "openat2": (437, 437, [(b"O", 0, 1)]),
    "creat": (85, None, [(b"w", None, 0)]),
    "truncate": (76, 45, [(b"a", None, 0)]),
    "execve": (59, 221, [(b"r", None, 0)]),
    "execveat": (322, 281, [(b"r", 0, 1)]),
    "stat": (4, None, [(b"s", None, 0)]),
    "lstat": (6, None, [(b"s", None, 0)]),
    "newfstatat": (262, 79, [(b"s", 0, 1)]),
    "statx": (332, 291, [(b"s", 0, 1)]),
    "access": (21, None, [(b"s", None, 0)]),
    "faccessat": (269, 48, [(b"s", 0, 1)]),
    "faccessat2": (439, 439, [(b"s", 0, 1)]),
    "readlink": (89, None, [(b"s", None, 0)]),
    "readlinkat": (267, 78, [(b"s", 0, 1)]),
    "chdir": (80, 49, [(b"s", None, 0)]),
    "getdents": (78, None, [(b"l", 0, None)]),
    "getdents64": (217, 61, [(b"l", 0, None)]),
    "mkdir": (83, None, [(b"w", None, 0)]),
    "mkdirat": (258, 34, [(b"w", 0, 1)]),
    "rmdir": (84, None, [(b"s", None, 0), (b"w", None, 0)]),
    "unlink": (87, None, [(b"s", None, 0), (b"w", None, 0)]),
    "unlinkat": (263, 35, [(b"s", 0, 1), (b"w", 0, 1)]),
    "rename": (82, None, [(b"r", None, 0), (b"w", None, 1)]),
    "renameat": (264, 38, [(b"r", 0, 1), (b"w", 2, 3)]),
    "renameat2": (316, 276, [(b"r", 0, 1), (b"w", 2, 3)]),
    "link": (86, None, [(b"r", None, 0), (b"w", None, 1)]),
    "linkat": (265, 37, [(b"r", 0, 1), (b"w", 2, 3)]),
    "symlink": (88, None, [(b"w", None, 1)]),
    "symlinkat": (266, 36, [(b"w", 1, 2)]),
}
_ARM = os.uname().machine == "aarch64"
_PATHS = {arm if _ARM else x86: paths for x86, arm, paths in _CALLS.values()}
# What tells the units of a cargo build apart.
_VARIABLES = (b"CARGO_MANIFEST_DIR=", b"CARGO_CRATE_NAME=", b"CARGO_BIN_NAME=", b"OUT_DIR=")

# From <sys/ptrace.h>. The options follow forks, clones, execs and seccomp, and kill on our exit.
_CONT, _GETEVENTMSG, _SEIZE, _LISTEN, _GET_SYSCALL_INFO = 7, 0x4201, 0x4206, 0x4208, 0x420E
_OPTIONS = 0x2 | 0x4 | 0x8 | 0x10 | 0x80 | 0x100000
_BIRTHS, _EXEC, _SECCOMP, _STOP = (1, 2, 3), 4, 7, 128
_ALL_CHILDREN = 0x40000000
_ON_PARENTS_DEATH, _DUMPABLE = 1, 4  # from <sys/prctl.h>
_AT_FDCWD, _AT_EMPTY_PATH = -100, 0x1000
_MOST_OPEN = 64

_libc = ctypes.CDLL(None)
_libc.prctl.argtypes = [ctypes.c_long] * 4
_ptrace = _libc.ptrace  # libffi widens its integers; declaring them doubles a call's cost


def install_filter() -> bool:
    load, if_equal, if_set, answer = 0x20, 0x15, 0x45, 0x06
    # A step is a code, the steps to go to if it is true and if it is false, and a constant.
    steps: list[tuple[int, str | int, str | int, int]] = [
        (load, 0, 0, 4),
        (if_equal, 0, "allow", 0xC00000B7 if _ARM else 0xC000003E),
        (load, 0, 0, 0),
    ]
    for name, flags in (("newfstatat", 3), ("statx", 2)):  # glibc's fstat is one of these
        x86, arm, _ = _CALLS[name]
        steps += [(if_equal, 0, 2, arm if _ARM and arm else x86), (load, 0, 0, 16 + 8 * flags)]
        steps += [(if_set, "allow", "trace", _AT_EMPTY_PATH)]
    steps += [(if_equal, "trace", 0, number) for number in _PATHS if number is not None]
    ends: dict[object, int] = {"allow": len(steps), "trace": len(steps) + 1}
    steps += [(answer, 0, 0, 0x7FFF0000), (answer, 0, 0, 0x7FF00000)]
    code = b"".join(
        struct.pack("HBBI", op, *(ends[to] - at - 1 if to in ends else to for to in jumps), value)
        for at, (op, *jumps, value) in enumerate(steps)
    )
    held = ctypes.create_string_buffer(code)
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(held)))
    no_new_privileges, seccomp = (38, 1, 0, 0, 0), (22, 2, ctypes.addressof(program), 0)
    return not (_libc.prctl(*no_new_privileges) or _libc.prctl(*seccomp))


class Observer:
    def __init__(self, root: int, log: str, skipped: list[bytes]) -> None:
        self._root = root
        self._log, self._file = log, os.open(log, os.O_WRONLY | os.O_APPEND)
        self._skipped = tuple(skipped)
        self._branches = {root: 0}
        self._seen: dict[int, set[tuple[bytes, bytes]]] = {}
        self._listing: set[int] = set()  # the tasks whose last call listed a folder
        self._memories: dict[int, int] = {}
        self._works = False
        self._answer = (ctypes.c_int64 * 11)()
        self._info = memoryview(self._answer).cast("B").cast("q")  # quicker to read

    def follow(self) -> int:
        """Returns the command's status. What it leaves running ends with this process."""
        while True:
            task, status = os.waitpid(-1, _ALL_CHILDREN)
            if not os.WIFSTOPPED(status):
                if task == self._root:
                    if self._works:  # an empty log means that nothing could be seen
                        self._write(0, b"=", b"", b"watched=")
                    return status
                self._close_memories()
                self._branches.pop(task, None)
                self._seen.pop(task, None)  # its id may be used again
                continue
            event, number, request = status >> 16, os.WSTOPSIG(status), _CONT
            try:
                if event == _SECCOMP:
                    self._call(task)
                elif event in _BIRTHS:  # asked now, while its parent is surely there
                    _ptrace(_GETEVENTMSG, task, 0, self._answer)
                    self._branch(self._info[0])
                elif event == _EXEC:
                    self._close_memories()
                    if self._branch(task) == task:
                        self._variables(task)
                elif event == _STOP and number != signal.SIGTRAP:  # job control
                    request = _LISTEN
            except PermissionError:  # a process that forbids being read
                self._write(self._branches.get(task, 0), b"?", b"", b"")
            except OSError:  # it was killed meanwhile, or passed a bad descriptor
                pass
            _ptrace(request, task, 0, 0 if event else number)

    def _branch(self, task: int) -> int:
        """The child of the command that a task descends from, or 0 for the command itself."""
        if task not in self._branches:
            with open(f"/proc/{task}/status", "rb") as file:
                fields = dict(line.split(b":", 1) for line in file)
            process, parent = int(fields[b"Tgid"]), int(fields[b"PPid"])
            above = self._branch(process) if process != task else self._branches.get(parent)
            self._branches[task] = above or (task if process == task else 0)
        return self._branches[task]

    def _variables(self, task: int) -> None:
        with open(f"/proc/{task}/environ", "rb") as file:
            for variable in file.read().split(b"\0"):
                if variable.startswith(_VARIABLES):
                    self._write(task, b"=", b"", variable)
        with open(f"/proc/{task}/cmdline", "rb") as file:  # no variable tells a library's tests
            words = file.read()
        if b"\0--test\0" in words or b"\0--cfg\0test\0" in words:
            self._write(task, b"=", b"", b"--test=")

    def _call(self, task: int) -> None:
        """`import torch` comes here 20,000 times, nearly always for a skipped path."""
        if _ptrace(_GET_SYSCALL_INFO, task, 88, self._answer) < 0:
            return
        args, self._works = self._info[4:], True
        for action, folder, at in _PATHS.get(self._info[3], ()):
            if at is None:
                if task in self._listing:  # one listing takes several calls
                    continue
                self._listing.add(task)
                path = b""
            else:
                self._listing.discard(task)
                path, ended, _ = self._read(task, args[at], 256).partition(b"\0")
                if not ended:
                    path, ended, _ = self._read(task, args[at], 4096).partition(b"\0")
                if not (path and ended):
                    continue
            if path[:1] != b"/":
                descriptor = _AT_FDCWD if folder is None else ctypes.c_int(args[folder]).value
                link = b"cwd" if descriptor == _AT_FDCWD else b"fd/%d" % descriptor
                path = os.readlink(b"/proc/%d/%s" % (task, link)) + b"/" + path
            if path.startswith(self._skipped) and (
                path.find(b"/..") < 0 or os.path.normpath(path).startswith(self._skipped)
            ):
                continue
            if action in b"oO" and at is not None:
                how = args[at + 1]
                how = int.from_bytes(self._read(task, how, 4), "little") if action == b"O" else how
                action = _opening(how)
            branch = self._branch(task)
            seen = self._seen.setdefault(branch, set())
            if at is None or (action, path) not in seen:  # listings are counted
                seen.add((action, path))
                self._write(branch, action, _found(path), path)

    def _read(self, task: int, address: int, size: int) -> bytes:
        """Less than that where the memory ends."""
        if task not in self._memories:
            if len(self._memories) == _MOST_OPEN:
                self._close_memories()
            self._memories[task] = os.open(f"/proc/{task}/mem", os.O_RDONLY)
        return os.pread(self._memories[task], size, address)

    def _close_memories(self) -> None:
        """An exec gives a task other memory, and an exit frees its id for another."""
        while self._memories:
            os.close(self._memories.popitem()[1])

    def _write(self, branch: int, action: bytes, found: bytes, path: bytes) -> None:
        entry = b"%d %s %s %s\0" % (branch, action, found, path)
        try:
            whole = os.write(self._file, entry) == len(entry)
        except OSError:
            whole = False
        if not whole and os.path.exists(self._log):
            os.unlink(self._log)


def _opening(flags: int) -> bytes:
    if flags & os.O_TMPFILE == os.O_TMPFILE or flags & (os.O_PATH | os.O_DIRECTORY):
        return b"s"
    if flags & os.O_TRUNC:
        return b"w"
    return b"c" if flags & os.O_EXCL else b"a" if flags & os.O_WRONLY else b"r"


def _found(path: bytes) -> bytes:
    try:
        return b"folder" if stat.S_ISDIR(os.stat(path).st_mode) else b"file"
    except OSError:
        return b"missing"


def _start(program: str, command: list[str], permission: int) -> None:
    if os.read(permission, 1):
        install_filter()
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python has set them to be ignored
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execv(program, command)
    except OSError as error:
        print(f"cannot start {program}: {error.strerror}", file=sys.stderr, flush=True)
        os._exit(126)


def main(log: str, skipped: str, mode: str, program: str, *command: str) -> None:
    if mode == "tied":
        _libc.prctl(_ON_PARENTS_DEATH, signal.SIGKILL, 0, 0)
    reader, writer = os.pipe()
    if not (root := os.fork()):
        os.close(writer)
        _start(program, list(command), reader)
    # A signal to the whole group is meant for the command.
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    folders = [os.fsencode(f"{name}/") for name in skipped.split(":") if name]
    observer = Observer(root, log, folders)
    if not _ptrace(_SEIZE, root, 0, _OPTIONS):
        os.write(writer, b"" if mode == "late" else b"y")
    os.close(writer)
    code = os.waitstatus_to_exitcode(observer.follow())
    if code < 0:  # end by the same signal, without a second core dump
        _libc.prctl(_DUMPABLE, 0, 0, 0)
        if -code != signal.SIGKILL:
            signal.signal(-code, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [-code])
        os.kill(os.getpid(), -code)
    os._exit(code)


if __name__ == "__main__":
    main(*sys.argv[1:])
