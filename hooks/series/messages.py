"""The failures that an output tells of, whether they ended the program or it caught them."""

import re
from functools import lru_cache
from typing import NamedTuple

_PANIC = re.compile(r"(thread '.*' panicked at .*:\n((?:(?!note: |stack back).+\n){1,8}))")
_COMPILER = re.compile(
    r"(?m)^((error(?:\[E\d+\])?: (?!aborting|could not compile).*)(?:\n(?!error).+)*)"
)
_ROW = re.compile(r'(?m)// "(\S+)"$')  # a call that must not compile names its row of a table
_KEYED = re.compile(r"([^\s@]+)\S*: (?:workaround )?(error|panic) (.+)")
# A caught error has no outcome of its own. It is told by its key, its type or its wording.
_CAUGHT = [
    re.compile(r"[^:]*\b(?:raised|raises|error|refused): (.+)"),
    re.compile(r"(?:[^:]+: )?((?:[\w.]*(?:Error|Exception): |Err\().+)"),
    re.compile(r"[^:]+: (.*\b(?:invalid|mismatch|unsupported|cannot|could not|out of range)\b.*)"),
]
_INCIDENTAL = re.compile(r"^Error: |Flex\(Cpu\)|Cube\(Wgpu\(.*?\}\)\)")


class Message(NamedTuple):
    outcome: str
    text: str
    operation: str = ""  # of a keyed line, or of a call that names its row
    report: str = ""  # with what is printed around it: a panic's place, the compiler's notes


def gist(message: str) -> str:
    """Without burn's name for the device, or the word that `main` puts before an error."""
    return _INCIDENTAL.sub("", message)


@lru_cache(maxsize=4096)
def messages(output: str, outcome: str) -> list[Message]:
    if outcome == "compile-error":
        return [
            Message(outcome, line, row[1] if (row := _ROW.search(report)) else "", report)
            for report, line in _COMPILER.findall(output)
        ]
    found: list[Message] = []
    for report, text in _PANIC.findall(output):
        # Only the first panic ends in a note. A repeat runs on into the program's next lines.
        if not any(text.startswith(f"{earlier.text}\n") for earlier in found):
            found.append(Message("panic", text.rstrip(), report=report))
    for line in _PANIC.sub("", output).splitlines():
        if keyed := _KEYED.fullmatch(line):
            found.append(Message(keyed[2], keyed[3], keyed[1]))
        elif caught := next(filter(None, (pattern.fullmatch(line) for pattern in _CAUGHT)), None):
            found.append(Message("error", caught[1]))
    if not found and outcome != "ok":  # its last words, as before a signal
        found.append(Message(outcome, output.strip().rpartition("\n")[2]))
    return found
