"""Reading files as people save them, and writing them whole or not at all."""

import codecs
import hashlib
import json
import os
import re
import shutil
import sys
import time
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import tomli

from asrun.base.errors import AsrunError

MISSING = "missing"
DIGEST_LENGTH = 16
Signature = tuple[int, int, int, int]
_JSON = json.JSONEncoder(sort_keys=True, default=str)
_DRAFT = re.compile(r"\.asrun-([0-9]{1,9})-[0-9a-f]{12}\.tmp")


def shown(path: Path) -> str:
    """A path as the user would type it from where they stand."""
    here = Path.cwd()
    return (path.relative_to(here) if path.is_relative_to(here) else path).as_posix()


class Place(NamedTuple):
    path: Path
    line: int

    def __str__(self) -> str:
        return f"{shown(self.path)}:{self.line}"


def read_text(path: Path, newline: str | None = None) -> str:
    try:
        with path.open(encoding="utf-8-sig", newline=newline) as file:
            return file.read()
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        cause = "this is not UTF-8 text. Save the file as UTF-8."
        raise AsrunError(cause, f"{shown(path)}:{line}") from None
    except OSError as error:
        raise AsrunError(f"cannot read it: {error.strerror}", shown(path)) from None


def read_toml(path: Path) -> dict[str, Any]:
    """TOML 1.1, as cargo reads it. The standard library has that from Python 3.15 on."""
    text = read_text(path)
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        cause = f"not valid TOML: {error}"
        # A no-break space or a full-width sign looks like the right one.
        if not (char := error.doc[error.pos : error.pos + 1]).isascii():
            cause += f". The character there is U+{ord(char):04X} {unicodedata.name(char, '')}."
        raise AsrunError(cause, Place(path, error.lineno)) from None
    except (RecursionError, ValueError):
        raise AsrunError("a value is too long, or nested too deeply.", shown(path)) from None


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_bytes(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one."""
    draft = path.with_name(f".asrun-{os.getpid()}-{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_dead_drafts(path.parent)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # it is new, or the file system has no modes
            shutil.copymode(path, draft)
        _replace(draft, path)
    except OSError as error:
        raise AsrunError(f"cannot write it: {error.strerror}", shown(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(draft: Path, path: Path) -> None:
    # Windows refuses while a reader, such as a virus scanner, has either file open.
    for pause in (0.01, 0.05, 0.2, 0.5, 1) if os.name == "nt" else ():
        with suppress(PermissionError):
            return os.replace(draft, path)
        time.sleep(pause)
    return os.replace(draft, path)


def _remove_dead_drafts(folder: Path) -> None:
    """A kill leaves its draft behind. The next run writes that file again, and so comes here."""
    for name in os.listdir(folder):
        if draft := _DRAFT.fullmatch(name):
            import psutil  # late: there is seldom a draft

            if not psutil.pid_exists(int(draft[1])):
                (folder / name).unlink(missing_ok=True)


def signature(path: str | Path, *, follow_links: bool = True) -> Signature | None:
    """Something that changes whenever the file does, at the cost of one `stat`."""
    try:
        stat = os.stat(path, follow_symlinks=follow_links)
    except OSError:
        return None
    return stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino


def found_at(path: str | Path) -> str:
    return "folder" if os.path.isdir(path) else "file" if os.path.exists(path) else MISSING


def now() -> float:
    """The time by the clock that stamps files, which on Linux is a tick behind."""
    coarse = 5  # CLOCK_REALTIME_COARSE
    return time.clock_gettime(coarse) if sys.platform == "linux" else time.time()


def saved_since(path: str | Path, since: float) -> bool:
    try:
        stat = os.stat(path)
    except OSError:
        return False
    # On Windows ctime is the time of creation; elsewhere mtime may lie in the future.
    return (stat.st_mtime if os.name == "nt" else stat.st_ctime) >= since


def digest(path: str | Path) -> str:
    """A file's content, whatever its line ends and byte order mark."""
    state = signature(path)
    return _digest(os.fspath(path), state) if state else MISSING


@lru_cache(maxsize=50_000)
def _digest(path: str, _: Signature) -> str:
    if not os.path.isfile(path):  # reading a pipe would never end
        return MISSING
    try:
        with open(path, "rb") as file:
            head = file.read(8000)
            if b"\0" in head:  # binary, by git's rule
                file.seek(0)
                return hashlib.file_digest(file, "sha256").hexdigest()[:DIGEST_LENGTH]
            text = (head + file.read()).removeprefix(codecs.BOM_UTF8)
    except OSError:
        return MISSING
    return hashlib.sha256(text.replace(b"\r\n", b"\n")).hexdigest()[:DIGEST_LENGTH]


def digest_of(data: object) -> str:
    """Parsed settings, whatever their comments and order."""
    return hashlib.sha256(_JSON.encode(data).encode()).hexdigest()[:DIGEST_LENGTH]


def normal(path: Path) -> Path:
    """Without `..`, and with its links still in it, unlike `Path.resolve`."""
    return Path(os.path.normpath(path))


def braced(folder: str | Path, names: Iterable[str]) -> str:
    """Several names in one folder, as a shell writes them."""
    return os.path.join(folder, f"{{{','.join(sorted(names))}}}")


def unbraced(text: str) -> tuple[str, list[str]]:
    folder, _, names = text.rpartition("{")
    return folder, names.removesuffix("}").split(",")


def upwards(folder: Path, top: Path) -> list[Path]:
    """A folder and its parents, as far as `top`."""
    return [folder, *(parent for parent in folder.parents if parent.is_relative_to(top))]
