"""The user's cache of downloads, in which each file lies under its SHA-256 and its name."""

import hashlib
import io
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from asrun.base.errors import AsrunError, CannotRunError, EvidenceError
from asrun.base.slots import free_slot
from asrun.model import Cell
from asrun.model.download import Download


class Downloads:
    """Without `fetches`, it gives only what the cache holds."""

    def __init__(self, on_progress: Callable[[str], None], *, fetches: bool) -> None:
        self._folder = user_cache_path("asrun").resolve() / "downloads"
        self._on_progress, self._fetches = on_progress, fetches
        self._failed: dict[Download, AsrunError] = {}  # so that each is tried once

    def files(self, cell: Cell) -> dict[str, Path]:
        """By their paths below `ASRUN_DOWNLOADS`."""
        return {download.path: self._file(download, cell) for download in cell.downloads}

    @contextmanager
    def laid_out(self, cell: Cell) -> Iterator[str]:
        """A folder for one run, so that a program finds nothing that its manifest does not name."""
        files = self.files(cell)
        with tempfile.TemporaryDirectory(prefix="run-", dir=self._folder) as folder:
            for name, file in files.items():
                (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
                os.link(file, path)
            yield folder
        for download in cell.downloads:  # all runs share the file, through their links
            if _sha256(files[download.path]) != download.sha256:
                cause = f"this program, or one that ran beside it, wrote to {download.path}."
                raise EvidenceError(f"{cause} Have the writer work on a copy.")

    def _file(self, download: Download, cell: Cell) -> Path:
        path = self._path(download, download.sha256)
        if path.is_file() and _sha256(path) == download.sha256:
            return path
        if not self._fetches:
            raise CannotRunError(
                f"{download.path} is not in this machine's cache, and MkDocs downloads nothing. "
                f"Run `asrun record {cell.experiment}`."
            )
        if download not in self._failed:
            try:
                self._fetch(download, cell)
                return path
            except AsrunError as error:
                self._failed[download] = error
        raise self._failed[download]

    def _path(self, download: Download, sha256: str) -> Path:
        # With the digest alone, a misspelt name would pass here and fail on every other machine.
        return (
            self._folder
            / sha256
            / f"{download.model}@{download.revision or 'main'}"
            / download.file
        )

    def _fetch(self, download: Download, cell: Cell) -> None:
        with self._scratch() as scratch:
            file = _from_hub(download, scratch, cell, self._on_progress)
            found = _sha256(file)
            # Under its true digest, a corrected manifest finds it without a second download.
            (path := self._path(download, found)).parent.mkdir(parents=True, exist_ok=True)
            os.replace(file, path)
        if found != download.sha256:
            cause = (
                f"{download.path} has the SHA-256 {found}, and the manifest says "
                f"{download.sha256}. If the model has changed, name the earlier revision, as in "
                f'"{download.model}@COMMIT/{download.file}", or take the new digest.'
            )
            raise AsrunError(cause, cell.place("downloads", download.sha256))

    @contextmanager
    def _scratch(self) -> Iterator[str]:
        self._folder.mkdir(parents=True, exist_ok=True)
        with free_slot(self._folder / "fetch") as slot:
            shutil.rmtree(slot, ignore_errors=True)  # the part of a download that was killed
            slot.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=slot) as folder:
                yield folder


def _sha256(path: Path) -> str:
    stat = path.stat()
    return _hashed(path, (stat.st_mtime_ns, stat.st_size, stat.st_ino))


@lru_cache
def _hashed(path: Path, _: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _from_hub(download: Download, folder: str, cell: Cell, tell: Callable[[str], None]) -> Path:
    try:
        from huggingface_hub import errors, hf_hub_download
    except ImportError:
        cause = "downloads need Hugging Face's client: pip install 'asrun[downloads]'"
        raise CannotRunError(cause) from None
    model, revision, file, _ = download
    bar = _bar(download, tell)
    try:
        return Path(
            hf_hub_download(model, file, revision=revision, local_dir=folder, tqdm_class=bar)
        )
    except errors.RevisionNotFoundError:
        cause = f"the hub has no revision {revision or 'main'} of {model}."
        raise AsrunError(cause, cell.place("downloads", download.sha256)) from None
    except errors.RemoteEntryNotFoundError:
        cause = f"the hub has no file {file} in {model} at the revision {revision or 'main'}."
        raise AsrunError(cause, cell.place("downloads", download.sha256)) from None
    except errors.RepositoryNotFoundError:  # the hub does not say which it is
        cause = f"the hub has no model {model}, or you may not read it. See `hf auth login`."
        raise CannotRunError(cause) from None
    except Exception as error:  # the client passes on those of the libraries that it uses
        said = str(error.__cause__ or error).strip().partition("\n")[0]
        raise CannotRunError(f"{download.path} cannot be downloaded: {said}") from None


def _bar(download: Download, tell: Callable[[str], None]) -> Any:
    """A progress bar that draws nothing, and tells each tenth."""
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[misc]
        tenth = -1

        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def display(self, *args: object, **options: object) -> None:
            if self.total and (tenth := 10 * self.n // self.total) > self.tenth:
                self.tenth = tenth
                tell(f"Downloading {download.path}: {tenth * 10}% of {self.total / 1e6:.1f} MB")

    return Bar
