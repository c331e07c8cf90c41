"""What a record depends on, worked out from the repository alone."""

import errno
import os
from collections.abc import Iterable
from pathlib import PurePosixPath

from asrun.base.files import MISSING, digest, digest_of, found_at, unbraced
from asrun.kinds import kind_of
from asrun.kinds.python.modules import modules_now
from asrun.kinds.python.pins import Pins
from asrun.model import Cell, Input, Record, Site
from asrun.records.absent import appeared


def inputs_now(site: Site, cell: Cell, keys: Iterable[Input]) -> dict[Input, str]:
    """These inputs and those that the cell's kind declares, as they are now."""
    kind = kind_of(site, cell)
    declared, implied = kind.declared(cell), kind.implied(cell)
    others = (key for key in keys if key not in declared)
    return {key: implied.get(key) or input_now(site, key) for key in others} | declared


def changed_inputs(site: Site, cell: Cell, record: Record) -> tuple[str, ...]:
    """Each in the words of a message."""

    def holds(key: Input, now: str) -> bool:
        if key.kind == "pin":
            return site.part(Pins).allows(key.name, record)
        return now == record.inputs.get(key)

    now = inputs_now(site, cell, record.inputs)
    changed = sorted(key for key in now if not holds(key, now[key]))
    return tuple(dict.fromkeys(describe(site, cell, key) for key in changed))


def unlisted_inputs(old: Record, new: Record) -> tuple[str, ...]:
    """What a new run touched that the old record does not vouch for."""
    listed = {key.name for key in old.inputs if key.kind == "folder"}

    def is_covered(key: Input) -> bool:
        if key in old.inputs or key.kind not in ("file", "entry", "folder"):
            return True  # what libraries and the importer try varies by machine
        return key.kind == "entry" and str(PurePosixPath(key.name).parent) in listed

    return tuple(dict.fromkeys(key.name for key in sorted(new.inputs) if not is_covered(key)))


def input_now(site: Site, key: Input) -> str:
    path = os.path.join(site.root, key.name)
    match key.kind:
        case "file":
            return digest(path)
        case "entry" if os.path.islink(path):
            return digest_of([_state(path), os.readlink(path)])
        case "entry":
            return _state(path)
        case "folder":
            return site.repository.names_in(site.located(key.name)) or MISSING
        case "absent":
            return "found" if appeared(site, key.name) else _state(path)
        case "modules":
            return modules_now(site, key.name)
        case "pin":
            return site.part(Pins).now(key.name)
        case "written" | "untracked":  # only noted, for `handover`
            return "-"
    return MISSING


def _state(path: str) -> str:
    """A program can tell a missing path from one below a file, or behind a loop of links."""
    try:
        os.stat(path)
    except OSError as error:
        blocked = {errno.ENOTDIR: "below-a-file", errno.ELOOP: "looping"}
        return blocked.get(error.errno or 0, MISSING)
    return found_at(path)


def describe(site: Site, cell: Cell, key: Input) -> str:
    match key.kind:
        case "settings" if cell.hardware.compilation or cell.hardware.runner:  # one digest for both
            return f"the device {cell.device} in asrun.toml or {key.name}"
        case "fence":
            return "its code"
        case "folder":
            return f"the list of files in {key.name}"
        case "tests":
            return f"the tests of {key.name}"
        case "versions":
            return f"the version set {key.name}"
        case "absent":
            return ", ".join(appeared(site, key.name)) or str(PurePosixPath(key.name).parent)
        case "modules":
            return f"the modules in {PurePosixPath(unbraced(key.name)[0])}"
        case "pin":
            pin = site.part(Pins).get(key.name)
            return f"the pin of {key.name}" + (f" in {site.relative(pin.path)}" if pin else "")
    return key.name
