"""The target folder that all checkouts share, and what keeps them apart in it."""

import os
import shlex
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import AcquireReturnProxy, FileLock

from asrun.base.files import digest_of, read_text, write_text
from asrun.base.processes import Processes
from asrun.base.target import target_folder
from asrun.kinds.rust.toolchain import Toolchain

_DAY = 24 * 3600
_WINDOWS = os.name == "nt"


class TargetFolder:
    def __init__(self, workspace: Path, toolchain: Toolchain) -> None:
        self.path = target_folder()
        checkout = digest_of([workspace, toolchain.sysroot])
        if _WINDOWS:  # with MSVC a binary's name has no hash, so no wrapper keeps it apart
            self.path /= checkout
        self.own = self.path / "asrun" / checkout
        self._toolchain = toolchain

    def locked(self, build: str, processes: Processes) -> AcquireReturnProxy[Any]:
        """Held until the binaries are copied out: cargo puts them all under one name."""
        self.own.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.own.parent / f"{build}.lock")
        return lock.acquire(cancel_check=processes.stopped.is_set)  # its Timeout is an OSError

    def wrapper(self, inner: str) -> str:
        """Cargo hashes its path into the workspace's artifacts, and into no dependency's.

        It calls the repository's own wrapper, if there is one.
        """
        if _WINDOWS:  # a batch file takes 8,191 characters, and rustc's arguments may have more
            return inner
        bare = bare_sysroot(self._toolchain, self.own / "sysroot")
        extra = f" --sysroot {shlex.quote(str(bare))}" if bare else ""
        path = self.own / (f"rustc-{digest_of(inner)}.sh" if inner else "rustc.sh")
        call = f"{shlex.quote(inner)} " if inner else ""
        text = f'#!/bin/sh\nunset ASRUN_HIDDEN $ASRUN_HIDDEN\nexec {call}"$@"{extra}\n'
        if not path.exists() or read_text(path) != text:
            write_text(path, text)
        path.chmod(0o755)
        return str(path)

    def scratch(self) -> tempfile.TemporaryDirectory[str]:
        """A folder for binaries, on the same disk so that a link can do for a copy."""
        for left in self.own.glob("run-*"):  # by a run that was killed
            with suppress(OSError):
                if left.stat().st_mtime < time.time() - _DAY:
                    shutil.rmtree(left)
        return tempfile.TemporaryDirectory(prefix="run-", dir=self.own, ignore_cleanup_errors=True)

    def copy_out(self, executable: Path, scratch: Path) -> Path:
        copy = scratch / executable.parent.name / executable.name
        copy.parent.mkdir(exist_ok=True)
        if not _WINDOWS:  # where a running link would keep the next build from writing the file
            with suppress(OSError):
                os.link(executable, copy)
                return copy
        # MSVC's backtraces need the symbols beside the binary, under the crate's name.
        symbols = executable.with_name(f"{executable.stem.replace('-', '_')}.pdb")
        for path in filter(Path.exists, (executable, symbols)):
            shutil.copy2(path, copy.parent)
        return copy


def bare_sysroot(toolchain: Toolchain, bare: Path) -> Path | None:
    """The toolchain without rust-src, with which errors gain snippets of std."""
    real = toolchain.sysroot / "lib/rustlib"
    if not (real / "src").exists():
        return None
    (bare / "lib/rustlib").mkdir(parents=True, exist_ok=True)
    for entry in real.iterdir():
        if entry.name not in ("src", "rustc-src"):
            with suppress(FileExistsError):
                (bare / "lib/rustlib" / entry.name).symlink_to(entry)
    return bare
