"""The words around the evidence, in the page's language."""

import signal
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from asrun.base.files import read_toml
from asrun.model import LOCKED, Cell, Record

_FOLDER = Path(__file__).parent / "languages"


@cache
def _words(language: str) -> dict[str, str]:
    words = {} if language == "en" else dict(_words("en"))
    for path in _FOLDER.iterdir():  # zh.toml, parity.zh.toml
        if path.name.split(".")[-2:] == [language, "toml"]:
            words |= read_toml(path)
    return words


def _folded(locale: str) -> str:
    """Themes write pt_BR, and i18n pt-BR."""
    return locale.replace("_", "-").lower()


class Labels:
    """`labels("key", name=...)` gives a phrase. A language without a file gets English."""

    def __init__(self, language: str) -> None:
        self._locale = _folded(language)
        self.language = self._locale.partition("-")[0]

    def __call__(self, key: str, **values: object) -> str:
        words = _words(self.language)
        one = f"{key} (one)" if values.get("count") == 1 else key
        # A full-width bracket has its own space.
        return words.get(one, words[key]).format(**values).replace("） ", "）")

    def listed(self, items: Iterable[str]) -> str:
        *others, last = items
        return self("and", others=self("comma").join(others), last=last) if others else last

    def device(self, cell: Cell) -> str:
        label = cell.hardware.label
        if isinstance(label, dict):
            labels = {_folded(locale): text for locale, text in label.items()}
            label = labels.get(self._locale) or labels.get(self.language) or labels.get("en", "")
        return label or ("CPU" if cell.device == "cpu" else cell.device)

    def devices(self, cells: Iterable[Cell]) -> str:
        return self.listed(dict.fromkeys(map(self.device, cells)))

    def variant(self, cell: Cell, among: Iterable[Cell] = ()) -> list[str]:
        """Its names on the axes other than the device. `locked` shows only beside another set."""
        plain = all(other.version == LOCKED for other in (cell, *among))
        hidden = ("device", "version") if plain else ("device",)
        return [name for axis, name in cell.axes.items() if axis not in hidden]

    def cells(self, cells: Sequence[Cell]) -> str:
        """As a person would say it: "CPU and CUDA, debug and release"."""
        builds: dict[str, dict[str, None]] = {}
        for cell in cells:
            builds.setdefault(self.device(cell), {})[" ".join(self.variant(cell, cells))] = None
        devices: dict[tuple[str, ...], list[str]] = {}
        for device, names in builds.items():
            devices.setdefault(tuple(filter(None, names)), []).append(device)
        return self("semicolon").join(
            self("builds", devices=self.listed(some), builds=self.listed(names))
            if names
            else self.listed(some)
            for names, some in devices.items()
        )

    def ending(self, record: Record) -> str:
        if record.outcome == "compile-error":
            return self("compile-error")
        names = {-number: number.name for number in signal.Signals}
        status = self("exit", code=record.exit)
        if record.exit < 0:
            status = self("signal", name=names.get(record.exit, -record.exit))
        return (
            status
            if record.outcome == "ok"
            else self("ending", outcome=self(record.outcome), status=status)
        )
