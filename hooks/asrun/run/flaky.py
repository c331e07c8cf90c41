"""Running cells several times, to find those whose result varies and to say what cures it."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from os.path import commonprefix

from asrun.model import Cell, Record, Tolerance
from asrun.model.compare import changed_files, diff, same_result, same_text, unequal_lines
from asrun.model.record import trimmed
from asrun.model.volatile import steady
from asrun.records import Result

Results = Generator[Result, None, None]
MOST_LINES = 10
_WORD = re.compile(r"[-+]?[\w.]+(?:[-+:]\w[\w.]*)*|.")  # a number, a date or an id stays whole
_SEED = "If the program draws random numbers, give it a seed."


def repeated(
    run: Callable[[Sequence[Cell]], Results], cells: Sequence[Cell], times: int
) -> Results:
    """One result for each cell, after its last run."""
    runs: dict[Cell, list[Result]] = defaultdict(list)
    while cells:
        with closing(run(cells)) as results:
            for result in results:
                runs[result.cell].append(result)
                if result.fault in ("broken", "skipped"):
                    del runs[result.cell]
                    yield result
                elif len(runs[result.cell]) == times:
                    yield _agreed(runs.pop(result.cell))
        cells = list(runs)


def _agreed(results: list[Result]) -> Result:
    cell = results[0].cell
    records = [steady(r.record, cell.settings.volatile) for r in results if r.record]
    failures = [result.message for result in results if not result.record]
    if not records:
        return results[0]
    others = [r for r in records if not same_result(records[0], r, cell.settings.tolerance)]
    if failures:
        details = [f"{len(failures)} of them failed:", *failures[0].split("\n"), _SEED]
    elif others and (files := changed_files(records[0], others[0], cell.settings.tolerance)):
        details = [*(f"{name}: {how}." for name, how in files.items()), _SEED]
    elif others:
        details = _variation(cell, [records[0], *others])
    else:
        return results[0]
    headline = f"{cell.place()}: {cell.name} varies over {len(results)} runs, and is not recorded."
    return Result(cell, None, "flaky", "\n    ".join([headline, *details]))


def _variation(cell: Cell, records: list[Record]) -> list[str]:
    length = max(trimmed(record.output).count("\n") for record in records)
    outputs = [record.output.split("\n") for record in records]
    outputs = [lines[: min(length, len(lines) - 1)] for lines in outputs]
    if len({record.exit for record in records}) > 1:
        return [*diff(records[0], records[1])[2:], _SEED]
    if len({len(lines) for lines in outputs}) > 1:  # more digits can make an array wrap
        return [*diff(records[0], records[1])[2:], _SEED, *_tolerance(records)]
    rows = [list(dict.fromkeys(row)) for row in zip(*outputs, strict=True)]
    first, tolerance = records[0].output, cell.settings.tolerance
    unequal = {n for other in records[1:] for n in unequal_lines(first, other.output, tolerance)}
    varying = {number: row for number, row in enumerate(rows, 1) if number in unequal}
    details = [
        f"line {number}: {line}"
        for number, row in list(varying.items())[:MOST_LINES]
        for line in row[:3]
    ]
    if len(varying) > MOST_LINES:
        details.append(f"... and {len(varying) - MOST_LINES} more lines")
    if all(sorted(lines) == sorted(outputs[0]) for lines in outputs):
        return [*details, "Only their order varies. Sort them, or print from one thread."]
    steady = [row[0] for number, row in enumerate(rows, 1) if number not in varying]
    rows = list(varying.values())
    cures = *_tolerance(records), *_masks(cell, rows, steady), *_volatile(cell, rows)
    return [*details, _SEED, *cures]


def _tolerance(records: list[Record]) -> list[str]:
    for digits in range(12, 2, -1):
        tight = Tolerance(rel=math.pow(10, -digits))
        if all(same_text(records[0].output, record.output, tight) for record in records):
            # Ten times what these few runs needed.
            return [f"If it is rounding, set: tolerance = {{ rel = 1e-{digits - 1} }}"]
    return []


def _volatile(cell: Cell, varying: list[list[str]]) -> list[str]:
    """If each line that varies is `key: value`, with the same key in every run."""
    rows = [{line.strip().partition(": ")[:2] for line in row} for row in varying]
    if not rows or any(len(row) > 1 or not min(row)[1] for row in rows):
        return []
    keys = json.dumps(
        sorted({*cell.settings.volatile, *(min(row)[0] for row in rows)}), ensure_ascii=False
    )
    return [f"To show such a value as it was measured, set instead: volatile = {keys}"]


def _masks(cell: Cell, varying: list[list[str]], steady: list[str]) -> list[str]:
    ends = {_mask(*pair): pair for pair in map(_shared_ends, varying)}
    patterns = dict.fromkeys([*cell.settings.mask, *ends])
    new = [pair for pattern, pair in ends.items() if pattern not in cell.settings.mask]
    if not 0 < len(new) <= MOST_LINES or any(
        line.startswith(head) and line.endswith(tail) and len(line) > len(head) + len(tail)
        for head, tail in new
        for line in steady
    ):
        return ["If it is a timing or the like, print it after a label of its own, and mask that."]
    listed = ", ".join(
        json.dumps(p, ensure_ascii=False) if "'" in p else f"'{p}'" for p in patterns
    )
    return [f"If it is a timing or the like, set: mask = [{listed}]"]


def _shared_ends(row: list[str]) -> tuple[str, str]:
    """The words that all runs share at either end of a line."""
    words = [_WORD.findall(line) for line in row]
    head = commonprefix(words)  # noqa: RUF071 - of lists, so word by word
    ends = [line[len(head) :][::-1] for line in words]
    tail = commonprefix(ends)[::-1]  # noqa: RUF071
    return "".join(head), "".join(tail)


def _mask(head: str, tail: str) -> str:
    before, after = (re.escape(part).replace("\\ ", " ") for part in (head, tail))
    return f"^{before}(.+){after}$"
