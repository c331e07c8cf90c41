"""Numbers, versions and error texts in a sentence of Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asrun.page.scan import CODE_SPAN

# A name takes its digits with it: f32, ResNet-18, x86-64, 2D.
_TOKEN = re.compile(
    r"(?P<version>v\d+(?:\.\d+)+|\d+(?:\.\d+){2,})"
    r"|(?P<error>(?:E\d{4}|[A-Z][A-Za-z]+(?:Error|Exception))\b)"
    r"|[A-Za-z_]\w*(?:[.-]\w+)*|\d[dD]\b"
    r"|(?P<number>(?:(?<![\w)\]-])[-−])?\d+(?:,\d{3}\b)*(?:\.\d+)?(?:[eE][-+]?\d+)?)",
    re.ASCII,
)
_QUOTED = re.compile(r'"([^"]+)"|“([^”]+)”|「([^」]+)」')
_ONLY_NUMBERS = re.compile(r"[-+\d.e\s\[\](),]+")
_FAILURE = re.compile(
    r"\b(?:cannot|could not|invalid|mismatch\w*|unsupported|unexpected|panicked|failed|error:"
    r"|no such|no method|not (?:found|implemented|supported)|out of (?:range|bounds|memory))",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(r"…+|\.\.\.")


@dataclass(frozen=True)
class Fact:
    kind: str
    text: str
    start: int

    @property
    def shown(self) -> str:
        return f'"{_spaced(self.text)}"' if self.kind == "error text" else self.text

    def is_in(self, texts: Sequence[str]) -> bool:
        if self.kind == "error text":
            pieces = map(_spaced, _ELLIPSIS.split(self.text))
            return all(any(piece in _spaced(text) for text in texts) for piece in pieces)
        return any(self._value == other._value for text in texts for other in _tokens(text))

    @property
    def _value(self) -> str | float:
        if self.kind != "number":
            return self.text.removeprefix("v")
        return float(self.text.replace(",", "").replace("−", "-"))


def facts_in(sentence: str, errors: str) -> Iterator[Fact]:
    """`errors` is what failing runs have printed. Code counts only as a result or a message."""
    for found in CODE_SPAN.finditer(sentence):
        if _is_message(found[2], errors):
            yield Fact("error text", found[2], found.start())
        else:
            whole = bool(_ONLY_NUMBERS.fullmatch(found[2])) and ".." not in found[2]
            tokens = _tokens(found[2], found.start(2))
            yield from (t for t in tokens if whole or t.text == found[2] or t.kind == "version")
    sentence = CODE_SPAN.sub(lambda found: blank(found[0]), sentence)
    for found in _QUOTED.finditer(sentence):
        if _is_message(text := found[0][1:-1], errors):
            yield Fact("error text", text.rstrip(",."), found.start())
            sentence = sentence.replace(found[0], blank(found[0]))
    yield from _tokens(sentence)


def blank(text: str, filler: str = " ") -> str:
    """As long as the text, and with its lines."""
    return re.sub(r"[^\n]", filler, text)


def _is_message(text: str, errors: str) -> bool:
    text = _spaced(text).rstrip(",.")
    worded = len(re.findall(r"(?<!\S)[A-Za-z]{2,}:?(?!\S)", text)) > 1
    return worded and "\0" not in text and bool(_FAILURE.search(text) or text in errors)


def _tokens(text: str, start: int = 0) -> Iterator[Fact]:
    for found in _TOKEN.finditer(text):
        if kind := found.lastgroup:
            yield Fact("error text" if kind == "error" else kind, found[0], start + found.start())


def _spaced(text: str) -> str:
    return " ".join(text.replace("`", "").split())
