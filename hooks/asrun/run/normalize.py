"""Removing what differs between machines and runs, and nothing else. Pure."""

import re
from collections.abc import Iterable, Mapping

MASK = "<masked>"
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"}

# In order. They run after the machine's folders have become their placeholders.
_RULES = {
    "registry, any mirror": (r"\$CARGO_HOME/registry/src/[^/\s]+/", ""),
    "git dependency": (r"\$CARGO_HOME/git/checkouts/([^/\s]+)-[0-9a-f]{16}/(\w+)/", r"\1@\2/"),
    "std from rust-src": (r"\$TOOLCHAIN/lib/rustlib/src/rust/", "/rustc/"),
    "std as shipped": (r"/rustc/(?:[0-9a-f]{40}/)+", "/rustc/"),
    "thread id": (r"(thread '[^\n]*?')(?: \(\d+\))+(?= panicked| has overflowed)", r"\1"),
    "ThreadId": (r"\bThreadId\(\d+\)", "ThreadId(_)"),
    "frame address": (r"(?m)^( *\d+:) +0x[0-9a-f]+(?= - )", r"\1 0x_"),
    "object address": (r"(?<= at )0x[0-9a-fA-F]{7,16}(?=[>,;])", "0x_"),
    "pointer": (r"\b0x(?!7f{11})[567][0-9a-f]{11}\b", "0x_"),
    "symbol hash": (r"::h[0-9a-f]{16}\b", "::h_"),
    "crate hash": (r"(?<=\w)\[[0-9a-f]{12,16}\](?=::)", "[_]"),
    "artifact hash": (r"(?<=-)[0-9a-f]{16}(?=/out\b|\.long-type-|\.r(?:lib|meta)\b)", "_"),
    "long type": (r"(?<=\.long-type-)\d+", "_"),
    "count of impls": (r"(?m)^( +and )\d+( others)$", r"\1N\2"),
}
_COMPILED = [(re.compile(pattern), new) for pattern, new in _RULES.values()]


def normalize(text: str, places: Mapping[str, str], masks: Iterable[str] = ()) -> str:
    """`places` maps this machine's folders to their placeholders."""
    text = _replace_places(as_lines(text), places)
    for pattern, new in _COMPILED:
        text = pattern.sub(new, text)
    for mask in masks:
        text = as_lines(re.sub(mask, _masked, text, flags=re.MULTILINE))
    return text


def as_lines(text: str) -> str:
    """Whole lines without colour, in which other control characters are visible."""
    text = _ESCAPE.sub("", text).replace("\r\n", "\n").translate(_PICTURES)
    return text if text[-1:] in ("", "\n") else text + "\n"


def _replace_places(text: str, places: Mapping[str, str]) -> str:
    # Longest first: the checkout and cargo's home usually lie inside the user's.
    folders = sorted((name for name in places if len(name) > 1 and name in text), key=len)
    if not folders:
        return text
    choice = "|".join(map(re.escape, reversed(folders)))
    pattern = rf"(?<![A-Za-z0-9_.~])(?:{choice})(?![\w-]|\.\w)"
    return re.sub(pattern, lambda found: places[found[0]], text)


def _masked(found: re.Match[str]) -> str:
    """A pattern with a group masks only that group."""
    start, end = found.span(1 if found.re.groups else 0)
    if start == end:
        return found[0]
    return found.string[found.start() : start] + MASK + found.string[end : found.end()]
