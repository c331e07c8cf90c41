"""One `cargo build` whose artifacts are proved to come from the present sources."""

import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from asrun.base import environment
from asrun.base.errors import EvidenceError
from asrun.base.files import digest_of, normal, now, saved_since
from asrun.base.observation import WRITES, Branch, Touch
from asrun.base.processes import Exited
from asrun.kinds.rust import package, sources
from asrun.kinds.rust.cargo import Cargo, messages_of
from asrun.kinds.rust.config import own_files
from asrun.kinds.rust.crate import Target
from asrun.kinds.rust.ledger import Ledger, Proof, prove
from asrun.kinds.rust.units import Message, Unit, local_units

ATTEMPTS = 4


@dataclass(frozen=True)
class Built:
    exited: Exited
    messages: list[Message]
    proofs: list[tuple[Unit, Proof]]

    def behind(self, target: Target) -> list[Proof]:
        """Of the program itself, and of all that is no program."""
        return [
            proof
            for unit, proof in self.proofs
            if not unit.is_program or (unit.target and unit.target["name"] == target.name)
        ]


@dataclass
class Build:
    cargo: Cargo
    profile: str
    features: Collection[str]
    roots: Collection[Path]  # where the repository's files lie
    listed: Collection[Path]  # under `inputs`
    observe: bool
    usual: str = "dev"  # cargo's name for the debug build: `test` for tests

    def __post_init__(self) -> None:
        self._profile = f"--profile={self.usual if self.profile == 'debug' else self.profile}"
        package = f"--package={self.cargo.crate.name}"
        self.options = self._profile, package, f"--features={','.join(self.features)}"

    @cached_property
    def _ledger(self) -> Ledger:
        """Read at the first build, since only then is the target folder locked."""
        return Ledger(self.cargo.target.own / f"{self.profile}.proofs.json")

    def run(self, targets: Collection[Target]) -> Built:
        return self.proved("build", "--keep-going", *("=".join(t.option) for t in targets))

    def proved(self, *words: str) -> Built:
        """Any cargo command that only compiles."""
        options = [*words, "--message-format=json", *self.options]
        for _ in range(ATTEMPTS):
            began = now()
            if self.observe:
                exited, branches = self.cargo.observed(self.roots, *options)
            else:
                exited, branches = self.cargo.call(*options), {}
            messages = messages_of(exited)
            proofs = list(self._proofs(messages, branches, began))
            if not (doubted := {unit.name for unit, proof in proofs if not proof}):
                return Built(exited, messages, [(unit, proof) for unit, proof in proofs if proof])
            self.cargo.call("clean", self._profile, *(f"--package={name}" for name in doubted))
        raise EvidenceError("its sources changed during each of four builds.")

    def _proofs(
        self, messages: list[Message], branches: dict[int, Branch], began: float
    ) -> Iterator[tuple[Unit, Proof | None]]:
        units = list(local_units(messages))
        everything = [touch for branch in branches.values() for touch in branch.touches]
        writes = [t for t in everything if t.action in WRITES]
        written = {os.path.normpath(touch.path) for touch in writes}
        written |= set(map(os.path.dirname, written))
        new: dict[str, Proof] = {}
        for unit, fresh in units:
            context, known = self._context(unit), self._ledger.get(unit.stamp)
            if fresh is None:
                fresh = bool(known) or not (unit.made and saved_since(unit.made, began))
            if fresh:
                yield unit, known if known and self._trusts(known, context, branches) else None
                continue
            seen = unit.touches(branches)
            touches = self._reported(units) if seen is None else self._lasting(seen, written)
            proof = prove(touches, context, seen is not None, began, written)
            new |= {unit.stamp: proof} if unit.stamp else {}
            yield unit, proof
        self._ledger.add(new)

    def _trusts(self, proof: Proof, context: str, branches: dict[int, Branch]) -> bool:
        """An unobserved build may have read anything, so it does only where nothing better can."""
        workshop = self.cargo.workshop
        exact = {touch.path for touch in proof.touches if touch.action != "read"}
        unlisted = set(map(str, self.listed)) - exact
        doubtful = not proof.observed and any((workshop.thorough, branches, unlisted))
        recent = proof.built >= workshop.began
        return proof.context == context and (recent or not doubtful) and proof.holds()

    def _context(self, unit: Unit) -> str:
        """What build scripts and macros can read from the environment, unknown to cargo."""
        crate = self.cargo.crate
        about = [package.variables(own) for own in crate.local if own.folder.samefile(unit.folder)]
        configs = [file.table for file in own_files(crate)]
        return digest_of([about, configs, environment.inherited(self.cargo.pass_env)])

    def _reported(self, units: list[tuple[Unit, bool | None]]) -> list[Touch]:
        """In place of observation: what cargo and the manifest say of the whole build."""
        files = sources.from_text(Path(u.target["src_path"]) for u, _ in units if u.target)
        for unit, _ in units:
            if unit.is_program and unit.made and unit.made.with_suffix(".d").exists():
                files |= sources.from_dep_info(unit.made)
        touches = self._own([Touch("read", str(path)) for path in sorted(files)])
        return touches + [Touch("list" if p.is_dir() else "look", str(p)) for p in self.listed]

    def _lasting(self, seen: list[Touch], written: set[str]) -> list[Touch]:
        """A file outside the repository is no input, but `check` must see it change."""
        own = set(self._own(seen))
        read = (touch for touch in seen if (touch.action, touch.found) == ("read", "file"))
        target = str(self.cargo.target.path)
        others = {t for t in read if t.path not in written and not t.path.startswith(target)}
        return [touch for touch in seen if touch in own or touch in others]

    def _own(self, touches: list[Touch]) -> list[Touch]:
        """Those in the repository. Generated files belong to the machine."""
        tops = tuple(f"{root}{os.sep}" for root in self.roots)
        target = f"{self.cargo.target.path}{os.sep}"
        return [
            touch
            for touch in touches
            for path in [f"{normal(Path(touch.path))}{os.sep}"]
            if path.startswith(tops) and not path.startswith(target)
        ]
