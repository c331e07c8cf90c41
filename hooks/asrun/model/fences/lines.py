"""Putting the page's present lines into a traceback, a shell's error or a compiler's."""

import re

from asrun.model.fences.listing import NAME, Listing

# In the words of Python, rustc, bash and dash.
_PLACE = re.compile(
    rf"{NAME}(\", line |\"?, line |:|: (?:-c: |eval: )?line |: (?=\d+: ))(\d{{1,9}})"
)
_IN_A_MESSAGE = re.compile(rf"(?m)^(?:(?:Syntax|Indentation|Tab)Error|{NAME}): .*")
_LINE = re.compile(r"(?<=\b(?:at|on) line )\d{1,9}")
# rustc's snippet: the place, and all lines below that begin with its gutter.
_SNIPPET = re.compile(rf"(?m)^( +)--> {NAME}:.*\n(?:(?:[ \d]|\.\.\.|help: |note: ).*\n)*")


def first_line(output: str) -> int | None:
    """The program's line that an error names: the innermost frame, or the first error."""
    lines = [int(found[2]) for found in _PLACE.finditer(output)]
    return lines[-1 if f'File "{NAME}"' in output else 0] if lines else None


def on_the_page(output: str, listing: Listing, page: str) -> str:
    if NAME not in output:
        return output

    def line(number: str) -> int:
        return listing.place(int(number)).line

    def snippet(found: re.Match[str]) -> str:
        width, rows = len(found[1]), found[0].splitlines(keepends=True)
        if any(re.match(r" +(?:-->|:::) ", row) and NAME not in row for row in rows):
            return found[0]  # some of the numbers are another file's
        gutters = [row[:width].strip() for row in rows]
        new = [str(line(text)) if text.isdigit() else text for text in gutters]
        wide = max(map(len, new))
        return "".join(
            f"{text:>{wide}}{row[width:]}" if text.isdigit() or not text else row
            for text, row in zip(new, rows, strict=True)
        )

    def place(found: re.Match[str]) -> str:
        return f"{page}{found[1]}{line(found[2])}"

    output = _IN_A_MESSAGE.sub(lambda row: _LINE.sub(lambda n: str(line(n[0])), row[0]), output)
    return _PLACE.sub(place, _SNIPPET.sub(snippet, output))
