"""An upgrade's findings as Markdown: first what needs rewriting, last what does not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from asrun import report
from asrun.markup import block, span
from asrun.page.evidence import group_by
from asrun.page.usage import Use
from asrun.upgrade.change import Change, Kind
from asrun.upgrade.statements import Statement
from asrun.upgrade.trial import Trial

_SECTIONS: dict[Kind, tuple[str, str]] = {
    "fixed": ("No longer fails", "These failed and now pass: upstream may have fixed the pitfall."),
    "changed": ("Changed", "These print, end or read differently. A silent pitfall's fix is here."),
    "broken": ("Broken", "These give no result with the new version."),
    "moved": ("Only moved", "Only line numbers and versions in paths differ; behaviour does not."),
}
_COLUMNS: tuple[Kind, ...] = (*_SECTIONS, "same", "not compared")


def as_markdown(trial: Trial, title: str) -> str:
    moves = [f"- {span(bump.package)} {bump.old} → {bump.new}" for bump in trial.bumps]
    parts = [f"# Upgrade to {span(title)}", "\n".join(moves), _table(trial.changes)]
    for kind in ("fixed", "changed", "broken"):
        parts += _cells(trial, kind)
    parts += [*_statements(trial), *_cells(trial, "moved"), *_not_compared(trial.changes)]
    return "\n\n".join(parts) + "\n"


def _table(changes: list[Change]) -> str:
    """Its outputs and its quotes apart: changed source need not mean changed behaviour."""
    rows = [["Experiment", *(kind.capitalize() for kind in _COLUMNS)], ["---", *["--:"] * 6]]
    for group in group_by(changes, lambda found: (found.cell.experiment, not found.cell.quote)):
        counts, cell = Counter(found.kind for found in group), group[0].cell
        name = f"{span(cell.experiment)} {'quotes' if cell.quote else 'outputs'}"
        rows.append([name, *(str(counts[kind] or "") for kind in _COLUMNS)])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cells(trial: Trial, kind: Kind) -> Iterator[str]:
    changes = [found for found in trial.changes if found.kind == kind]
    if changes:
        yield "## {}\n\n{}".format(*_SECTIONS[kind])
    for group in group_by(changes, _evidence):
        yield f"### {', '.join(span(found.cell.name) for found in group)}"
        yield _evidence(group[0])
        uses = [use for found in group for use in trial.usage.of(found.cell)]
        if kind == "moved":  # there is nothing to rewrite, so the places are enough
            yield f"Used in {_places(uses) or 'no page'}."
        else:
            yield from _paragraphs(uses)


def _evidence(change: Change) -> str:
    if change.old and change.new:
        return block("\n".join(report.diff(change.old, change.new)[2:]), "diff")
    return block(change.message)


def _paragraphs(uses: list[Use]) -> Iterator[str]:
    pages = defaultdict(list)
    for use in sorted(set(uses), key=lambda use: (use.page, use.line, use.directive)):
        pages[use.page].append(use)
    if not pages:
        yield "No page rests on it."
    for page, own in pages.items():
        paragraphs = group_by(own, lambda use: use.paragraph)
        yield f"{span(page)} rests on it:"
        yield block("\n\n".join(f"{same[0].line}: {same[0].paragraph}" for same in paragraphs))


def _statements(trial: Trial) -> Iterator[str]:
    if trial.restated:
        yield "## Claims and values"
    groups = group_by(trial.restated, lambda use: " ".join(use.directive.split()))
    kinds = defaultdict(set)
    for change in trial.changes:
        for use in trial.usage.of(change.cell):
            kinds[use].add(change.kind)
    order = ["fails", "shows", "holds", "unverified"]
    for uses in sorted(groups, key=lambda uses: order.index(trial.restated[uses[0]][1].state)):
        old, new = trial.restated[uses[0]]
        yield f"### {span(uses[0].directive)}"
        yield f"It {_said(old, 0)}, and now {_said(new, 1)}. In {_places(uses)}."
        if kinds[uses[0]].difference(("same", "not compared")) == {"moved"}:
            yield "It rests on a location that moved, not on changed behaviour."
        if new.state == "fails":
            yield block(new.text)
            yield from _paragraphs(uses)


def _said(statement: Statement, tense: int) -> str:
    words = {
        "holds": ("held", "holds"),
        "shows": (f"showed {span(statement.text)}", f"shows {span(statement.text)}"),
        "unverified": ("was unverified", "is unverified, since a cell has no new record"),
        "fails": ("failed", "**fails**"),
    }
    return words[statement.state][tense]


def _not_compared(changes: list[Change]) -> Iterator[str]:
    left = [found for found in changes if found.kind == "not compared"]
    if left:
        yield "## Not compared"
    for group in group_by(left, lambda found: found.message):
        yield f"{', '.join(dict.fromkeys(span(found.cell.address) for found in group))}:"
        yield block(group[0].message)


def _places(uses: Iterable[Use]) -> str:
    return ", ".join(map(span, dict.fromkeys(use.place for use in uses)))
