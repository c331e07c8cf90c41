"""A fence that asks to be run: its options and its code."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from asrun.base.errors import AsrunError, require_known, unknown
from asrun.base.files import Place
from asrun.model.fences.commands import is_unfinished

# Each language, with what runs it. Fences share a session only if that is the same.
LANGUAGES = {
    "python": "python", "py": "python", "pycon": "python",
    "bash": "shell", "sh": "shell", "console": "shell",
    "rust": "rust",
}  # fmt: skip
PLACEMENTS = ("above", "below", "block", "material-block", "tabbed-left", "tabbed-right", "console")
OF_THE_SOURCE = ("title", "hl_lines", "linenums")  # these are the highlighter's
OPTIONS = ("exec", "session", "source", "result", "html", "id", "returncode", "alt", *OF_THE_SOURCE)
_PROMPTS = {"pycon": (">>> ", "... "), "console": ("$ ", "% ")}
_HIDE = "markdown-exec: hide"
_SHAPES = {
    "returncode": (r"\d\d?|1\d\d|2[0-4]\d|25[0-5]", "a number from 0 to 255"),
    "result": (r"[\w#.+-]*", 'a language, such as "text"'),
    "id": (r"[^/\n]*", "a name without a slash"),
    "hl_lines": (r"\d+(-\d+)?([ \t]+\d+(-\d+)?)*", 'lines, such as "1 3-4"'),
    "linenums": (r"\d+([ \t]+\d+){0,2}", 'the first line\'s number, such as "1"'),
}


def is_on(value: str) -> bool:
    return value.lower() not in ("", "no", "off", "false", "0")


@dataclass(frozen=True)
class Fence:
    place: Place  # of its opening line
    language: str
    options: Mapping[str, str]
    text: str  # as written, without the indent

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            cause = f"asrun cannot run a fence of the language '{self.language}'."
            raise AsrunError(f"{cause} It runs {', '.join(LANGUAGES)}.", self.place)
        for name, value in self.options.items():
            if name not in OPTIONS:
                raise AsrunError(
                    f"this fence has an {unknown('option', name, OPTIONS)}", self.place
                )
            if name in _SHAPES and not re.fullmatch(_SHAPES[name][0], value, re.ASCII):
                raise AsrunError(f'{name}="{value}" must be {_SHAPES[name][1]}.', self.place)
        require_known("source", filter(None, [self["source"]]), PLACEMENTS, self.place)
        if snippet := re.search(r"(?m)^[ \t]*-+8<-+(?:[ \t]|$)", self.text):
            cause = "a fence that runs cannot include a snippet. Import or run the file instead."
            raise AsrunError(cause, self.at(self.text.count("\n", 0, snippet.start())))
        if "\0" in self.text:
            raise AsrunError("this fence holds a NUL character.", self.place)
        if not self.lines:
            prompt = _PROMPTS[self.language][0]
            cause = f"this {self.language} fence has no line that starts with '{prompt}', "
            cause += "so nothing would run. Add the prompts, or change its language."
            raise AsrunError(cause, self.place)

    def __getitem__(self, option: str) -> str:
        return self.options.get(option, "")

    def at(self, offset: int) -> Place:
        return Place(self.place.path, self.place.line + 1 + offset)

    @property
    def runs_as(self) -> str:
        return LANGUAGES[self.language]

    @property
    def returncode(self) -> int:
        return int(self["returncode"] or 0)

    @cached_property
    def lines(self) -> dict[int, str]:
        """What runs, by its offset in the text. In a transcript, that is what follows a prompt."""
        lines = dict(enumerate(self.text.split("\n")))
        if not (prompts := _PROMPTS.get(self.language)):
            return lines
        code: dict[int, str] = {}
        command: list[str] = []  # while the shell would ask for more of it
        for number, line in lines.items():
            if command:
                code[number] = re.sub(r"^>(?: |$)", "", line)
            elif line.startswith(prompts):
                code[number] = line[len(prompts[0]) :]
            if self.language == "console" and number in code:
                command.append(code[number])
                command = command if is_unfinished("\n".join(command)) else []
        if command:
            cause = "this command never ends. Close its quote, bracket, block or here-document."
            raise AsrunError(cause, self.at(len(lines) - len(command)))
        return code

    @property
    def code(self) -> str:
        return "\n".join(self.lines.values())

    @property
    def source(self) -> str:
        """What a reader is shown."""
        written = self.text.split("\n")
        return "\n".join(written[n] for n in self.lines if _HIDE not in written[n]).strip()
