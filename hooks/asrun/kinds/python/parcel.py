"""A script for another machine's Python, and what it turns out to have used there."""

import json
import os
from pathlib import Path

import msgspec
from packaging.utils import canonicalize_name as canonical

from asrun.base.errors import CannotRunError, EvidenceError
from asrun.base.observation import Touch
from asrun.kinds.artifact import Run
from asrun.kinds.kind import Kind
from asrun.kinds.parcel import PYTHON, Parcel, Receipt, away
from asrun.kinds.python import Python
from asrun.kinds.python.imports import used_packages
from asrun.kinds.python.interpreter import own_file, surroundings
from asrun.kinds.python.missing import require_no_missing
from asrun.kinds.python.pins import Pins
from asrun.kinds.python.pins.pin import Pin
from asrun.kinds.python.script import Script
from asrun.kinds.python.survey import Survey
from asrun.kinds.python.trace import TRACER
from asrun.kinds.python.versions import locked_versions
from asrun.kinds.versions import VersionSet
from asrun.model import Cell, Outcome

_TRACER, _TRACE = Path("/.asrun/tracer"), Path("/.asrun/trace")
_SURVEYOR = Path("/.asrun/surveyor.py")


def parcel(kind: Kind, cell: Cell) -> Parcel:
    path, (script, _, tops) = kind.source(cell), surroundings(kind, cell, cell.env)
    pins, names = _firm(kind, cell), ("python", *sorted(map(canonical, script.imports)))
    firm = {name: pins[name] for name in names if name in pins}
    needs = json.dumps({"script": path.name, "pins": firm, "imports": script.leading})
    surveyor = [PYTHON, "-E", "-B", away(_SURVEYOR)]
    return Parcel(
        [PYTHON, path.name, *cell.args],
        path.parent,
        cell.env
        | script.steps
        | {"ASRUN_TOP": "\n".join(map(away, tops)), "ASRUN_TRACE": away(_TRACE)},
        Run("", "ok", 0, {}),
        {
            **{_TRACER / module.name: module for module in sorted(TRACER.glob("*.py"))},
            _SURVEYOR: Path(__file__).with_name(_SURVEYOR.name),
            _TRACE: Path(os.devnull),
        },
        {"PYTHONPATH": [away(_TRACER)]},
        [*surveyor, "check", needs],
        [*surveyor, "survey", away(_TRACE)],
        idle=[PYTHON, "-c", "pass"],
    )


def conclude(kind: Kind, cell: Cell, receipt: Receipt) -> Run:
    exited, (script, search, _) = receipt.exited, surroundings(kind, cell, cell.env)
    try:
        survey = msgspec.convert(receipt.survey, Survey)
    except msgspec.ValidationError as error:
        raise EvidenceError(f"its result is damaged: {error}.") from None
    traced = survey.traced(receipt.here)
    files, modules = traced.files | own_file(kind, cell), set(traced.names("i"))
    if VersionSet.of(kind.site, cell):
        if exited.exit:
            require_no_missing(exited.output, modules, files, survey)
        used, versions = set[str](), _of_the_set(kind, cell, script, modules, survey)
    else:
        used, versions = used_packages(script, modules, files, exited, kind.site.part(Pins), survey)
    touches = list(traced.touches(exited.touches or [], search))
    if exited.touches is None:  # `files` lacks those that have been removed here since
        touches += [Touch("read", name) for name in {*traced.names("r")} - {*traced.names("w")}]
    outcome: Outcome = "error" if exited.exit else "ok"
    ending = exited.output, outcome, exited.exit, versions, files, frozenset(used), survey.places
    return Run(*ending, touches=touches, observed=exited.touches is not None)


def _firm(kind: Kind, cell: Cell) -> dict[str, tuple[str, list[str]]]:
    """What pins a package on every machine, and the versions of which it must have one."""
    pins, versions = kind.site.part(Pins), VersionSet.of(kind.site, cell)
    firm = {}
    for name in ["python"] if versions else pins.by_name:
        found = pins.deciding(name)
        if found and all(pins.is_firm(pin) and pin.installs and not pin.marker for pin in found):
            firm[name] = found[0].path.name, [pin.version for pin in found]
    if versions:
        locked = locked_versions(versions, kind.site.part(Python).lock(cell))
        firm |= {name: (f"the version set {versions.name}", own) for name, own in locked.items()}
    return firm


def _of_the_set(
    kind: Kind, cell: Cell, script: Script, modules: set[str], survey: Survey
) -> dict[str, str]:
    """What the script or the set names must be as locked. The rest came with those on that
    machine, so the record names each that differs."""
    imported, firm = survey.providers(modules), _firm(kind, cell)
    named = {"python", *survey.providers(modules & script.imports)}
    versions = VersionSet(kind.site, cell.version)
    named |= imported.intersection(map(canonical, versions.packages))
    for name in sorted(versions.loose.intersection(map(canonical, modules)) - {*survey.versions}):
        # torch goes on without numpy, and warns: not what the set's own environment would print.
        raise CannotRunError(f"the version set {cell.version} names {name}, but it ran without.")
    for name in sorted({"python", *imported} & firm.keys()):
        (source, wanted), version = firm[name], survey.version(name)
        if name == "python":  # a record names no patch level
            wanted = [".".join(pin.split(".")[:2]) for pin in wanted]
        if not any(Pin(name, pin, Path(), Path()).admits(version) for pin in wanted):
            if name in named:
                raise CannotRunError(f"{source} pins {name}=={wanted[0]}, but {version} ran.")
            named.add(name)
    return {name: survey.version(name) or "unknown" for name in named}
