"""The fences of a session as one program, and the way back from its lines to the page's.

The program is called `<fence>`. A record holds only its lines, which no edit of the page moves.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from asrun.base.files import Place, digest_of
from asrun.model.fences.fence import Fence

NAME = "<fence>"
MARK = "␞ fence "  # with its number, on a line before the output of each fence but the first
_MARK_LINE = re.compile(rf"(?m)^{MARK}\d+\n")
_MAIN = re.compile(r"(?m)^(?:pub +)?fn +main *\(")


@dataclass(frozen=True)
class Listing:
    fences: Sequence[Fence]

    @property
    def runs_as(self) -> str:
        return self.fences[0].runs_as

    @property
    def language(self) -> str:
        if self.runs_as != "shell":
            return self.runs_as
        return "bash" if any(fence.language == "bash" for fence in self.fences) else "sh"

    @cached_property
    def digest(self) -> str:
        """Of all that can change a run."""
        return digest_of([self.language, [[f.code, f.returncode] for f in self.fences]])

    @cached_property
    def lines(self) -> list[tuple[str, Place]]:
        """A line that asrun adds counts as the opening of the fence after it, or the last end."""
        lines = []
        for number, fence in enumerate(self.fences):
            lines += [(line, fence.place) for line in self._joint(number)]
            lines += [(line, fence.at(offset)) for offset, line in fence.lines.items()]
        closing = fence.at(fence.text.count("\n") + 1)
        return lines + [(line, closing) for line in self._joint(len(self.fences))]

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line, _ in self.lines)

    def _joint(self, number: int) -> list[str]:
        """What goes before this fence. Python's fences are joined by their driver."""
        mark = rf"\n{MARK}{number + 1}\n"
        before, after = self.fences[max(number - 1, 0) : number], self.fences[number : number + 1]
        if self.runs_as == "shell" and before and after:
            test = f'[ "$asrun_status" = {before[0].returncode} ] || exit "$asrun_status"'
            return [f"{{ asrun_status=$?; {test}; printf '{mark}'; }} 2>/dev/null"]
        if self.runs_as != "rust" or (len(self.fences) == 1 and _MAIN.search(self.fences[0].code)):
            return []
        # As in a doctest, the code is the body of `main`. A fence's own `main` gets a block.
        words = [";"] if before else ["fn main() -> Result<(), Box<dyn std::error::Error>> {"]
        if before and _MAIN.search(before[0].code):
            words = ["if std::process::Termination::report(main())"]
            words += ["!= std::process::ExitCode::SUCCESS { std::process::exit(1) } }"]
        if not after:
            return [" ".join([*words, "Ok(()) }"])]
        words += [f'print!("{mark}");'] * bool(before) + ["{"] * bool(_MAIN.search(after[0].code))
        return [" ".join(words)]

    def place(self, line: int) -> Place:
        """Of a line of the program, counted from 1."""
        return self.lines[max(min(line, len(self.lines)), 1) - 1][1]


def figures_name(number: int) -> str:
    """What the files of a fence's captured figures start with. Fences count from 0 here."""
    return f"fence-{number + 1}-figure"


def tidy(printed: str) -> str:
    """A mark is printed after a line break, which a finished line does not need."""
    return re.sub(rf"(?m)^\n(?={MARK}\d+$)", "", printed)


def outputs(output: str, count: int) -> list[str]:
    """What each of so many fences printed, as far as they ran."""
    return _MARK_LINE.split(output) if count > 1 else [output]
