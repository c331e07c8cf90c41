"""The lock of a version set's Python packages."""

import re
import tempfile
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.utils import canonicalize_name as canonical

from asrun.base.errors import AsrunError
from asrun.base.files import read_text
from asrun.kinds.python import packages
from asrun.kinds.python.installer import call, require_uv, under_pins
from asrun.kinds.python.pins import Pins
from asrun.kinds.python.pins.pin import Pin
from asrun.kinds.versions import VersionSet

_PIN = re.compile(r"(?m)^([A-Za-z0-9][\w.-]*)==([\w.+!-]+)(?: *;.*)?$")


def lock_text(versions: VersionSet, lock: Path, wanted: dict[str, str], modules: set[str]) -> str:
    """A lock that fits stays as it is, since records rest on it."""
    old, pins = versions.locked_in(lock), versions.site.part(Pins)
    wanted = {canonical(name): version for name, version in wanted.items()}
    wanted = {name: version for name, version in wanted.items() if name not in versions.loose}
    needs = _needed(versions, modules) | versions.loose
    if old and _fits(versions, old) and needs | wanted.keys() <= dict(_PIN.findall(old)).keys():
        return versions.heading + old
    python = versions.packages.get("python", packages.PYTHON)
    named = [f"{name}=={version}" for name, version in wanted.items()]
    asked = named + sorted(needs - wanted.keys())
    # uv prefers the versions that it finds in its output file.
    present = {
        name: packages.installed(name) for name in packages.with_requirements(needs, pins, set())
    }
    preferred = (old if _fits(versions, old) else "") or "".join(
        f"{name}=={version}\n" for name, version in present.items() if version
    )

    def resolve(constraints: str) -> str:
        with tempfile.TemporaryDirectory(prefix="asrun-") as scratch:
            files = {"in": "\n".join(asked), "constraints": constraints, "out": preferred}
            paths = [Path(scratch, f"{name}.txt") for name in files]
            for path, text in zip(paths, files.values(), strict=True):
                path.write_text(text, "utf-8")
            command = [require_uv(), "pip", "compile", "--quiet", "--universal", "--no-annotate"]
            command += [f"--python-version={python}", str(paths[0]), "--no-header"]
            command += [f"--constraint={paths[1]}", f"--output-file={paths[2]}"]
            call(command, f"lock the version set {versions.name}", versions.site.root)
            return read_text(paths[2])

    text = under_pins(pins, wanted, resolve) if asked else ""
    for name in re.findall(r"(?m)^(\S+) @ ", text):
        raise AsrunError(f"{name} comes from an address, which a version set's lock cannot hold.")
    return versions.heading + (
        "".join(f"{pin[0]}\n" for pin in _PIN.finditer(text)) or "# Empty.\n"
    )


def kept(versions: VersionSet, lock: Path) -> str:
    """The lock's pins, as a file of requirements."""
    if not ((text := versions.locked_in(lock)) and _fits(versions, text)):
        raise versions.misfit(lock)
    return text


def locked_versions(versions: VersionSet, lock: Path) -> dict[str, list[str]]:
    """Python's too, if the set names it. A package has several where markers divide them."""
    found = {"python": [versions.packages["python"]]} if "python" in versions.packages else {}
    for name, version in _PIN.findall(kept(versions, lock)):
        if name not in versions.loose:  # the lock's choice binds no other machine
            found.setdefault(name, []).append(version)
    return found


def require_locked(versions: VersionSet, lock: Path, modules: Iterable[str]) -> None:
    locked = dict(_PIN.findall(kept(versions, lock)))
    for module in modules:
        if (names := _needed(versions, [module])) and not names & locked.keys():
            raise versions.misfit(lock, f"a script that imports {module}")


def _needed(versions: VersionSet, modules: Iterable[str]) -> set[str]:
    """The packages behind these modules, as far as an index has them."""
    known = {*versions.site.part(Pins).by_name, *map(canonical, versions.packages)}
    found = {p for name in modules for p in packages.providers([name]) or known & {canonical(name)}}
    return {
        name
        for name in found
        if not any(p.read_text("direct_url.json") for p in metadata.distributions(name=name))
    }


def _fits(versions: VersionSet, text: str) -> bool:
    wanted = {canonical(name): version for name, version in versions.packages.items()}
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    return all(map(_PIN.fullmatch, lines)) and all(
        Pin(name, wanted[name], Path(), Path()).admits(version)
        for name, version in _PIN.findall(text)
        if name in wanted.keys() - versions.loose
    )
