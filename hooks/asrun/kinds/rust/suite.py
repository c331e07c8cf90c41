"""The tests of a crate. Cargo builds them like any program, and `driver.py` runs them."""

import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from asrun.base.errors import CannotRunError, EvidenceError
from asrun.base.processes import Exited
from asrun.kinds.artifact import Artifact, Run
from asrun.kinds.rust import driver, sources
from asrun.kinds.rust.binaries import Binary, broken, of_the_crate, own_sources, places_of
from asrun.kinds.rust.build import Build, Built
from asrun.kinds.rust.command import IN_ORDER, selection
from asrun.kinds.rust.crate import Target
from asrun.kinds.rust.diagnostics import rank, rendered, target_in
from asrun.kinds.rust.doctests import DocTests
from asrun.kinds.rust.idle import idle_command
from asrun.kinds.rust.runtime import runtime_of
from asrun.kinds.rust.units import Message, kind_in
from asrun.model import Cell, Outcome, Site

_NOISE = {
    r"(?m)^(test result: .* filtered out); finished in [\d.]+s(?=\r?$)": r"\1",
    r"(?m)^all doctests ran in [\d.]+s; merged doctests compilation took [\d.]+s\r?\n": "",
    r"(?<=[/\\]rustdoctest)[A-Za-z0-9]{6}\b": "_",
}
_RESULT = re.compile(
    r"(?m)^test result: ok\. (\d+) passed; 0 failed; (\d+) ignored; (\d+) measured; (\d+) filtered"
)
_NEEDS_THE_TARGET = re.compile(rb"CARGO_BIN_EXE|CARGO_TARGET_TMPDIR|cargo_bin|current_exe")


def ending(exited: Exited) -> tuple[str, Outcome]:
    output = exited.output
    if exited.exit == 126 and (found := re.search(rf"(?m)^{driver.NOT_STARTED}.*", output)):
        raise CannotRunError(f"{found[0]}. A device with another target needs a 'runner'.")
    for noise, kept in _NOISE.items():
        output = re.sub(noise, kept, output)
    return output.rstrip("\n"), "error" if exited.exit else "ok"


def require_a_test(cell: Cell, exited: Exited) -> None:
    """Cargo passes when a filter matches nothing."""
    results = [list(map(int, counts)) for counts in _RESULT.findall(exited.output)]
    programs = re.findall(r"(?m)^ +(?:Running|Doc-tests) ", exited.output)
    if exited.exit or len(results) < len(programs):  # a harness of its own may have run anything
        return
    matched, left_out = sum(sum(n[:-1]) for n in results), sum(n[-1] for n in results)
    if not matched and (cell.settings.test_filter or left_out):
        words = shlex.join([*cell.settings.test_filter, *cell.args])
        raise EvidenceError(
            f"`{words}` matches no test ({left_out} filtered out), so the run proves nothing. "
            "`cargo test -- --list` names the tests."
        )


