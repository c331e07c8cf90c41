"""The versions of Python and of its packages that the repository pins.

`packaging` is slow to import and a site may pin nothing, so all that needs it is imported late.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from asrun.base.errors import require_known
from asrun.model import Input, Record, Site
from asrun.model.schema import place

if TYPE_CHECKING:
    from asrun.kinds.python.pins.markers import Markers
    from asrun.kinds.python.pins.pin import Pin

NONE = "none"
OVERRIDES = ".asrun-upgrade.txt"  # in the experiments folder of an upgrade's copy
_WRITTEN = (".python-version", "pyproject.toml", "requirements*.txt", "requirements/*.txt")
_LOCKS = ("uv.lock", "poetry.lock", "pylock.toml", "pylock.*.toml")


class Pins:
    """By package name, and `python`. They are the same on every machine."""

    def __init__(self, site: Site) -> None:
        self._holds = cache(self._still_holds)  # a site's records ask the same few questions
        self.locks = list(_matching(site, _LOCKS))
        self.files = [*site.dir.glob(OVERRIDES), *_matching(site, _WRITTEN), *self.locks]
        self._groups = {"", "dev", site.dir.name, site.docs.name}
        self._named: set[str] = set()
        found = [pin for path in list(self.files) for pin in self._read(path, site.top)]
        if site.config.groups is not None:
            from packaging.utils import canonicalize_name as canonical

            chosen = list(map(canonical, site.config.groups))
            known = self._named | {pin.group for pin in found if pin.group}
            require_known("group", chosen, known, place(site.dir / "asrun.toml", ["groups"]))
            self._groups = {"", *chosen}
            found = [pin for pin in found if pin.group in self._groups]
        self.by_name: dict[str, list[Pin]] = defaultdict(list)
        for pin in found:
            self.by_name[pin.name].append(pin)

    def _read(self, path: Path, top: Path) -> list[Pin]:
        from asrun.kinds.python.pins import locks, project, requirements

        if path.suffix == ".txt":
            return list(requirements.read(path, top, self.files))
        if path.name == "pyproject.toml":
            manifest = project.Pyproject.read(path)
            self._groups |= manifest.default_groups
            self._named |= manifest.groups
            return list(manifest.pins(path))
        if path.name == ".python-version":
            return list(project.python(path))
        return locks.read(path)

    def __contains__(self, name: str) -> bool:
        return name in self.by_name

    def get(self, name: str) -> Pin | None:
        return next(iter(self.deciding(name)), None)

    def now(self, name: str) -> str:
        """As a record holds it: the versions for all machines and groups."""
        return _spelt(self.deciding(name))

    def is_firm(self, pin: Pin) -> bool:
        """Whether the repository says that it is to be installed. Other groups may be."""
        return pin.group in self._groups

    def deciding(self, name: str, markers: Markers | None = None) -> list[Pin]:
        """The pins of the file that wins, among those whose markers hold."""
        pins = [pin for pin in self.by_name.get(name, ()) if not markers or markers.hold(pin)]
        if not (firm := list(filter(self.is_firm, pins))):
            return pins  # any of these groups may be the one in use
        winner = next(filter(firm[0].covers, firm), firm[0])
        own = [pin for pin in pins if pin.origin == winner.origin]
        # No group can be installed against the project's own dependencies.
        return [pin for pin in own if markers and not pin.group] or own

    def allows(self, name: str, record: Record) -> bool:
        """Whether a record is current as to this pin, judged for the machine that made it."""
        ran, python = record.versions.get(name), record.versions.get("python")
        recorded = record.inputs.get(Input("pin", name))
        return self._holds(name, recorded, ran, record.platform, python)

    def _still_holds(
        self, name: str, recorded: str | None, ran: str | None, platform: str, python: str | None
    ) -> bool:
        now = self.now(name)
        if not ran or now == NONE:
            return recorded == now
        from asrun.kinds.python.pins.markers import Markers

        may, must = (self.deciding(name, Markers.of(platform, python, b)) for b in (True, False))
        if recorded == now:  # the same versions, but perhaps for other machines than before
            return not (self._refuse(may, ran) and self._refuse(must, ran))
        pins = self.deciding(name)
        first = _spelt([pin for pin in pins if pin.origin == pins[0].origin])
        if recorded in (None, NONE, first):  # a file has been added, and nothing has moved
            return not may or any(pin.admits(ran) for pin in may)
        return bool(may) and all(pin.admits(ran) for pin in may)

    def _refuse(self, pins: list[Pin], version: str) -> bool:
        return any(map(self.is_firm, pins)) and not any(pin.admits(version) for pin in pins)


def _spelt(pins: list[Pin]) -> str:
    return ",".join(sorted({pin.version for pin in pins})) or NONE


def _matching(site: Site, patterns: tuple[str, ...]) -> Iterator[Path]:
    folders = dict.fromkeys([site.dir, site.docs, site.root, site.top])
    return (path for folder in folders for name in patterns for path in sorted(folder.glob(name)))
