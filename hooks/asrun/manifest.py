"""From a manifest to its cells."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from asrun import schema
from asrun.cell import Cell
from asrun.errors import AsrunError, unknown
from asrun.files import read_toml
from asrun.schema import Device, Outcome, Program, Settings

_RUST_ONLY = ("crate", "bin", "example", "builds", "features")
# A case that names its own program does not inherit the other kind of name.
_DISPLACES = {"script": _RUST_ONLY, "crate": ("script",), "bin": ("example",), "example": ("bin",)}


def read_manifest(path: Path, devices: Mapping[str, Device]) -> list[Cell]:
    cells: dict[str, Cell] = {}
    for name, table in read_toml(path).items():
        schema.check_name(name, path, [name])
        program = schema.parse(Program, table, path, [name])
        shared = {key: table[key] for key in table.keys() - {"cases", "quotes"}}
        found = [
            cell
            for case, own in (table.get("cases") or {"": {}}).items()
            for cell in _Case(path, name, case, shared, own).cells(devices)
        ]
        found += [
            replace(found[0], case=key, device="cpu", hardware=Device(), expect="ok", quote=quote)
            for key, quote in program.quotes.items()
        ]
        for cell in found:
            # Some file systems ignore case.
            if (twin := cells.setdefault(cell.file.casefold(), cell)) is not cell:
                cause = f"{twin.name} and {cell.name} would share one record. Rename one."
                raise AsrunError(cause, schema.place(path, [name]))
    return list(cells.values())


@dataclass(frozen=True)
class _Case:
    path: Path
    program: str
    name: str
    shared: dict[str, Any]
    own: dict[str, Any]

    def cells(self, devices: Mapping[str, Device]) -> Iterator[Cell]:
        settings = self.settings()
        builds = settings.builds if settings.crate else ("",)
        for device in settings.devices:
            if device not in devices:
                error = unknown("device", device, devices, self.place("devices"))
                raise AsrunError(f"{error.cause} Devices are defined in asrun.toml.", error.place)
        self.check_selectors(settings, [*devices, *settings.builds, *self.shared.get("builds", ())])
        for device in settings.devices:
            for build in builds:
                expect = self.expected(settings, {device, build})
                yield Cell(
                    self.path, self.path.stem, self.program, self.name,
                    device, build, expect, settings, devices[device],
                )  # fmt: skip

    def place(self, key: str) -> str:
        inner = ["cases", self.name] if key in self.own else []
        return schema.place(self.path, [self.program, *inner, key])

    def settings(self) -> Settings:
        displaced = {key for own in self.own for key in _DISPLACES.get(own, ())}
        table = {key: self.shared[key] for key in self.shared.keys() - displaced} | self.own
        table["env"] = self.shared.get("env", {}) | self.own.get("env", {})
        settings = msgspec.convert(table, Settings)
        if not (settings.script or settings.crate):
            raise AsrunError(f"'{self.program}' needs a script or a crate.", self.place("script"))
        for key in _RUST_ONLY:
            if settings.script and key in table:
                raise AsrunError(f"'{key}' cannot stand beside 'script'.", self.place(key))
        if settings.bin and settings.example:
            raise AsrunError("give 'bin' or 'example', not both.", self.place("example"))
        for build in settings.builds:
            schema.check_name(build, self.path, [self.program, "builds"])
        for pattern in settings.mask:
            try:
                re.compile(pattern)
            except re.error as error:
                cause = f"the mask '{pattern}' is no regular expression: {error}."
                raise AsrunError(cause, self.place("mask")) from None
        return settings

    def check_selectors(self, settings: Settings, words: list[str]) -> None:
        for selector in settings.expect if isinstance(settings.expect, dict) else ():
            for word in selector.split():
                if word not in words:
                    raise unknown("device or build", word, words, self.place("expect"))

    def expected(self, settings: Settings, words: set[str]) -> Outcome:
        """The selector with the most words wins."""
        if isinstance(settings.expect, str):
            return settings.expect
        fits = {key: len(key.split()) for key in settings.expect if words.issuperset(key.split())}
        best = [key for key, size in fits.items() if size == max(fits.values())]
        if len({settings.expect[key] for key in best}) > 1:
            both = " ".join(sorted(words)).strip()
            cause = f"the selectors {best} disagree. Add one for '{both}'."
            raise AsrunError(cause, self.place("expect"))
        return settings.expect[best[0]] if best else "ok"
