"""Whether a new run has drifted from its record."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import zip_longest

from asrun.base.screen import drawn
from asrun.model.alignment import Alignment
from asrun.model.floats import agree, marked
from asrun.model.record import Record, trimmed
from asrun.model.schema import Tolerance
from asrun.model.steps import text_of
from asrun.model.volatile import steady, steady_text

MOST_DIFF_LINES = 200
LAST_DIGITS = Tolerance(rel=1e-6, abs=1e-12)  # for the floats in a file, by default
_MOVES = str.maketrans("␍␈␛", "\r\b\x1b")


def same_text(old: str, new: str, tolerance: Tolerance | None) -> bool:
    if old == new:
        return True
    old, new = trimmed(old), trimmed(new)
    return agree(marked(old), marked(new), tolerance) if tolerance else old == new


def same_result(
    old: Record, new: Record, tolerance: Tolerance | None, volatile: Collection[str] = ()
) -> bool:
    """Provenance is never compared."""
    old, new = steady(old, volatile), steady(new, volatile)
    # Earlier releases captured no figures. Whether a page misses one is asked elsewhere.
    if old.files and changed_files(old, new, tolerance):
        return False
    if (old.outcome, old.exit, old.origin) != (new.outcome, new.exit, new.origin):
        return False
    if old.origin:
        return same_text(old.output, new.output, None)
    # The first release kept every state of a redrawn line, with pictures of the moves between.
    readings = {old.output, drawn(old.output.translate(_MOVES))}
    return any(same_text(reading, new.output, tolerance) for reading in readings)


def changed_files(
    old: Record, new: Record, tolerance: Tolerance | None, volatile: Collection[str] = ()
) -> dict[str, str]:
    """What is to be said of each."""
    before, after = steady(old, volatile).files, steady(new, volatile).files
    if before == after:
        return {}
    from asrun.model.pictures.drift import difference  # late: most records have no files

    same = partial(same_text, tolerance=tolerance or LAST_DIGITS)
    said = dict.fromkeys(before, "it is no longer written") | dict.fromkeys(after, "it is new")
    said |= {n: difference(n, before[n], after[n], same) for n in before.keys() & after.keys()}
    return {name: said[name] for name in sorted(said) if said[name]}


def changed_steps(
    old: Record, new: Record, tolerance: Tolerance | None, volatile: Collection[str] = ()
) -> set[str]:
    """Of two records whose whole outputs agree."""

    def texts(record: Record) -> dict[str, str]:
        followed = ((name, at) for name, at in (record.steps or {}).items() if at is not None)
        return {name: steady_text(text_of(record.output, at), volatile) for name, at in followed}

    before, after = texts(old), texts(new)
    both = before.keys() & after.keys()
    return {*before, *after} - {n for n in both if same_text(before[n], after[n], tolerance)}


def unequal_lines(old: str, new: str, tolerance: Tolerance | None) -> set[int]:
    """Their numbers, from 1."""
    texts = [marked(trimmed(text)) if tolerance else trimmed(text) for text in (old, new)]
    pairs = zip_longest(*(text.split("\n") for text in texts), fillvalue="")
    return {
        number
        for number, (a, b) in enumerate(pairs, 1)
        if a != b and not (tolerance and agree(f"{a}\n", f"{b}\n", tolerance))
    }


def diff(old: Record, new: Record, volatile: Collection[str] = ()) -> list[str]:
    old, new = steady(old, volatile), steady(new, volatile)

    def lines(record: Record) -> list[str]:
        where = f"{record.origin.file}:{record.origin.line}" if record.origin else ""
        ending = where or f"{record.outcome}, exit {record.exit}"
        return [*trimmed(record.output).split("\n")[:-1], f"[{ending}]"]

    hunks = list(_hunks(lines(old), lines(new)))
    found = ["--- recorded", "+++ this run", *hunks] if hunks else []
    more = len(found) - MOST_DIFF_LINES
    return found if more <= 0 else [*found[:MOST_DIFF_LINES], f"... {more} more lines"]


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    """As in a unified diff."""

    def span(start: int, end: int) -> str:
        return f"{end}" if end - start == 1 else f"{min(start + 1, end)},{end - start}"

    for steps in Alignment(old, new).get_grouped_opcodes():
        yield f"@@ -{span(steps[0][1], steps[-1][2])} +{span(steps[0][3], steps[-1][4])} @@"
        for step, start, end, new_start, new_end in steps:
            yield from ((" " if step == "equal" else "-") + line for line in old[start:end])
            if step != "equal":
                yield from (f"+{line}" for line in new[new_start:new_end])
