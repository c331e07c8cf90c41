"""`python3 job.pyz -o results.json`."""

from __future__ import annotations

import argparse
import json
import lzma
import sys
import zipfile
from contextlib import closing
from pathlib import Path
from typing import Any

from asrun.base.errors import AsrunError
from asrun.base.processes import Processes
from asrun.base.signals import interruptible
from asrun.run.pack.job.keeper import KeptProcesses
from asrun.run.pack.job.launcher import Launcher
from asrun.run.pack.job.results import is_whole, read_entries, sealed, write_entries
from asrun.run.pack.job.tree import Tree

# Endings that may be this machine's doing, so that the next run of the pack tries again.
_CUT_OFF, _NOT_STARTED = (-9, -15, -1), (126, 127)
_ABOUT = "Run the cells of this pack. Scripts run with the Python that runs the pack."


def main(archive: zipfile.ZipFile, work: Path) -> int:
    parser = argparse.ArgumentParser(description=_ABOUT)
    parser.add_argument(
        "-o", "--output", type=Path, default="results.json", help="default: %(default)s"
    )
    output = parser.parse_args().output
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)  # type: ignore[union-attr]
    try:
        with interruptible(), closing(KeptProcesses(work)) as processes:
            return _run(archive, work, processes, output)
    except (zipfile.BadZipFile, lzma.LZMAError, EOFError):
        print(f"error: {archive.filename} is damaged. Copy it here again.", file=sys.stderr)
    except (AsrunError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        print(f"Interrupted. Run it again to go on from {output}.", file=sys.stderr)
        return 130
    return 2


def _run(archive: zipfile.ZipFile, work: Path, processes: Processes, output: Path) -> int:
    job = json.loads(lzma.decompress(archive.read("job.xz")))
    plan, total = job["plan"], len(job["orders"])
    done = _so_far(output, plan["seal"])
    orders = {name: order for name, order in job["orders"].items() if name not in done}
    cells = f"{total} {'cell' if total == 1 else 'cells'}"
    print(f"This pack runs {cells}, and {output} has {total - len(orders)} of them.")
    tree = Tree(work, archive.open("pool.xz"))
    tree.arrange(job["sources"])
    launchers = {
        name: Launcher(processes, tree.root, plan["top"], order) for name, order in orders.items()
    }
    probes = {launcher.order["device"]: launcher for launcher in launchers.values()}
    hardware = {}
    for device, launcher in probes.items():
        try:
            hardware[device] = launcher.hardware()
        except AsrunError as error:
            print(f"error: this machine has no device '{device}': {error}", file=sys.stderr)
    if probes and not hardware:
        return 2
    output.parent.mkdir(parents=True, exist_ok=True)
    write_entries(output, [plan, *done.values()])
    for name, launcher in launchers.items():
        if (device := launcher.order["device"]) in hardware:
            print(f"[{len(done) + 1}/{total}] {name}: ", end="", flush=True)
            tree.arrange({**job["sources"], **job["files"][launcher.order["files"]]})
            head = {"cell": name, "pack": plan["seal"], "hardware": hardware[device]}
            entry = done[name] = sealed({**head, **launcher.result()})
            write_entries(output, [plan, *done.values()])
            print(_ending(entry))
    ran = sum(map(_ran, done.values()))
    print(f"{ran} of {cells} ran. Take {output} home, and run `asrun unpack` on it.")
    return 2 if len(hardware) < len(probes) else int(ran < total)


def _so_far(output: Path, pack: str) -> dict[str, dict[str, Any]]:
    """The cells that need not run again."""
    if not output.exists() or not output.stat().st_size:
        return {}
    entries = [entry for entry in read_entries(output)[0] if is_whole(entry)]
    if {entry.get("pack", entry["seal"]) for entry in entries} != {pack}:
        cause = "it is not this pack's results file, and would be lost. Name another with -o."
        raise AsrunError(cause, output)
    return {entry["cell"]: entry for entry in entries if _ran(entry)}


def _ran(entry: dict[str, Any]) -> bool:
    return "exit" in entry and entry["exit"] not in _CUT_OFF + _NOT_STARTED


def _ending(entry: dict[str, Any]) -> str:
    if "exit" not in entry:
        return str(entry["cause"])
    said = entry["output"].strip().splitlines()[:1] if entry["exit"] in _NOT_STARTED else []
    return ": ".join([f"exit {entry['exit']}", *said])
