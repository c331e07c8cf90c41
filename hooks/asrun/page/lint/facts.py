"""Numbers, versions and error texts in a sentence of Markdown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from asrun.page.scan import CODE_SPAN

_TOKEN = re.compile(
    r"\d+(?:\.\d+){3}\b|\b(?=\d*[a-f]\d*[a-f])[\da-f]{7,40}\b|(?<=\d)x(?=\d)"  # an address, a hash
    r"|(?P<version>v\d+(?:\.\d+)+|\d+(?:\.\d+){2}|(?<=\w[=<>~]=)\d+\.\d+)"
    r"|[A-Za-z][A-Za-z_-]+(?P<release>\d+(?:\.\d+)+)(?!\.?\w)"
    r"|(?P<error>E\d{4}\b|(?:[a-z]\w*\.)*[A-Z][A-Za-z]+(?:Error|Exception)\b)"
    r"|[A-Za-z]\w*(?:[.-]\w+)*|\d[dD]\b"  # a name takes its digits with it: f32, ResNet-18, 2D
    r"|(?P<number>0x[\dA-Fa-f]+|(?:(?<![\w)\]-])[-−])?"
    r"(?:\d+(?:[,_]\d{3}(?!\d))*(?:\.\d+)?|(?<![\w.])\.\d+)(?:[eE][-+]?\d+)?)",
    re.ASCII,
)
_KINDS = {"error": "error text", "release": "version"}
_DIGITS = str.maketrans("０１２３４５６７８９", "0123456789")
_QUOTED = re.compile(r""""[^"]{1,300}"|[“「‘][^”」’]{1,300}[”」’]|(?<!\w)'[^']{1,300}'(?!\w)""")
_RESULT = re.compile(r"(?!.*\.\.)[-+\d._e\s\[\](),]+(?:[mµnkMG]?[sB]|%)?|0x[\dA-Fa-f]+")
_RAISED = re.compile(r"[\w.]+(?:Error|Exception): ")
_FAILURE = re.compile(
    r"\b(?:cannot|could not|invalid|mismatch\w*|unsupported|unexpected|panicked|failed|error:"
    r"|by zero|no such|no method|not (?:found|implemented|supported)"
    r"|out of (?:range|bounds|memory))",
    re.IGNORECASE,
)
_ELLIPSIS = re.compile(r"…+|\.\.\.")


@dataclass(frozen=True)
class Typed:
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
        if self.text.startswith("0x"):
            return int(self.text, 16)
        return float(self.text.replace(",", "").replace("−", "-"))


def facts_in(sentence: str, errors: str) -> Iterator[Typed]:
    """`errors` is what failing runs have printed. Code counts only as a result or a message."""
    for found in CODE_SPAN.finditer(sentence):
        if _is_message(found[2], errors):
            yield Typed("error text", found[2], found.start())
        else:
            for token in _tokens(found[2], found.start(2)):
                pinned = token.kind == "version" and ("=" in found[2] or token.text.count(".") > 1)
                if pinned or token.text == found[2] or _RESULT.fullmatch(found[2]):
                    yield token
    sentence = CODE_SPAN.sub(lambda found: blank(found[0]), sentence)
    for found in _QUOTED.finditer(sentence):
        if _is_message(text := found[0][1:-1], errors):
            yield Typed("error text", text.rstrip(",."), found.start())
            sentence = sentence.replace(found[0], blank(found[0]))
    yield from _tokens(sentence)


def blank(text: str, filler: str = " ") -> str:
    """As long as the text, and with its lines."""
    return re.sub(r"[^\n]", filler, text)


def _is_message(text: str, errors: str) -> bool:
    text = _spaced(text).rstrip(",.")
    worded = len(re.findall(r"(?<!\S)[A-Za-z]{2,}:?(?!\S)", text)) > 1
    told = worded and (_FAILURE.search(text) or text in errors)
    return "\0" not in text and bool(told or _RAISED.match(text))


def _tokens(text: str, start: int = 0) -> Iterator[Typed]:
    for found in _TOKEN.finditer(text.translate(_DIGITS)):
        if kind := found.lastgroup:
            yield Typed(_KINDS.get(kind, kind), found[kind], start + found.start())


def _spaced(text: str) -> str:
    return " ".join(text.replace("`", "").split())
