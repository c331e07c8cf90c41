"""The Python packages that are installed here, held against the repository's pins."""

import re
import sys
import threading
from collections.abc import Iterable
from functools import lru_cache
from importlib import metadata
from importlib.util import find_spec

from packaging.utils import canonicalize_name as canonical

from asrun.base.errors import CannotRunError
from asrun.base.files import signature
from asrun.kinds.python.pins import Pins
from asrun.kinds.python.pins.markers import Markers
from asrun.kinds.python.pins.pin import Pin

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
_lock = threading.Lock()


class Installation:
    """This interpreter's packages. A pack brings back another's."""

    def providers(self, modules: Iterable[str]) -> set[str]:
        return providers(modules)

    def requirements(self, package: str) -> dict[str, bool]:
        return _requirements(package, installed_state())

    def version(self, package: str) -> str | None:
        return installed(package)

    def has(self, module: str) -> bool:
        return bool(module in sys.modules or find_spec(module))

    @property
    def markers(self) -> Markers:
        return Markers.here()


HERE = Installation()


def providers(modules: Iterable[str]) -> set[str]:
    """The packages that these top-level modules come from."""
    with _lock:
        index = _index(installed_state())
    return {package for module in modules for package in index.get(module, ())}


def read_ahead() -> None:
    """While a script starts, a core is free for what its end will ask."""
    threading.Thread(target=providers, args=[()], daemon=True).start()


@lru_cache(maxsize=1)
def _index(_installed: object) -> dict[str, set[str]]:
    return index_of(metadata.distributions())


def index_of(packages: Iterable[metadata.Distribution]) -> dict[str, set[str]]:
    # `packages_distributions` gives the same, but takes a second where torch is installed.
    index: dict[str, set[str]] = {}
    for package in packages:
        files = (package.read_text("RECORD") or "").splitlines()
        roots = {line.partition(",")[0].partition("/")[0] for line in files}
        info = next((root for root in roots if root.endswith(".dist-info")), None)
        name = canonical(info.partition("-")[0] if info else package.name or "")
        for root in roots or (package.read_text("top_level.txt") or "").split():
            index.setdefault(root.partition(".")[0], set()).add(name)
    return index


def with_requirements(
    packages: Iterable[str], pins: Pins, imported: set[str], on: Installation = HERE
) -> set[str]:
    """And all that they need. What only an extra needs counts if it comes with the package."""
    found = list(packages)
    for package in found:
        needs = on.requirements(package).items()
        along = {name for name in imported if _pinned_along(name, package, pins)}
        found += {name for name, firm in needs if firm or name in along} - set(found)
    return set(found)


def _pinned_along(name: str, package: str, pins: Pins) -> bool:
    """Whether each machine that has the package has this one too, unlike a tool for its tests."""
    return any(
        pin.origin == own.origin and pin.group in ("", own.group)
        for pin in pins.by_name.get(name, ())
        for own in pins.by_name.get(package, ())
    )


@lru_cache(maxsize=1024)
def _requirements(package: str, _installed: object) -> dict[str, bool]:
    """For each, whether it is needed without an extra."""
    try:
        entries = metadata.requires(package) or []
    except metadata.PackageNotFoundError:
        return {}
    return needs_of(entries)


def needs_of(entries: Iterable[str]) -> dict[str, bool]:
    found: dict[str, bool] = {}
    for entry in entries:  # not with `Requirement`: old packages hold entries that it refuses
        name = canonical(re.split(r"[^\w.-]", entry)[0])
        found[name] = found.get(name) or not re.search(r";.*\bextra\b", entry)
    return found


def installed_state() -> object:
    """Something that changes when a package is installed or removed."""
    return tuple(signature(folder) for folder in sys.path if folder.endswith("-packages"))


def installed(package: str) -> str | None:
    try:
        return PYTHON if package == "python" else metadata.version(package)
    except metadata.PackageNotFoundError:
        return None


def binding(package: str, pins: Pins, on: Installation = HERE) -> list[Pin]:
    """The pins of which the installed version must meet one."""
    deciding = pins.deciding(package, on.markers)
    return deciding if any(_in_use(pin, pins, on) for pin in deciding) else []


def _in_use(pin: Pin, pins: Pins, on: Installation) -> bool:
    """Nothing notes which groups were installed, but a version that only they pin shows it."""
    if pins.is_firm(pin):
        return True
    groups = _groups_with(pin, pins)
    others = (other for same in pins.by_name.values() for other in same if other.group == pin.group)
    return any(
        _groups_with(other, pins) <= groups and other.admits(on.version(other.name))
        for other in others
    )


def _groups_with(pin: Pin, pins: Pins) -> set[str]:
    return {other.group for other in pins.by_name[pin.name] if other.version == pin.version}


def require(packages: Iterable[str], pins: Pins, on: Installation = HERE) -> dict[str, str]:
    """The installed versions, which must be the pinned ones."""
    versions = {}
    for package in sorted(packages):
        version, wanted = on.version(package), binding(package, pins, on)
        if wanted and not any(pin.admits(version) for pin in wanted):
            raise _refusal(next(pin for pin in wanted if _in_use(pin, pins, on)), version, pins)
        if version:
            versions[package] = version
    return versions


def _refusal(pin: Pin, version: str | None, pins: Pins) -> CannotRunError:
    found = f"{version} is installed" if version else "it is not installed"
    cause = f"{pin.path.name} pins {pin.name}{pin.operator}{pin.version}, but {found}."
    if not pins.is_firm(pin):
        cause += f" If '{pin.group}' is not in use, set 'groups' in asrun.toml."
    return CannotRunError(cause)
