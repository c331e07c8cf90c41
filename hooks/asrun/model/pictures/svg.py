"""An SVG as it is stored: without what varies, and without what acts.

In a page's `img` no script runs and nothing is fetched. The file is made to behave the same when
a reader opens it by itself.
"""

import base64
import math
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from asrun.model.pictures import raster

MOST_DEPTH = 100
EMBEDDED = re.compile(r"\s*data:(image/(?:png|jpeg|gif|webp));base64,([\w+/=\s]*)", re.ASCII)
_NAMESPACE = "http://www.w3.org/2000/svg"
_RENAMED = {
    "{http://www.w3.org/1999/xlink}href": "href",
    "{http://www.w3.org/XML/1998/namespace}space": "xml:space",
}
_DRAWING = re.compile(
    "a|animate(|Motion|Transform)|circle|clipPath|defs|desc|ellipse|fe[A-Z][A-Za-z]+|filter|g|image"
    "|line|(linear|radial)Gradient|marker|mask|mpath|path|pattern|poly(gon|line)|rect|set|stop"
    "|style|svg|switch|symbol|text|textPath|title|tspan|use|view"
)
_IMPORT = re.compile(r"@import[^;]*;?", re.I)
_OUTSIDE = (
    r"""url\((?!\s*["']?(?:#|data:(?:font/|application/(?:x-)?font|image/(?!svg))))[^)]*\)?"""
)
_DISGUISED = re.compile(rf"\\|image-set|(?:src|image)\(|@import|{_OUTSIDE}", re.I)
_FONT = re.compile(r"@font-face[^}]*", re.I)
_PAINT = re.compile("style|fill|stroke|filter|mask|clip-path|marker(-.*)?")
_EMBED = "A page loads no file for an SVG, so put all of it inside: a PNG or a JPEG as a data: URL"
_REFERENCE = re.compile(r"""(url\(\s*["']?#)([^\s"')]+)""")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}


def parse(content: bytes) -> Element:
    """With plain names. Comments, the doctype and links to style sheets are dropped."""
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"is not well-formed XML: {error}") from None
    for element in root.iter():
        element.tag = element.tag.removeprefix(f"{{{_NAMESPACE}}}")
    if root.tag != "svg":
        raise ValueError("is not an SVG picture")
    return root


def view_box(root: Element) -> list[float]:
    try:
        box = list(map(float, re.split(r"[\s,]+", root.get("viewBox", "").strip())))
    except ValueError:
        return []
    return box if len(box) == 4 and all(0 < side < math.inf for side in box[2:]) else []


def size(root: Element) -> tuple[int, int]:
    width, height = (_pixels(root.get(side, "")) for side in ("width", "height"))
    if not (width and height):
        if not (box := view_box(root)):
            raise ValueError("has no size. Give it a viewBox, or a width and a height")
        scale = width / box[2] or height / box[3] or (1 if box[2] >= 100 else 480 / box[2])
        width, height = box[2] * scale, box[3] * scale
    return max(round(min(width, 1e6)), 1), max(round(min(height, 1e6)), 1)


def _pixels(length: str) -> float:
    found = re.fullmatch(r"\s*(\d{1,9}\.?\d*|\.\d+)([a-z]*)\s*", length)
    return float(found[1]) * _PIXELS.get(found[2], 0) if found else 0


def cleaned(content: bytes) -> bytes:
    root = parse(content)
    _disarm(root, MOST_DEPTH)
    _number_ids(root)
    width, height = size(root)
    if not view_box(root):  # or a narrow screen would crop it
        root.set("viewBox", f"0 0 {width} {height}")
    root.attrib = {"xmlns": _NAMESPACE, **root.attrib}
    return f"{ElementTree.tostring(root, 'unicode')}\n".replace("\r", "&#13;").encode()


def _disarm(element: Element, depth: int) -> None:
    if not depth:
        raise ValueError(f"is nested more than {MOST_DEPTH} levels deep")
    given = {_RENAMED.get(key, key): value for key, value in element.attrib.items()}
    _require_whole(element, given)
    kept = {key: _harmless(element.tag, key, value) for key, value in given.items()}
    element.attrib = {key: value for key, value in kept.items() if value}
    if element.tag == "style":
        element.text, element[:] = _css("".join(element.itertext())), []
    children: list[Element] = []
    for child in element:
        if child.tag == "foreignObject" and element.tag != "switch" and _has_content(child):
            raise ValueError("holds HTML in a foreignObject. Draw its text as SVG text")
        acts = re.search(r"href|^\s*on", child.get("attributeName", ""), re.I)
        if _DRAWING.fullmatch(child.tag) and not acts:
            _disarm(child, depth - 1)
            children.append(child)
        elif (child.tail or "").strip() and children:
            children[-1].tail = f"{children[-1].tail or ''}{child.tail}"
        elif (child.tail or "").strip():
            element.text = f"{element.text or ''}{child.tail}"
    element[:] = children


def _require_whole(element: Element, given: dict[str, str]) -> None:
    """Without another file's font or style sheet, or a link, the picture is still all there."""
    href = given.get("href", "").strip()
    embedded = element.tag in ("image", "feImage") and EMBEDDED.fullmatch(href)
    if href and element.tag != "a" and not (embedded or href.startswith("#")):
        raise ValueError(f"draws from {href[:60]!r} in its <{element.tag}>. {_EMBED}")
    styles = [value for key, value in given.items() if _PAINT.fullmatch(key)]
    for style in [*styles, *(["".join(element.itertext())] if element.tag == "style" else [])]:
        own = _FONT.sub(
            lambda font: re.sub(_OUTSIDE, "", font[0], flags=re.I), _IMPORT.sub("", style)
        )
        if found := _DISGUISED.search(own):
            shown = own[found.start() :][:60]
            raise ValueError(f"has a style that may draw from another file, at {shown!r}. {_EMBED}")


def _has_content(element: Element) -> bool:
    shown = (inner for inner in element.iter() if not inner.tag.endswith(("script", "style")))
    return any((inner.text or "").strip() or inner.tag.endswith("img") for inner in shown)


def _harmless(tag: str, key: str, value: str) -> str:
    if key.startswith("{") or key.lower().startswith("on") or key == "ping":
        return ""
    if key != "href":
        return _css(value)
    if tag in ("image", "feImage") and (found := EMBEDDED.fullmatch(value)):
        picture = raster.cleaned(base64.b64decode(found[2]))
        return f"data:{found[1]};base64,{base64.b64encode(picture).decode()}"
    return value.strip() if value.strip().startswith("#") else ""


def _css(text: str) -> str:
    text = re.sub(_OUTSIDE, "none", _IMPORT.sub("", text), flags=re.I)
    return "" if _DISGUISED.search(text) else text


def _number_ids(root: Element) -> None:
    """Libraries make them up at random. Those that a style sheet or an animation names stay."""
    named = [e.text or "" for e in root.iter("style")]
    named += [e.get(key, "") for e in root.iter() for key in ("begin", "end")]
    words = set(re.findall(r"[\w-]+", " ".join(named)))
    ids = dict.fromkeys(id for e in root.iter() if (id := e.get("id")) and id not in words)
    new = {id: f"asrun{number}" for number, id in enumerate(ids, 1)}
    for element in root.iter():
        for key, value in element.items():
            if key == "id":
                element.set(key, new.get(value, value))
            elif key == "href" and value[1:] in new:
                element.set(key, f"#{new[value[1:]]}")
            else:
                element.set(key, _REFERENCE.sub(lambda m: m[1] + new.get(m[2], m[2]), value))
