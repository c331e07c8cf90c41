"""A program as a crate that builds alone, made of the files that its record names."""

import os
import shlex
import zipfile
from pathlib import Path
from typing import Any

import tomlkit

from asrun.api import AsrunError, Evidence, group_by, read_text
from series.render import render


class Crate:
    def __init__(self, evidence: Evidence, address: str) -> None:
        self.name = address.replace("/", "-")
        self.cell = evidence.site.of_programs(address)[0]
        if not self.cell.settings.crate:
            raise AsrunError(f"{address} is not a crate's program.")
        record = evidence.status(self.cell).record
        self._root = evidence.site.root
        self._inputs = list(record.inputs) if record else []
        self._output = record.output if record else ""

    @property
    def recorded(self) -> bool:
        return bool(self._inputs)

    @property
    def location(self) -> str:
        """Below the site's root. All languages share it."""
        return f"crates/{self.name}.zip"

    def write(self, site: Path) -> None:
        (path := site / self.location).parent.mkdir(exist_ok=True)
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in sorted(self._files().items()):
                entry = zipfile.ZipInfo(f"{self.name}/{name}")  # undated, so builds repeat
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, zipfile.ZIP_DEFLATED)

    def _files(self) -> dict[str, str | bytes]:
        [manifest], [lock] = self._paths("cargo"), self._paths("lock")
        folder, read = manifest.parent, self._paths("file")
        # Data from elsewhere in the repository moves into the crate, and its path with it.
        moved = [path for path in read if not path.is_relative_to(folder)]
        files: dict[str, str | bytes] = {path.name: path.read_bytes() for path in moved}
        for path in set(read) - set(moved):
            source = read_text(path)
            for data in moved:
                source = source.replace(Path(os.path.relpath(data, folder)).as_posix(), data.name)
            files[path.relative_to(folder).as_posix()] = source
        models = group_by(self.cell.downloads, lambda download: download.model)
        values = {"name": self.name, "models": models, "args": shlex.join(self.cell.args)}
        return files | {
            "Cargo.toml": _alone(manifest, lock.with_name("Cargo.toml")),
            "Cargo.lock": read_text(lock),
            "expected.txt": self._output,
            "README.md": render("crate.md", "en", **values),
            **{name: read_text(self._root / name) for name in ("LICENSE", "rust-toolchain.toml")},
        }

    def _paths(self, kind: str) -> list[Path]:
        paths = (self._root / each.name for each in self._inputs if each.kind == kind)
        return [path for path in paths if path.is_file()]  # a stale record may name one that went


def _alone(manifest: Path, workspace: Path) -> str:
    """The manifest, with what it inherits written out."""
    if manifest == workspace:
        return read_text(manifest)
    own: Any = tomlkit.parse(read_text(manifest)).unwrap()
    top: Any = tomlkit.parse(read_text(workspace)).unwrap()
    for table in ("package", "dependencies"):
        for key, value in own[table].items():
            if value == {"workspace": True}:
                own[table][key] = top["workspace"][table][key]
    return tomlkit.dumps(own | {"profile": top.get("profile", {}), "workspace": {}})
