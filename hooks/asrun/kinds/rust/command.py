"""The cargo command with which a reader runs a cell without asrun."""

import json
from collections.abc import Iterator

from asrun.kinds.kind import runner
from asrun.kinds.rust.config import own_files
from asrun.kinds.rust.crate import Crate
from asrun.model import Cell, Site

IN_ORDER = {"RUST_TEST_THREADS": "1"}
_EVERY_TARGET = 'target."cfg(all())"'


def cargo_command(site: Site, crate: Crate, cell: Cell) -> list[str]:
    build, target, features = cell.axes["build"], crate.target(cell), crate.features(cell)
    profile = {"debug": [], "release": ["--release"]}.get(build, ["--profile", build])
    if cell.settings.test:
        words = ["cargo", "test", "--locked", *profile, *selection(crate, cell)]
    else:
        verb = "build" if cell.settings.lib else "run"
        words = ["cargo", verb, "-q", "--locked", *profile, *target.option]
    words += ["--features", ",".join(features)] if features else []
    words += _for_device(site, crate, cell)
    serial = IN_ORDER if cell.settings.test and not IN_ORDER.keys() & cell.env else {}
    if variables := [f"{k}={value}" for k, value in (serial | cell.hardware.build_env).items()]:
        words = ["env", *variables, *words]
    return [*words, "--", *cell.args] if cell.args else words


def selection(crate: Crate, cell: Cell) -> list[str]:
    """Which tests `cargo test` is to run."""
    settings = cell.settings
    named = settings.lib or settings.bin or settings.example or settings.test_file
    return [*(crate.target(cell).option if named else []), *settings.test_filter]


def _for_device(site: Site, crate: Crate, cell: Cell) -> Iterator[str]:
    device = cell.hardware
    if device.compilation:
        yield from ("--target", device.target or "host-tuple")
    if flags := [*device.rustflags, *([f"-Clinker={device.linker}"] if device.linker else [])]:
        # Cargo ignores the flags of `build` once a `target` table has any.
        tables = [t for file in own_files(crate) for t in file.table.get("target", {}).values()]
        table = _EVERY_TARGET if any("rustflags" in table for table in tables) else "build"
        yield from _setting(f"{table}.rustflags", flags)
    if device.runner:
        yield from _setting(f"{_EVERY_TARGET}.runner", runner(site, cell, crate.folder))


def _setting(key: str, words: list[str]) -> tuple[str, str]:
    return "--config", f"{key}={json.dumps(words, ensure_ascii=False)}"
