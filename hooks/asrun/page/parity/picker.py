"""Every recorded variant of a table's programs, for readers to pick among."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from asrun.base.errors import AsrunError
from asrun.base.files import read_text
from asrun.base.groups import group_by
from asrun.model import Cell, Selector
from asrun.model.axes import spoken
from asrun.page.evidence import Evidence
from asrun.page.labels import Labels
from asrun.page.parity.feed import Feed
from asrun.page.parity.row import Answer, Row, answer_of
from asrun.page.parity.script import publish_rows
from asrun.page.parity.side import Side
from asrun.page.parity.variant import Variant, read_variant

Markup = Callable[[Row, Answer], str]  # a macro of the row's template


@dataclass(frozen=True)
class Menu:
    """One program's variants."""

    variants: dict[str, Variant]  # by their names in the page's address
    shown: str  # the one that the page holds
    unrecorded: list[Cell]
    axes: list[str]  # those that are worth naming

    def names(self, t: Labels, labels: Mapping[str, str]) -> dict[str, str]:
        return {
            id: t("comma").join(v.spoken(self.axes, t, labels))
            + ("" if v.current else t("variant unverified"))
            for id, v in self.variants.items()
        }

    def missing(self, t: Labels, labels: Mapping[str, str]) -> list[str]:
        """A device without any record goes by its name alone."""
        devices = {name for variant in self.variants.values() for name in variant.names("device")}
        names = (
            [labels.get(cell.device, t.device(cell)), *t.variant(cell) * (cell.device in devices)]
            for cell in self.unrecorded
        )
        return list(dict.fromkeys(map(" ".join, names)))

    def forms(self, name: str) -> list[list[str]]:
        """The variants, in groups that have the same to show in a row."""

        def shown(id: str) -> object:
            side = self.variants[id]
            lines = side.entries[name].lines.values() if name in side.entries else ()
            printed = tuple((line.key, line.workaround, line.text) for line in lines)
            return printed, side.vouches_for(name), side.errors.get(name)

        return group_by(self.variants, shown)


def menu_of(evidence: Evidence, side: Side, absent: str | None) -> Menu:
    shown, *others = dict.fromkeys(_id(status.cell) for status in side.statuses)
    if others:
        raise AsrunError(
            f"with variants=true the table starts from one variant of {side.address}, but "
            f"{shown} and {others[0]} both fit. Choose one with device= and build=."
        )
    variants, unrecorded = {}, []
    for statuses in group_by(evidence.choose(side.address), lambda status: _id(status.cell)):
        cell = statuses[0].cell
        if _id(cell) == shown or any(status.record for status in statuses):
            variants[_id(cell)] = read_variant(
                evidence, side.address, Selector.of(cell.axes), absent
            )
        else:
            unrecorded.append(cell)
    several = len(evidence.sets_of(side.address)) > 1
    axes = [axis for axis in side.statuses[0].cell.axes if several or axis != "version"]
    return Menu(variants, shown, unrecorded, axes)


def _id(cell: Cell) -> str:
    return ".".join(spoken(cell.axes))


@dataclass(frozen=True)
class Picker:
    menus: Sequence[Menu]  # the reference's first
    rows: Sequence[Row]
    feed: Feed
    labels: Mapping[str, str]

    def publish(self, files: dict[str, str], cell: Markup, source: Markup, change: Markup) -> str:
        """Adds the script that redraws rows to a page's files, and returns its name."""
        rows = {}
        for row in self.rows:
            groups = [menu.forms(row.name) for menu in self.menus]
            if any(len(group) > 1 for group in groups):
                forms = self._row(row, groups, cell, source, change)
                keys = (f"@{input}" for answer in row.answers for input in answer.lines)
                names = {key: self.labels[key] for key in keys if key in self.labels}
                rows[row.name] = {"forms": forms, "fed": self.feed.of(row), "names": names}
        code = read_text(Path(__file__).with_name("picker.js"))
        return publish_rows(files, "variants", rows, code)

    def _row(
        self, row: Row, groups: list[list[list[str]]], cell: Markup, source: Markup, change: Markup
    ) -> list[list[dict[str, object]]]:
        """For each program its forms. A form has a cell for each form of the reference, and a
        change for each form of its own program."""
        sides = [[m.variants[ids[0]] for ids in g] for m, g in zip(self.menus, groups, strict=True)]

        def form(ids: list[str], side: Variant, own: list[Variant]) -> dict[str, object]:
            references = [side] * len(own) if own is sides[0] else sides[0]
            answers = [answer_of(reference, side, row.name) for reference in references]
            return {
                "variants": ids,
                "source": source(row, answers[0]),
                "lines": [(input, line.text) for input, line in answers[0].lines.items()],
                "cells": [cell(row, answer) for answer in answers],
                "differs": [[i for i, kinds in a.differences.items() if kinds] for a in answers],
                "changes": [
                    "" if other is side else change(row, answer_of(other, side, row.name)).strip()
                    for other in own
                ],
            }

        return [
            [form(ids, side, own) for ids, side in zip(group, own, strict=True)]
            for group, own in zip(groups, sides, strict=True)
        ]
