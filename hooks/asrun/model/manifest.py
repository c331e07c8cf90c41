"""From a manifest to its cells."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec

from asrun.base.errors import AsrunError, require_known, unknown
from asrun.base.files import Place, read_toml
from asrun.model import schema
from asrun.model.axes import DEBUG, LOCKED, Axes, Selector, spoken
from asrun.model.cell import Cell, Quote
from asrun.model.conflicts import TARGETS, conflicts
from asrun.model.schema import KINDS, Device, Outcome, Program, Settings

T = TypeVar("T")
# The keys that only other kinds of program take.
_FOREIGN = {
    kind: [key for other, own in KINDS.items() if other != kind for key in (other, *own)]
    for kind in KINDS
}
# A case that names its own program does not inherit the other ways of naming one.
_DISPLACES = _FOREIGN | {key: [other for other in TARGETS if other != key] for key in TARGETS}
_DISPLACES["command"] = [*_FOREIGN["command"], "versions"]


def read_manifest(path: Path, devices: Mapping[str, Device], sets: Collection[str]) -> list[Cell]:
    """Each program's cells, and then its quotes."""
    cells: dict[str, Cell] = {}
    for name, table in read_toml(path).items():
        schema.check_name(name, path, [name])
        program = schema.parse(Program, table, path, [name])
        shared = {key: table[key] for key in table.keys() - {"cases", "quotes"}}
        found = [
            cell
            for case, own in (table.get("cases") or {"": {}}).items()
            for cell in _Case(path, name, case, shared, own).cells(devices, sets)
        ]
        fields: dict[str, Any] = vars(found[0]) | {"case": "", "kind": "quote", "expect": "ok"}
        for key, own in program.quotes.items():
            if found[0].kind == "command":
                cause = "a command has no locked dependencies to quote."
                raise AsrunError(cause, schema.place(path, [name, "quotes"]))
            if own.version != LOCKED:
                at = schema.place(path, [name, "quotes", key, "version"])
                require_known("version set", [own.version], sets, at)
                if found[0].kind not in schema.QUOTED_BY_VERSION:
                    raise AsrunError("only a crate's quote can name a version set.", at)
            axes = {**found[0].axes, "device": "cpu", "version": own.version}
            fields |= {"axes": axes, "hardware": Device()}
            found.append(Quote(**fields, key=key, excerpt=own))
        for cell in found:
            # Some file systems ignore case.
            if (twin := cells.setdefault(cell.file.casefold(), cell)) is not cell:
                cause = f"{twin.name} and {cell.name} would share one record. Rename one."
                raise AsrunError(cause, schema.place(path, [name]))
    return list(cells.values())


def _names(given: Iterable[str] | Mapping[str, Iterable[str]]) -> list[str]:
    """All that a list holds, or a table of lists."""
    return list(chain(*given.values()) if isinstance(given, Mapping) else given)


@dataclass(frozen=True)
class _Case:
    path: Path
    program: str
    name: str
    shared: dict[str, Any]
    own: dict[str, Any]

    def cells(self, devices: Mapping[str, Device], sets: Collection[str]) -> Iterator[Cell]:
        kind, settings = self.settings()
        for device in settings.devices:
            if device not in devices:
                error = unknown("device", device, devices, self.place("devices"))
                raise AsrunError(f"{error.cause} Devices are defined in asrun.toml.", error.place)
        words = [*devices, *_names(settings.builds), *_names(self.shared.get("builds", ()))]
        words += [DEBUG] if isinstance(settings.builds, dict) else []
        words += [build for device in devices.values() for build in device.builds]
        self.check_selectors("builds", settings.builds, list(devices))
        self.check_selectors("versions", settings.versions, words)
        self.check_selectors("expect", settings.expect, [*words, *sets])
        given = settings.versions
        for name in _names(given):
            if name not in sets:
                error = unknown("version set", name, sets, self.place("versions"))
                raise AsrunError(f"{error.cause} Sets are defined in asrun.toml.", error.place)
        address = self.path.stem, self.program, self.name
        for where in self.points(kind, settings, devices):
            for version in self.selected("versions", given, where) or (LOCKED,):
                axes, hardware = where | {"version": version}, devices[where["device"]]
                expect = cast(Outcome, self.selected("expect", settings.expect, axes) or "ok")
                yield Cell(self.path, *address, kind, axes, expect, settings, hardware)

    def points(
        self, kind: str, settings: Settings, devices: Mapping[str, Device]
    ) -> Iterator[dict[str, str]]:
        """A device that allows none of a case's builds runs it in the first of its own."""
        for device in settings.devices:
            where = {"device": device}
            if "builds" in _FOREIGN[kind]:
                yield where
                continue
            builds = self.selected("builds", settings.builds, where) or (DEBUG,)
            if allowed := devices[device].builds:
                builds = tuple(build for build in builds if build in allowed) or allowed[:1]
            yield from (where | {"build": build} for build in builds)

    def place(self, key: str) -> Place:
        inner = ["cases", self.name] if key in self.own else []
        return schema.place(self.path, [self.program, *inner, key])

    def settings(self) -> tuple[str, Settings]:
        """With the program's kind."""
        named = (key for key, value in self.own.items() if value is not False)
        displaced = {key for own in named for key in _DISPLACES.get(own, ())}
        table = {key: self.shared[key] for key in self.shared.keys() - displaced} | self.own
        table["env"] = self.shared.get("env", {}) | self.own.get("env", {})
        # The case's name would be a word too many, or would filter the tests.
        if "command" in self.own or table.get("test") or table.get("lib"):
            table.setdefault("args", [])
        settings = msgspec.convert(table, Settings)
        if not (kind := next(filter(table.get, KINDS), None)):
            cause = f"'{self.program}' needs a script or a crate, or else a command."
            raise AsrunError(cause, schema.place(self.path, [self.program]))
        for key in filter(table.__contains__, _FOREIGN[kind]):
            raise AsrunError(f"'{key}' cannot be used together with '{kind}'.", self.place(key))
        for key, cause in conflicts(settings):
            raise AsrunError(cause, self.place(key))
        for build in _names(settings.builds):
            schema.check_name(build, self.path, [self.program, "builds"])
        for pattern in settings.mask:
            try:
                re.compile(pattern)
            except re.error as error:
                cause = f"the mask '{pattern}' is not a regular expression: {error}."
                raise AsrunError(cause, self.place("mask")) from None
        return kind, settings

    def check_selectors(self, key: str, given: object, words: list[str]) -> None:
        for selector in given if isinstance(given, dict) else ():
            for word in selector.split():
                if word not in words:
                    raise unknown("device or build", word, words, self.place(key))

    def selected(self, key: str, given: T | Mapping[str, T], axes: Axes) -> T | None:
        """The selector with the most words wins."""
        if not isinstance(given, Mapping):
            return given
        fits = {words: len(words.split()) for words in given if Selector.parse(words).fits(axes)}
        best = [words for words, size in fits.items() if size == max(fits.values())]
        if len({given[words] for words in best}) > 1:
            names = axes.values() if any(LOCKED in words for words in best) else spoken(axes)
            cause = f"the selectors {best} disagree. Add one for '{' '.join(names)}'."
            raise AsrunError(cause, self.place(key))
        return given[best[0]] if best else None
