"""The shapes of cargo's files, as far as asrun reads them. Cargo checks the rest.

A shape is a type, a list of one shape, a tuple of alternatives, or a table of shapes.
In a table, `*` stands for every other key, and `!` marks a key that must be there.
"""

from pathlib import Path
from typing import Any

from asrun.base.errors import AsrunError
from asrun.base.files import read_toml
from asrun.model.schema import place

Toml = dict[str, Any]
DEPENDENCY_KINDS = ("dependencies", "build-dependencies", "dev-dependencies")
OLD_KINDS = ("build_dependencies", "dev_dependencies")

_DEPENDENCIES = {"*": (str, {"path": str, "package": str, "workspace": bool})}
_SECTION = dict.fromkeys(DEPENDENCY_KINDS + OLD_KINDS, _DEPENDENCIES)
_TARGETS = [{"name": str, "path": str}]
_TEXTS = "version description homepage repository license license-file rust-version".split()
METADATA = {**dict.fromkeys(_TEXTS, str), "authors": [str], "readme": (str, bool)}
_INHERITABLE = {key: (shape, {"workspace!": bool}) for key, shape in METADATA.items()}
_MEMBERS = {key: [str] for key in ("members", "default-members", "exclude")}
_PROFILES = {"*": {"inherits": str}}
_FLAGS = {"rustflags": (str, [str]), "rustdocflags": (str, [str])}
MANIFEST = {
    **_SECTION,
    "package": {**_INHERITABLE, "name": str, "workspace": str},
    "workspace": {**_MEMBERS, "package": METADATA, "dependencies": _DEPENDENCIES},
    "target": {"*": _SECTION},
    "patch": {"*": _DEPENDENCIES},
    "replace": _DEPENDENCIES,
    "features": {"*": [str]},
    "profile": _PROFILES,
    "lib": {"name": str, "path": str},
    "bin": _TARGETS,
    "example": _TARGETS,
    "test": _TARGETS,
    "bench": _TARGETS,
}
LOCK = {"package": [{"name!": str, "version!": str, "source": str, "dependencies": [str]}]}
TOOLCHAIN = {"toolchain": {"channel": str}}
CONFIG = {
    "include": [(str, {"path!": str, "optional": bool})],
    "env": {"*": (str, {"value!": str, "force": bool, "relative": bool})},
    "build": {"rustc-wrapper": str, "rustc-workspace-wrapper": str, **_FLAGS},
    "target": {"*": _FLAGS},
    "profile": _PROFILES,
    "patch": {"*": _DEPENDENCIES},
    "paths": [str],
}
_WORDS = {str: "text", bool: "true or false", list: "a list", dict: "a table"}


def read(path: Path, shape: object) -> Toml:
    _check(table := read_toml(path), shape, path, ())
    return table


def _check(value: object, shape: object, path: Path, keys: tuple[str, ...]) -> None:
    def fault(cause: str) -> AsrunError:
        return AsrunError(f"'{'.'.join(keys)}' {cause}.", place(path, keys))

    choices = _by_type(shape)
    if type(value) not in choices:
        wanted = " or ".join(_WORDS[kind] for kind in choices)
        found = _WORDS.get(type(value), "a number or a date")
        hint = f". Write [[{keys[-1]}]]" if isinstance(value, dict) and shape is _TARGETS else ""
        raise fault(f"must be {wanted}, but it is {found}{hint}")
    chosen = choices[type(value)]
    if isinstance(value, str) and "\0" in value:
        raise fault("must not hold the character U+0000")
    if isinstance(value, list):
        for item in value:
            _check(item, chosen[0], path, keys)
    if isinstance(value, dict):
        for key in chosen:
            if key.endswith("!") and key[:-1] not in value:
                raise fault(f"lacks the key '{key[:-1]}'")
        for key, item in value.items():
            if "\0" in key:
                raise fault("must not hold the character U+0000")
            inner = chosen.get(key, chosen.get(f"{key}!", chosen.get("*")))
            if inner is not None:
                _check(item, inner, path, (*keys, key))


def _by_type(shape: Any) -> dict[type, Any]:
    if isinstance(shape, tuple):
        return {kind: inner for choice in shape for kind, inner in _by_type(choice).items()}
    return {shape if isinstance(shape, type) else type(shape): shape}
