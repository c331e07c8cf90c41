"""The frames of Rust's and Python's backtraces, and whose they are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

# An error may carry frames without a heading.
_HEADING = re.compile(r"(?i)stack backtrace:|Traceback \(most recent call last\):")
_RUST = re.compile(r" {1,4}\d+: +(?:0x_ - )?<?(\S.*)")
_RUST_PLACE = re.compile(r" +at (\S+)")
_PYTHON = re.compile(r'  File "(.*)", line \d+')
# The shapes that the normalizer gives to what lies outside the repository.
_FOREIGN = re.compile(r"/|[<$~]|[\w-]+(-\d+\.\d+\.\d+|@\w+/)|.*site-packages/")


@dataclass(frozen=True)
class Frame:
    lines: range
    own: bool


def frames(lines: Sequence[str], crate: str) -> Iterator[Frame]:
    """`crate` tells the program's own frames in a build that keeps no file names."""
    at, inside = 0, False
    while at < len(lines):
        line, end = lines[at], at + 1
        placed = end < len(lines) and _RUST_PLACE.match(lines[end])
        if (rust := _RUST.match(line)) and (inside or placed or "::" in line):
            own = not _FOREIGN.match(placed[1]) if placed else rust[1].startswith(f"{crate}::")
            end += bool(placed)
            inside = True
            yield Frame(range(at, end), own)
        elif python := _PYTHON.match(line):
            while end < len(lines) and lines[end].startswith("    "):
                end += 1
            yield Frame(range(at, end), not _FOREIGN.match(python[1]))
        else:
            inside = bool(_HEADING.match(line))
        at = end


def folds(found: Sequence[Frame]) -> list[list[Frame]]:
    """Runs of other people's frames that are long enough to be worth a fold."""
    runs: list[list[Frame]] = []
    for frame in (frame for frame in found if not frame.own):
        if runs and runs[-1][-1].lines.stop == frame.lines.start:
            runs[-1].append(frame)
        else:
            runs.append([frame])
    return [run for run in runs if sum(len(frame.lines) for frame in run) > 3]
