"""The repository's sources as a value, and the folders where they are laid out again."""

import os
import platform
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path

from asrun.base import git
from asrun.base.errors import AsrunError
from asrun.base.files import digest_of, shown
from asrun.base.slots import free_slot
from asrun.model import Site
from asrun.model.repository import BUILD_MARKS

# Left out even where git does not ignore them.
_PRIVATE = """.env .env.* *.env .envrc .netrc .npmrc .pypirc .git-credentials credentials
    credentials.toml credentials.json .ssh .aws .gnupg id_rsa id_ecdsa id_ed25519 *.pem *.key *.p12
    *.pfx node_modules __pycache__""".split()
# The site's root, experiments and docs, from the top, and a word if its fences run.
Layout = tuple[str, str, str, str]


@dataclass(frozen=True)
class Snapshot:
    name: str  # the same for every snapshot of one checkout
    layout: Layout
    files: dict[str, tuple[bytes, bool]]  # the content, and whether it is executable

    @contextmanager
    def laid_out(self) -> Iterator[Site]:
        """A copy for the caller alone. Its path and its files' times last, so cargo stays warm."""
        home = user_cache_path("asrun") / "copies"
        home.mkdir(parents=True, exist_ok=True, mode=0o700)
        with free_slot(home.resolve() / self.name) as top:
            self._write(top)
            yield site_at(top, self.layout)

    def _write(self, top: Path) -> None:
        for path in sorted(top.rglob("*"), reverse=True):
            if path.is_dir() and not path.is_symlink():
                with suppress(OSError):  # it still holds files
                    path.rmdir()
            elif path.is_symlink() or path.relative_to(top).as_posix() not in self.files:
                path.unlink()
        for name, (content, executable) in self.files.items():
            path = top / name
            if not path.exists() or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            if os.access(path, os.X_OK) != executable:
                path.chmod(0o755 if executable else 0o644)


def layout_of(site: Site) -> Layout:
    root = site.root.relative_to(site.top).as_posix()
    return root, site.relative(site.dir), site.relative(site.docs), "fences" * site.runs_fences


def site_at(top: Path, layout: Layout) -> Site:
    site = Site(top / layout[0], layout[1], layout[2], bool(layout[3]))
    site.top = top  # a copy has no .git to tell it by
    return site


def take(site: Site, megabytes: int | None = None, without: Collection[Path] = ()) -> Snapshot:
    top = site.top
    withheld = {path.resolve() for path in without}
    paths = {name: path for name, path in sources(top).items() if path not in withheld}
    sizes = {path: path.stat().st_size for path in paths.values()}
    if megabytes and (total := sum(map(sizes.__getitem__, paths.values()))) > megabytes * 1e6:
        largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:3]
        listed = ", ".join(f"{shown(path)} ({sizes[path] / 1e6:.1f} MB)" for path in largest)
        raise AsrunError(
            f"the sources weigh {total / 1e6:.1f} MB, and the limit is {megabytes} MB. "
            f"The largest are {listed}. Have git ignore what no program needs, "
            "or raise --max-upload."
        )
    files = {name: (path.read_bytes(), os.access(path, os.X_OK)) for name, path in paths.items()}
    return Snapshot(digest_of([platform.node(), top]), layout_of(site), files)


def sources(top: Path, also: Collection[Path] = ()) -> dict[str, Path]:
    """By name in the copy. A link counts only as far as it leads to other sources."""

    @cache
    def private(path: Path) -> bool:
        return path != top and (
            private(path.parent)
            or any(fnmatchcase(path.name.lower(), pattern) for pattern in _PRIVATE)
            or any(os.path.exists(path / mark) for mark in BUILD_MARKS)
        )

    inside = [path for path in also if path.is_relative_to(top)]  # even if git ignores them
    paths = [path for path in (*_unignored(top), *inside) if not private(path)]
    files = {path: path for path in paths if path.is_file() and path.resolve() == path}
    linked = {
        link / path.relative_to(target): path
        for link in filter(Path.is_symlink, paths)
        for target in [Path(os.path.realpath(link))]
        for path in files
        if path.is_relative_to(target)
    }
    return {name.relative_to(top).as_posix(): path for name, path in (files | linked).items()}


def _unignored(top: Path) -> Iterator[Path]:
    for path in (top / name for name in git.unignored(top)):
        submodule = not path.is_symlink() and os.path.exists(path / ".git")
        yield from _unignored(path) if submodule else [path]
