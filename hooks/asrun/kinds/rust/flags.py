"""The compiler flags that cargo would choose if it read the repository's configuration alone."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from asrun.base.processes import Bounds, Processes
from asrun.kinds.rust.config import ConfigFile
from asrun.kinds.rust.toolchain import Toolchain


def rustflags(files: list[ConfigFile], key: str = "rustflags") -> dict[str, list[str]]:
    """By the name of their `target` table, and under "" those of `build`."""
    found: dict[str, list[str]] = defaultdict(list)
    for file in files:
        tables = {**file.table.get("target", {}), "": file.table.get("build", {})}
        for name, table in tables.items():
            if isinstance(flags := table.get(key), str):
                found[name] = flags.split()
            elif flags:  # lists add up, and a text replaces another
                found[name] += flags
    return found


def chosen_flags(
    files: list[ConfigFile],
    target: str,
    folder: Path,
    toolchain: Toolchain,
    processes: Processes,
    added: Sequence[str] = (),
    key: str = "rustflags",
) -> list[str]:
    """Those of all `target` tables that apply, and only failing these the ones of `build`.

    The `added` ones follow, and count for the tables' conditions.
    """
    flags = rustflags(files, key)

    def holds(condition: str) -> bool:
        """The conditions are Rust's own, so rustc decides. Earlier flags may set a `cfg`."""
        with tempfile.TemporaryDirectory() as scratch:
            source = Path(scratch, "condition.rs")
            text = f'#![no_std] #[cfg(not{condition.removeprefix("cfg")})] compile_error!("");'
            source.write_text(text, "utf-8")
            command = ["rustc", str(source), "--crate-type=lib", "--emit=metadata"]
            command += [f"--out-dir={scratch}", f"--target={target}", "--cap-lints=allow"]
            command += [*(flags[target] or flags[""]), *added]
            return not processes.run(command, folder, toolchain.env, Bounds(60)).exit

    conditions = [name for name in sorted(flags) if name.startswith("cfg(") and holds(name)]
    chosen = [flag for name in (target, *conditions) for flag in flags[name]] or flags[""]
    return [*chosen, *added]
