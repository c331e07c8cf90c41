"""Asks the table's three programs for one line at a time."""

import contextlib
import io
import json
import os
import re
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from asrun.base.target import target_folder
from asrun.page.parity.line import Line, parse
from explore import ROOT
from keyed import show
from ops.inputs import Input
from ops.row import Row

CRATES = {"candle": "pita-t", "burn": "pita-b"}


def reference(row: Row, input: Input) -> Line:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        show(row.key(input), partial(row.run, input))
    return parse(printed.getvalue())


def build(library: str) -> str:
    """The path of the library's program, built for the CPU in debug."""
    command = f"cargo build --quiet -p {CRATES[library]} --bin ops_{library}".split()
    with tempfile.TemporaryDirectory() as folder:
        _copy_sources(library, Path(folder))
        built = subprocess.run(
            [*command, "--message-format=json-render-diagnostics", "--target-dir", target_folder()],
            cwd=folder,
            stdout=subprocess.PIPE,
        )
    if built.returncode:
        raise SystemExit(f"error: cargo could not build ops_{library}.")
    paths = (json.loads(message).get("executable") for message in built.stdout.splitlines())
    return str(next(filter(None, paths)))


def _copy_sources(library: str, to: Path) -> None:
    """In the checkout, cargo lists every binary, so each new one would make the search stale."""
    crates, crate = ROOT / "crates", CRATES[library]
    for name in ("shared", f"{crate}/src/bin/ops_{library}"):
        shutil.copytree(crates / name, to / name, copy_function=shutil.copy)
    for name in (
        "Cargo.lock",
        *(f"{crate}/{f}" for f in ("Cargo.toml", "src/lib.rs", "src/keyed.rs")),
    ):
        shutil.copy(crates / name, to / name)
    shutil.copy(ROOT / "rust-toolchain.toml", to)
    # cargo keeps the locked versions, and drops those that only the other members need.
    workspace = (crates / "Cargo.toml").read_text("utf-8")
    (to / "Cargo.toml").write_text(
        re.sub(r"members = .*", f'members = ["{crate}"]', workspace), "utf-8"
    )


class Library:
    """A program that stays alive between questions, and starts again after a crash."""

    def __init__(self, name: str, program: str) -> None:
        self.name, self._program = name, program
        self._start()

    def ask(self, row: Row, input: Input) -> Line:
        process = self._process
        assert process.stdin and process.stdout
        print(f"{row.group} {row.name}@{input}", file=process.stdin, flush=True)
        lines = []
        while (text := process.stdout.readline()) != "\n":
            if not text:
                self.close()
                self._start()
                return parse(f"{row.key(input)}: panic the process ended ({process.returncode})")
            lines.append(parse(text))
        # It also prints the absences of the whole group.
        for line in lines:
            if line.name == row.name:
                return line
        raise SystemExit(f"error: ops_{self.name} prints nothing for {row.key(input)}.")

    def close(self) -> None:
        self._process.communicate()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [self._program, "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            # The tensors are too small for threads, and a backtrace would slow each error.
            env=os.environ
            | {"ASRUN_DEVICE": "cpu", "RAYON_NUM_THREADS": "1", "RUST_BACKTRACE": "0"},
        )
