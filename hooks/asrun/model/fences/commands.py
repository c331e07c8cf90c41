"""Whether a shell would ask for another line. No shell is asked: every machine must agree."""

import re

_LETTER = r"""(?:[^\s;&|()<>"'`\\]|\\.)"""
_TOKEN = re.compile(
    r"\$?\(\(.*?\)\)|(?<![^\s;&|(])#[^\n]*|<<<"  # arithmetic, a comment, a here-string
    rf"""|<<(?P<tabs>-?)[ \t]*(?P<end>(?:{_LETTER}|'[^']*'|"[^"]*")+)"""
    r"|\$'(?:[^'\\]|\\.)*'|'[^']*'|\\\n|function(?= +\w+ +\{) +\w+"
    rf"|(?:(?!\$['(]){_LETTER})+|&&|\$\(|\S|\n",
    re.DOTALL,
)
_IN_QUOTES = re.compile(r'\\.|\$\(\(.*?\)\)|\$\(|["`]', re.DOTALL)
_PAIRS = {"(": ")", "$(": ")", '"': '"', "`": "`"}
# These are special only where a command may start.
_BLOCKS = {"if": "fi", "case": "esac", "{": "}"}
_BLOCKS |= dict.fromkeys(("for", "while", "until", "select"), "done")
_KEYWORDS = "if then elif else while until do time function ! {".split()


def is_unfinished(command: str) -> bool:
    text, at, last, starts = f"{command}\n", 0, "", True
    opened: list[str] = []
    documents: list[str] = []  # for each here-document of this line, its last line's pattern
    while found := (_IN_QUOTES if opened[-1:] == ['"'] else _TOKEN).search(text, at):
        token, at, inner = found[0], found.end(), opened[-1] if opened else ""
        if token == "'" or (token.endswith("\\\n") and at == len(text)):
            return True
        while token == "\n" and documents:
            if not (end := re.compile(documents.pop(0), re.MULTILINE).search(text, at)):
                return True
            at = end.end()
        if token[0] == "#" or token == "\\\n" or (token == "\n" and last in ("|", "&&")):
            continue
        if word := found.groupdict().get("end"):
            word = re.sub(r"""['"\\]""", "", word)
            documents.append("^" + r"\t*" * len(found["tabs"]) + re.escape(word) + "\n")
        if token == _PAIRS.get(inner) or (starts and token == _BLOCKS.get(inner)):
            starts = opened.pop() not in ("$(", '"', "`")  # those are parts of a word
        else:
            if token in _PAIRS or (starts and token in _BLOCKS):
                opened.append(token)
            is_keyword = starts and token.partition(" ")[0] in _KEYWORDS
            starts = is_keyword or token in (*"\n;&|()`", "&&", "$(")
        last = token
    return bool(opened) or last in ("|", "&&")
