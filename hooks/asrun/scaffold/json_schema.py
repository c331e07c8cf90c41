"""JSON Schemas of manifests and of `asrun.toml`, for editors."""

import json
from typing import Any

import msgspec

from asrun.schema import Config, Program

KINDS: dict[str, Any] = {"manifest": dict[str, Program], "config": Config}
FOLDER = "schemas"

# What editors show beside a key. Where tables mean different things by one, it has its table.
_DESCRIPTIONS = {
    "script": "The Python script, relative to this file. It runs in its own folder.",
    "crate": "The folder of the crate's Cargo.toml, relative to this file.",
    "bin": "The crate's binary. Default: its only one.",
    "example": "The crate's example, instead of a binary.",
    "devices": "The devices to run on. Each but cpu is defined in asrun.toml.",
    "builds": "Cargo's builds: debug, release or a profile of your own.",
    "expect": 'The outcome, for all cells or by selector: { "cpu debug" = "panic" }.',
    "args": "The program's arguments. Default: the case's name.",
    "env": "Environment variables to set.",
    "pass_env": "Variables to take from your environment, by name or glob.",
    "features": "Cargo features to turn on.",
    "timeout": "Seconds that a program may run.",
    "tolerance": "How far a printed float may move before it counts as drift.",
    "inputs": "Globs of files that the result depends on and asrun cannot discover.",
    "mask": "Regular expressions for text that varies. With a group, only that is masked.",
    "cases": "Runs of the program, by name. A case may set any key of its program.",
    "quotes": "Excerpts of locked dependencies, by name.",
    "rel": "A fraction of the larger number.",
    "abs": "An absolute difference.",
    "file": "The package's name, then the path in it: candle-core/src/op.rs.",
    "start": "Text on the first line. It must be on one line only, unless 'after' is set.",
    "end": "Text on the last line. Default: the excerpt is one line.",
    "after": "Text on one line only; 'start' is looked for from there on.",
    "label": 'The name on pages: one text, or one for each language: { en = "GPU" }.',
    "probe": "A command as a list. Exit 0 means that the device is here.",
    "Device.features": "Cargo features for this device, in the crates that have them.",
    "Config.devices": "The devices, by name. cpu needs no entry.",
    "limits": "Limits of time and output.",
    "build_timeout": "Seconds that a cargo call may run.",
    "output": "Bytes that a program may print.",
    "fork": "Whether scripts may run in forks of a process that has their imports loaded.",
    "preload": "Submodules for that process to import too, such as torch.nn.",
}


def json_schema(kind: str) -> str:
    """Draft 7, which TOML editors read."""
    (root,), tables = msgspec.json.schema_components(
        [KINDS[kind]], ref_template="#/definitions/{name}"
    )
    for name, table in tables.items():
        for key, entry in table["properties"].items():
            described = _DESCRIPTIONS.get(f"{name}.{key}") or _DESCRIPTIONS.get(key)
            table["properties"][key] = _for_toml(entry) | {"description": described or ""}
    if "$ref" in root:
        root = tables.pop(KINDS[kind].__name__)
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", **root, "definitions": tables}
    return json.dumps(schema, indent=2) + "\n"


def schema_files() -> dict[str, str]:
    """By path from the folder of manifests."""
    return {f"{FOLDER}/{kind}.json": json_schema(kind) for kind in KINDS}


def pointer(kind: str) -> str:
    """The comment at a file's top by which an editor finds the schema."""
    return f"#:schema ./{FOLDER}/{kind}.json"


def _for_toml(entry: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null. Draft 7 ignores what stands beside a $ref, so that is wrapped."""
    entry = {key: value for key, value in entry.items() if value is not None}
    if "$ref" in entry:
        return {"anyOf": [{"$ref": entry["$ref"]}]}
    choices = [choice for choice in entry.pop("anyOf", ()) if choice != {"type": "null"}]
    if len(choices) == 1 and "$ref" not in choices[0]:
        return entry | dict(choices[0])
    return entry | ({"anyOf": choices} if choices else {})
