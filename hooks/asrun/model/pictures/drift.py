"""How a file differs from its record, beyond noise."""

import base64
import math
import re
from collections.abc import Callable
from itertools import zip_longest
from xml.etree.ElementTree import Element

from asrun.model.pictures import is_svg, media_type, raster, svg

SLACK = 0.0005  # how far a point may move, as a part of the picture's longer side
_NUMBER = re.compile(r"(#\w+)|([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?)")
_LENGTHS = set("d points x y x1 y1 x2 y2 cx cy r rx ry width height viewBox".split())
_SCALING = re.compile(r"scale\(([^)]*)|matrix\(((?:[^\s,)]+[\s,]+){4})")
SameText = Callable[[str, str], bool]


def difference(name: str, old: bytes, new: bytes, same_text: SameText) -> str:
    """Empty if there is none."""
    if old == new:
        return ""
    if is_svg(name):
        a, b = svg.parse(old), svg.parse(new)
        return _elements(a, b, SLACK * max(svg.view_box(a)[2:] or svg.size(a)), same_text)
    if media_type(name):
        return raster.difference(old, new)
    try:
        return "" if same_text(old.decode(), new.decode()) else "its text differs"
    except UnicodeDecodeError:
        return "its bytes differ"


def _elements(a: Element, b: Element, slack: float, same_text: SameText) -> str:
    if a.tag != b.tag or a.attrib.keys() != b.attrib.keys():
        return "it draws other things"
    for old, new in ((a.text or "", b.text or ""), (a.tail or "", b.tail or "")):
        if not same_text(old.strip(), new.strip()):
            return f"the text {old.strip()[:60]!r} became {new.strip()[:60]!r}"
    inner = slack / _magnification(a.get("transform", ""))
    for key, value in a.items():
        if not _same_attribute(key, value, b.attrib[key], slack if key == "transform" else inner):
            return f"a <{a.tag}> has another '{key}'"
    for x, y in zip_longest(a, b):
        if x is None or y is None:
            return "it draws other things"
        if found := _elements(x, y, inner, same_text):
            return found
    return ""


def _magnification(transform: str) -> float:
    """Inside an enlarged group, a small step goes a long way."""
    factors = [_split("".join(found))[1] or [1] for found in _SCALING.findall(transform)]
    return max(math.prod(max(map(abs, numbers)) for numbers in factors), 1)


def _same_attribute(key: str, old: str, new: str, slack: float) -> bool:
    if old == new:
        return True
    if (a := svg.EMBEDDED.fullmatch(old)) and (b := svg.EMBEDDED.fullmatch(new)):
        return not raster.difference(base64.b64decode(a[2]), base64.b64decode(b[2]))
    if key != "transform":
        return _same_numbers(old, new, slack if key in _LENGTHS else 0)
    steps = zip_longest(old.split(")"), new.split(")"), fillvalue="")
    return all(_same_numbers(x, y, slack if "translate" in x else 0) for x, y in steps)


def _same_numbers(old: str, new: str, slack: float) -> bool:
    (words, numbers), (new_words, new_numbers) = _split(old), _split(new)
    pairs = zip(numbers, new_numbers, strict=False)
    rel = 0 if slack else 1e-4
    return (words, len(numbers)) == (new_words, len(new_numbers)) and all(
        math.isclose(x, y, rel_tol=rel, abs_tol=slack or 2e-6) for x, y in pairs
    )


def _split(text: str) -> tuple[list[str], list[float]]:
    """A colour or an id is a word."""
    words = _NUMBER.sub(lambda found: found[1] or " 0 ", text).replace(",", " ").split()
    return words, [float(number) for _, number in _NUMBER.findall(text) if number]
