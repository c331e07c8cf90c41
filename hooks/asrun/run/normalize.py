"""Removing what differs between machines and runs, and nothing else. Pure."""

import re
from collections.abc import Iterable, Mapping

MASK = "<masked>"
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
_PICTURES = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n"}
_WINDOWS_FOLDER = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_SEPARATORS = re.compile(r"\\+")
# A backslash is a separator only in what is plainly a path: elsewhere it may be an escape.
_SOURCE_PATH = re.compile(r"(?<![\w.@+\\-])(?:[\w.@+-]{0,255}\\{1,2}){1,64}[\w.@+-]+\.(?:rs|py)\b")

# In order. They run after the machine's folders have become their placeholders.
_RULES = {
    "registry, any mirror": (r"\$CARGO_HOME/registry/src/[^/\s]+/", ""),
    "git dependency": (r"\$CARGO_HOME/git/checkouts/([^/\s]+)-[0-9a-f]{16}/(\w+)/", r"\1@\2/"),
    "std from rust-src": (r"\$TOOLCHAIN/lib/rustlib/src/rust/", "/rustc/"),
    "std as shipped": (r"/rustc/(?:[0-9a-f]{40}/)+", "/rustc/"),
    "thread id": (r"(thread '[^\n]{0,500}?')(?: \(\d+\))+(?= panicked| has overflowed)", r"\1"),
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
    text, before = as_lines(text), None
    while text != before:  # what a rule removes may have hidden another's text
        before, text = text, _replace_places(text, places)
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
    if any(map(_WINDOWS_FOLDER.match, places)):
        return _replace_windows_places(text, places)
    # Longest first: the checkout and cargo's home usually lie inside the user's.
    folders = sorted((name for name in places if len(name) > 1 and name in text), key=len)
    if not folders:
        return text
    choice = "|".join(map(re.escape, reversed(folders)))
    pattern = rf"(?<![A-Za-z0-9_.~])(?:{choice})(?![\w-]|\.\w)"
    return re.sub(pattern, lambda found: places[found[0]], text)


def _replace_windows_places(text: str, places: Mapping[str, str]) -> str:
    """A folder in any of its spellings, and the path below it with the slashes of Unix."""
    folders = sorted((name for name in places if len(name) > len("C:/")), key=len, reverse=True)
    separator = r"(?:\\{1,2}|/)"  # doubled in a repr
    spelt = [separator.join(map(re.escape, re.split(r"[\\/]", name))) for name in folders]
    choice = "|".join(f"({pattern})" for pattern in spelt) or "(?!)"
    below = rf"((?:{separator}[\w.@+-]+)*)"
    pattern = rf"(?:\\{{2,4}}\?\\{{1,2}}|(?<![A-Za-z0-9_]))(?:{choice})(?![\w-]|\.\w){below}"

    def placed(found: re.Match[str]) -> str:
        folder = next(name for name, hit in zip(folders, found.groups(), strict=False) if hit)
        return places[folder] + _SEPARATORS.sub("/", found.groups()[-1])

    text = re.sub(pattern, placed, text, flags=re.IGNORECASE)
    return _SOURCE_PATH.sub(lambda path: _SEPARATORS.sub("/", path[0]), text)


def _masked(found: re.Match[str]) -> str:
    """A pattern with a group masks only that group."""
    start, end = found.span(1 if found.re.groups else 0)
    around = found.string[max(end - len(MASK), 0) : start + len(MASK)]
    if start == end or (end - start <= len(MASK) and MASK in around):  # masked already
        return found[0]
    return found.string[found.start() : start] + MASK + found.string[end : found.end()]
