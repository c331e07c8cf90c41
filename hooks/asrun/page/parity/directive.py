"""The `parity` directive, and for claims `verdict` and `support`."""

import re
from collections.abc import Mapping, Sequence

from asrun.base.errors import AsrunError, require_known
from asrun.model import EVERY, Choice, Selector
from asrun.model.axes import listed
from asrun.page.directives.value import Fact
from asrun.page.evidence import Evidence
from asrun.page.operand import UNKNOWN, Term
from asrun.page.parity.calls import Sources
from asrun.page.parity.causes import read_causes
from asrun.page.parity.example import read_examples
from asrun.page.parity.feed import Feed, read_feed
from asrun.page.parity.picker import Picker, menu_of
from asrun.page.parity.row import Answer, Row, answer_of, compare
from asrun.page.parity.side import Side, read_side
from asrun.page.parity.table import Table
from asrun.page.parity.variant import chosen_by, read_variant
from asrun.page.parity.verdicts import SUPPORTS, VERDICTS, gravest
from asrun.records import Status

Names = dict[str, str] | None


class Verdict(Term):
    what, known = "verdict", VERDICTS


class Support(Term):
    what, known = "kind of support", SUPPORTS


def parity(
    evidence: Evidence,
    *addresses: str,
    where: Selector = EVERY,
    on: str | None = None,
    absent: Names = None,
    rows: Choice = None,
    verdict: Choice = None,
    support: Choice = None,
    notes: Names = None,
    labels: Names = None,
    aliases: Names = None,
    inputs: str = "",
    examples: Names = None,
    fixes: Names = None,
    causes: str = "",
    searched: str = "",
    json: str = "",
    variants: bool = False,
) -> Table:
    if json and not re.fullmatch(r"\w[\w.-]*\.json", json):
        raise AsrunError(f"json={json!r} must be a file's name without a folder, as in 'ops.json'.")
    sides = _sides(evidence, addresses, where, on, absent)
    found = compare(sides)
    names, verdicts, supports = map(listed, (rows, verdict, support))
    require_known("verdict", verdicts, VERDICTS)
    require_known("kind of support", supports, SUPPORTS)
    if current := all(side.current for side in sides):
        noted = " ".join(notes or ()).split()
        require_known("row", [*names, *noted], {row.name for row in found})
        stems = {name for row in found for name in (row.name, row.name.partition(".")[0])}
        require_known("row", aliases or (), stems)
    require_labels(evidence, labels, sides)

    def wanted(row: Row) -> bool:
        return any(
            (not verdicts or answer.verdicts.keys() & verdicts)
            and (not supports or (answer.entry and answer.entry.support in supports))
            for answer in row.answers[1:]
        )

    named = [row for row in found if not names or row.name in names]
    known = current and all(answer.verified for row in named for answer in row.answers)
    chosen, sources = list(filter(wanted, named)), Sources(evidence.site)
    menus = [menu_of(evidence, s, (absent or {}).get(s.address)) for s in sides if variants]
    feed = read_feed(evidence, inputs, where) if inputs else Feed([], {})
    require_known("address in examples=", examples or (), addresses)
    require_known("address in fixes=", fixes or (), addresses[1:])
    fixed = {of: read_side(evidence, address, where) for of, address in (fixes or {}).items()}
    mended = _fixes(sides, fixed)
    sure = current and all(side.current for side in fixed.values())
    search = read_feed(evidence, searched, EVERY) if searched else Feed([], {})
    return Table(
        [*statuses_of([*sides, *fixed.values()]), *feed.statuses, *search.statuses],
        sides,
        chosen,
        known,
        sources,
        notes or {},
        labels or {},
        file=json,
        picker=Picker(menus, chosen, feed, labels or {}) if variants else None,
        aliases=aliases or {},
        feed=feed,
        examples=read_examples(evidence.site, examples, feed) if examples else None,
        fixes=mended,
        causes=read_causes(evidence.site, causes).notes(found, mended, sure) if causes else {},
        search=search,
    )


def verdict(
    evidence: Evidence,
    reference: str,
    address: str,
    key: str,
    *,
    where: Selector = EVERY,
    on: str | None = None,
    absent: Names = None,
) -> Fact:
    """The gravest verdict of a row, or with `name@input` of one input."""
    sides = _sides(evidence, (reference, address), where, on, absent)
    name, _, input = key.partition("@")
    answers = {row.name: row.answers[1] for row in compare(sides)}
    if all(side.current for side in sides):
        require_known("row", [name], answers)
    if name not in answers or not answers[name].verified:
        return Fact(statuses_of(sides), UNKNOWN)
    found = answers[name].differences
    require_known("key", [key] if input else [], [f"{name}@{each}" for each in found])
    kinds = found[input] if input else answers[name].verdicts
    return Fact(statuses_of(sides), Verdict(gravest(kinds)))


def support(
    evidence: Evidence,
    address: str,
    name: str,
    *,
    where: Selector = EVERY,
    absent: Names = None,
) -> Fact:
    """Whether a row is a direct call, a workaround, or absent."""
    require_known("address in absent=", absent or (), [address])
    evidence.require_sets([address], where)
    side = read_side(evidence, address, where, (absent or {}).get(address))
    if side.current:
        require_known("row", [name], side.entries)
    found = Support(side.entries[name].support) if side.vouches_for(name) else UNKNOWN
    return Fact(statuses_of([side]), found)


def _sides(
    evidence: Evidence, addresses: Sequence[str], where: Selector, on: str | None, absent: Names
) -> list[Side]:
    if len(addresses) < 2 or len(set(addresses)) < len(addresses):
        raise AsrunError("a comparison needs two or more different programs.")
    require_known("address in absent=", absent or (), addresses)
    evidence.require_sets(addresses, where)
    proofs = absent or {}
    return [
        read_side(evidence, a, where, proofs.get(a))
        if on is None or a == addresses[0]
        else read_variant(evidence, a, chosen_by(evidence, a, on), proofs.get(a), where)
        for a in addresses
    ]


def _fixes(sides: Sequence[Side], fixed: Mapping[str, Side]) -> dict[tuple[str, str], Answer]:
    """How each fix compares with the reference, by its row and the program that it mends."""
    reference, labels = sides[0], {side.address: side.label for side in sides}
    for fix in fixed.values():
        if fix.current and reference.current:
            require_known(f"row of {fix.address}", fix.entries, reference.entries)
    return {
        (name, labels[address]): answer_of(reference, fix, name)
        for address, fix in fixed.items()
        for name in fix.entries
    }


def statuses_of(sides: Sequence[Side]) -> list[Status]:
    return [status for side in sides for status in (*side.statuses, *side.proof)]


def require_labels(evidence: Evidence, labels: Names, sides: Sequence[Side]) -> None:
    if not labels:
        return
    cells = [cell for side in sides for cell in evidence.site.of_programs(side.address)]
    names = {name for cell in cells for name in (cell.case, *cell.axes.values())}
    if all(side.current for side in sides):
        entries = (entry for side in sides for entry in side.entries.values())
        names |= {f"@{input}" for entry in entries for input in entry.lines}
    else:  # the inputs are not known yet
        names |= {label for label in labels if label.startswith("@")}
    require_known("label", labels, {side.label for side in sides} | names)
