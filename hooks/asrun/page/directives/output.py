"""The `output` directive."""

from dataclasses import dataclass, field, replace
from typing import Any

from asrun.base.errors import AsrunError, unknown
from asrun.base.groups import group_by
from asrun.model import EVERY, Cell, Record, Selector
from asrun.model.volatile import keys_in
from asrun.page.evidence import Evidence, agreed, measured_on, recorded
from asrun.page.lines import between
from asrun.page.operand import UNKNOWN
from asrun.page.step import having, printed_in
from asrun.page.unrecorded import set_aside
from asrun.page.view import View
from asrun.records import Status


@dataclass(frozen=True)
class Block:
    """Cells of one case that printed the very same."""

    statuses: list[Status]
    record: Record
    text: str
    before: int  # lines cut
    after: int

    @property
    def cells(self) -> list[Cell]:
        return [status.cell for status in self.statuses]

    @property
    def stale(self) -> bool:
        return not self.statuses[0].current

    @property
    def volatile(self) -> list[str]:
        """The keys in it that are, or the figure's name."""
        keys = self.cells[0].settings.volatile
        return [self.text] if self.text in keys else keys_in(self.text, keys)

    @property
    def measured(self) -> list[str]:
        return list(dict.fromkeys(measured_on(record) for _, record in recorded(self.statuses)))

    @property
    def origin(self) -> list[str]:
        """The versions that ran, then the machines."""
        records = [record for _, record in recorded(self.statuses)]
        versions = [" ".join(item) for record in records for item in record.versions.items()]
        versions.sort(key=lambda version: version.startswith(("python ", "rustc ")))
        return list(dict.fromkeys([*versions, *(record.machine for record in records)]))


@dataclass(frozen=True)
class Case:
    name: str
    blocks: list[Block]
    unrecorded: list[Cell]


@dataclass(frozen=True)
class Output(View):
    address: str
    cases: list[Case]
    title: str
    unrecorded: list[Cell]  # on devices that have no record of any case
    part: str = field(default="", kw_only=True)  # the step
    language: str = field(default="", kw_only=True)
    markdown: bool = field(default=False, kw_only=True)
    template = "output"
    block = True

    def operand(self) -> Any:
        found = [
            [(block.cells[0], block.text) for block in case.blocks if not block.stale]
            for case in self.cases
        ]
        if not all(found):
            return UNKNOWN
        return "".join(agreed(texts, "their output") for texts in found).removesuffix("\n")


def output(
    evidence: Evidence,
    address: str,
    step: str = "",
    *,
    where: Selector = EVERY,
    start: str | None = None,
    end: str | None = None,
    title: str = "",
    language: str = "",
    markdown: bool = False,
    captions: bool | None = None,
) -> Output:
    if language:
        _require_language(language, markdown)
    statuses = evidence.of_program(address, where)
    statuses = having(evidence, statuses, step) if step else statuses
    _, unrecorded = set_aside(statuses)
    cases = []
    for of_case in group_by(statuses, lambda status: status.cell.case):
        blocks = [_block(s, s.record, step, start, end) for s in of_case if s.record]
        equal = group_by(blocks, lambda b: (b.text, b.record.outcome, b.record.exit, b.stale))
        merged = [replace(same[0], statuses=[b.statuses[0] for b in same]) for same in equal]
        cases.append(Case(of_case[0].cell.case, merged, [s.cell for s in of_case if not s.record]))
    view = Output(statuses, address, cases, title, unrecorded, part=step)
    return replace(view, language=language, markdown=markdown, captions=captions)


def _require_language(language: str, markdown: bool) -> None:
    from pygments.lexers import find_lexer_class_by_name, get_all_lexers
    from pygments.util import ClassNotFound

    if markdown:
        raise AsrunError("give language= or markdown=true, not both.")
    try:
        find_lexer_class_by_name(language)
    except ClassNotFound:
        known = [name for _, names, _, _ in get_all_lexers() for name in names]
        raise unknown("language", language, known) from None


def _block(status: Status, record: Record, step: str, start: str | None, end: str | None) -> Block:
    whole = printed_in(record, step) if step else record.output
    lines = whole.split("\n")[:-1]
    kept = between(lines, start, end, status.cell.name if status.current else None)
    text = "".join(f"{lines[n]}\n" for n in kept)
    return Block([status], record, text, kept.start, len(lines) - kept.stop)
