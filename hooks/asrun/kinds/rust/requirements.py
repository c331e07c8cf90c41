"""A workspace's manifests, as they read with other versions of some crates."""

import glob
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit

from asrun.base.errors import AsrunError
from asrun.base.files import normal, read_text, shown
from asrun.kinds.rust import shapes
from asrun.kinds.rust.crate import Crate


def requiring(crate: Crate, versions: Mapping[str, str]) -> dict[Path, str]:
    """Every manifest that has a say in the crate's lock."""
    root, manifest = crate.workspace
    patterns = [".", *manifest.get("workspace", {}).get("members", ())]
    crates = list(crate.local)
    for name in (name for pattern in patterns for name in glob.glob(pattern, root_dir=root)):
        with suppress(AsrunError):  # no package; cargo says so if it matters
            crates += Crate(normal(root / name / "Cargo.toml"), crate.top).local
    paths = {path for each in crates for path in (each.path, each.workspace[0] / "Cargo.toml")}
    return {path: _pinned(path, versions) for path in paths}


def _pinned(path: Path, versions: Mapping[str, str]) -> str:
    """With these versions wherever it asks a registry for those crates."""
    try:
        manifest = tomlkit.parse(text := read_text(path))
    except ValueError:  # newer TOML than tomlkit's; cargo says so if it matters
        return text
    for package, version in versions.items():
        found = list(_requirements(manifest, package))
        # Cargo refuses one version under two names, so of two majors only one can move.
        if len({key for _, key, _ in found}) > 1 and len({major(old) for *_, old in found}) > 1:
            found = [each for each in found if major(each[2]) == major(version)]
            if not found:
                cause = f"this asks for several major versions of {package}, and {version} is in "
                raise AsrunError(
                    f"{cause}none of them, so none can be chosen to move.", shown(path)
                )
        for table, key, _ in found:
            holder, name = (table, key) if isinstance(table[key], str) else (table[key], "version")
            holder[name] = f"={version}"
    return manifest.as_string()


def major(version: str) -> str:
    """As cargo counts: up to the first number that is not 0. It takes a requirement too."""
    found = re.search(r"(?:0\.)*\d+", version)
    return found[0] if found else ""


def _requirements(manifest: Any, package: str) -> Iterator[tuple[Any, str, str]]:
    """Each with its table and its key."""
    for table in _dependency_tables(manifest):
        for key, entry in table.items():
            detail = {"version": entry} if isinstance(entry, str) else entry
            registry = "version" in detail and not {"path", "git"} & detail.keys()
            if registry and detail.get("package", key) == package:
                yield table, key, str(detail["version"])


def _dependency_tables(manifest: Any) -> Iterator[Any]:
    kinds = shapes.DEPENDENCY_KINDS + shapes.OLD_KINDS
    for section in (manifest, *manifest.get("target", {}).values()):
        yield from (section[kind] for kind in kinds if kind in section)
    yield manifest.get("workspace", {}).get("dependencies", {})
