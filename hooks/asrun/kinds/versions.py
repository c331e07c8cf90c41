"""A version set, and what its committed locks have in common."""

import json
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import canonicalize_name as canonical

from asrun.base.errors import AsrunError
from asrun.base.files import digest_of, read_text, shown
from asrun.model import LOCKED, Cell, Input, Site
from asrun.model.schema import ANY


@dataclass(frozen=True)
class VersionSet:
    site: Site
    name: str

    @classmethod
    def of(cls, site: Site, cell: Cell) -> "VersionSet | None":
        return None if cell.version == LOCKED else cls(site, cell.version)

    @property
    def packages(self) -> dict[str, str]:
        return self.site.versions[self.name]

    @property
    def loose(self) -> set[str]:
        """The Python packages that it wants in any version."""
        return {canonical(name) for name, version in self.packages.items() if version == ANY}

    @property
    def cells(self) -> list[Cell]:
        return [cell for cell in self.site.cells if cell.version == self.name]

    @property
    def folder(self) -> Path:
        return self.site.dir / "locks" / self.name

    @property
    def inputs(self) -> dict[Input, str]:
        return {Input("versions", self.name): digest_of(self.packages)}

    @property
    def heading(self) -> str:
        """The first line of each lock, which says what it was made for."""
        return f"# Written by `asrun lock` for {json.dumps(self.packages, sort_keys=True)}\n"

    def locked_in(self, lock: Path) -> str:
        """The rest of a lock. Nothing if it is missing, or was made for other versions."""
        text = read_text(lock) if lock.is_file() else ""
        return text.removeprefix(self.heading) if text.startswith(self.heading) else ""

    def misfit(self, lock: Path, what: str = "") -> AsrunError:
        cause = f"this lock no longer fits {what or f'the version set {self.name}'}."
        if not lock.is_file():
            cause = f"the version set {self.name} has no lock."
        return AsrunError(
            f"{cause} Run `asrun lock {self.name}`, and commit the file.", shown(lock)
        )