class Suite:
    """The tests that `cargo test` runs for the cells of one batch."""

    def __init__(self, site: Site, build: Build, first: Cell) -> None:
        self._site, self._build, self._selection = site, build, selection(build.cargo.crate, first)
        self._filter = first.settings.test_filter
        cargo = build.cargo
        with cargo.target.locked(build.profile, cargo.processes):
            built = self._compile()
            scratch = Path(cargo.workshop.keep.enter_context(cargo.target.scratch()))
            self._binary = self._described(built, scratch)
            made = self._own(built, "compiler-artifact")
            tests = {target_in(m): Path(m["executable"]) for m in made if m["profile"]["test"]}
            self._tests = dict(sorted(tests.items(), key=lambda item: rank(item[0])))
            self._copies = [cargo.target.copy_out(at, scratch) for at in self._tests.values()]
        integrated = any(target.kind in ("test", "bench") for target in tests)
        plain = [m for m in made if kind_in(m) == "bin" and not m["profile"]["test"] and integrated]
        self._bins = {f"CARGO_BIN_EXE_{m['target']['name']}": m["executable"] for m in plain}
        self._documented = not self._selection and any(m["target"]["doctest"] for m in made)

    def artifact(self, cell: Cell, packed: bool) -> Artifact | Run:
        binary, crate = self._binary, self._build.cargo.crate
        if not binary.runtime:
            return binary.artifact(cell)
        env = IN_ORDER | self._bins | binary.runtime.environment(cell)
        docs = DocTests(self._site, self._build, cell, self._held) if self._documented else None
        if packed:
            self._require_portable()
        passed = docs.none() if docs and packed else None

        def conclude(exited: Exited) -> Run:
            if passed:
                exited = _joined(exited, replace(passed, output=""))
            elif docs and not exited.exit:
                exited = _joined(exited, docs.run())
            if not packed:  # its tests have not run yet
                require_a_test(cell, exited)
            output, outcome = ending(exited)
            return binary.run(cell, outcome, replace(exited, output=output))

        # Tests that can start the crate's binaries know them by their place in the target folder.
        in_place = self._bins and not packed
        steps = [(self._heading(target), " ".join(target.option)) for target in self._tests]
        plan = driver.plan(steps, [*self._filter, *cell.args], passed.output if passed else "")
        programs = map(str, self._tests.values() if in_place else self._copies)
        command = [*driver.start(sys.executable, driver.__file__), plan, *programs]
        found = Artifact(command, crate.folder, env, conclude, idle=binary.idle)
        return replace(found, runner_at=len(command), held=self._held if in_place else nullcontext)

    def _compile(self) -> Built:
        built = self._build.proved("test", "--no-run", *self._selection)
        if built.exited.exit and self._selection == self._filter:
            # `cargo test` stops at the first error, and which one that is depends on the timing.
            every = ["--tests"] if self._filter else ["--tests", "--examples"]
            every += ["--lib"] * bool(self._build.cargo.crate.targets["lib"] and not self._filter)
            whole = self._build.proved("build", "--keep-going", *every)
            return whole if whole.exited.exit else built
        return built

    @contextmanager
    def _held(self) -> Iterator[None]:
        """Since the build, another may have put its own files under the same names."""
        cargo = self._build.cargo
        with cargo.target.locked(self._build.profile, cargo.processes):
            if self._compile().exited.exit:
                raise EvidenceError("its sources changed while its tests ran.")
            yield

    def _own(self, built: Built, reason: str) -> list[Message]:
        found = of_the_crate(self._build.cargo, built.messages, reason)
        return [message for message in found if kind_in(message) != "custom-build"]

    def _described(self, built: Built, scratch: Path) -> Binary:
        cargo, said = self._build.cargo, self._own(built, "compiler-message")
        files = own_sources(cargo, sources.from_units(built.messages, cargo.crate.workspace[0]))
        proofs = [proof for _, proof in built.proofs]
        binary = Binary(cargo, files, proofs, places_of(cargo, built.messages, scratch))
        if failed := {target_in(m) for m in said if m["message"]["level"] == "error"}:
            errors = rendered([message for message in said if target_in(message) in failed])
            others = rendered([message for message in said if target_in(message) not in failed])
            return replace(binary, errors=errors.rstrip("\n"), warnings=others)
        if built.exited.exit:
            raise broken(cargo, built)
        runtime = runtime_of(cargo, built.messages, scratch)
        idle = cache(partial(idle_command, cargo))
        return replace(binary, runtime=runtime, idle=idle, warnings=rendered(said))

    def _heading(self, target: Target) -> str:
        path = self._build.cargo.crate.relative(target.path)
        return path if target.kind in ("test", "bench") else f"unittests {path}"

    def _require_portable(self) -> None:
        for path in sorted(path for path in self._binary.files if path.suffix == ".rs"):
            if found := _NEEDS_THE_TARGET.search(path.read_bytes()):
                raise CannotRunError(
                    f"{path.name} uses {found[0].decode()}, and a pack has no target folder. "
                    "Choose other tests with 'lib', 'bin' or 'example'."
                )


def _joined(first: Exited, second: Exited) -> Exited:
    seen = first.touches is not None and second.touches is not None
    touches = [*(first.touches or ()), *(second.touches or ())] if seen else None
    return Exited(second.exit, first.output + second.output, touches)
