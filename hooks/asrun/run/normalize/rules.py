"""The noise of Rust and Python, each kind in the context in which it is printed."""

import re
from collections.abc import Container

# <Net object at 0x7f…>, which may hold others: <function <lambda> at 0x7f…>.
_REPR = r"<[A-Za-z_](?:[^<>\n]|<[^<>\n]*>)*>"
# rustc's message runs from its heading and its place to the next blank line.
_DIAGNOSTIC = r"(?m)^(?:error|warning)(?:\[\w+\])?: .*\n(?: .*\n)*? +--> .*\n(?:.+\n)*"

# In order: what to find, what replaces it, and perhaps the text that it must lie in.
# They run after the machine's folders have become their placeholders.
_RULES: dict[str, tuple[str, ...]] = {
    "registry, any mirror": (r"\$CARGO_HOME/registry/src/[^/\s]+/", ""),
    "git dependency": (r"\$CARGO_HOME/git/checkouts/([^/\s]+)-[0-9a-f]{16}/(\w+)/", r"\1@\2/"),
    "std from rust-src": (r"\$TOOLCHAIN/lib/rustlib/src/rust/", "/rustc/"),
    "std as shipped": (r"/rustc/[0-9a-f]{40}/", "/rustc/"),
    "thread id": (r"(thread '[^\n]{0,500}?') \(\d+\)(?= panicked| has overflowed)", r"\1"),
    "Python's thread": (
        r"(<\w+\([^\n<>]{0,500}, (?:started|stopped)(?: daemon)?) \d+(?=\)>)",
        r"\1",
    ),
    "ThreadId": (r"\bThreadId\(\d+\)", "ThreadId(_)"),
    # std pads the address with spaces, to the width of a 64-bit number.
    "frame address": (r"(?m)^( *\d+:) (?=[ 0-9a-fx]{18} - ) +0x[0-9a-f]+(?= - )", r"\1 0x_"),
    "object address": (r"(?<= at )0x[0-9a-fA-F]{7,16}(?=[>,;:]| \()", "0x_", _REPR),
    "NumPy's generators": (r"\b((?:Generator|RandomState)\(\w+\) at )0x[0-9A-F]+\b", r"\g<1>0x_"),
    "symbol hash": (r"(?<=[\w>}\])])::h[0-9a-f]{16}\b", "::h_"),
    "crate hash": (r"(?<=\w)\[[0-9a-f]{12,16}\](?=::)", "[_]"),
    "build script's folder": (r"(/build/[\w-]+[-/])[0-9a-f]{16}(?=/out\b)", r"\1_"),
    "artifact hash": (r"(?<=\w-)[0-9a-f]{16}(?=\.long-type-|\.r(?:lib|meta)\b)", "_"),
    "long type": (r"(?<=\.long-type-)\d+(?=\.txt\b)", "_"),
    "matplotlib's first run": (r"(?m)^Matplotlib is building the font cache; .*\n", ""),
    "count of impls": (r"(?m)^( +and )\d+( others)$", r"\1N\2", _DIAGNOSTIC),
}
# Rust prints a pointer bare, so only its range tells it: where heaps, libraries and stacks lie.
# A round number there is a constant, and so is one with a label that says so.
_POINTER = re.compile(
    r"((?i:hash|digest|checksum|bits|seed)[ :=]{1,3})?"
    r"\b0x(?:5[5-9a-f]|6[0-5]|7[0-9a-f])(?!.0{9}|.f{9})[0-9a-f]{10}\b"
)


def apply_rules(text: str, spelt: Container[str]) -> str:
    for rule in _RULES.values():
        text = _apply(text, *rule)
    return _POINTER.sub(lambda found: found[0] if found[1] or found[0] in spelt else "0x_", text)


def _apply(text: str, pattern: str, new: str, within: str = "") -> str:
    if within:
        return re.sub(within, lambda found: re.sub(pattern, new, found[0]), text)
    return re.sub(pattern, new, text)
