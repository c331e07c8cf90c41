"""Adding an entry to a YAML file by inserting text, so that nothing else in it moves."""

import re
from typing import Any

import yaml


def with_entry(
    text: str, key: str, entry: str, options: dict[str, Any], default: tuple[str, ...] = ()
) -> str | None:
    """`entry` at the end of the list or mapping under `key`; None if that cannot be done.

    `default` is what a missing list stands for. It is written out, so that it is not lost.
    """
    try:
        edited = _insert(text, key, entry, options, default)
        old, new = _load(text), _load(edited)
    except yaml.YAMLError:
        return None
    listed, given = old.get(key, ""), _load(inline(options))
    if isinstance(listed, dict):
        wanted: object = listed | {entry: given}
    else:
        wanted = [
            *(listed if isinstance(listed, list) else default),
            {entry: given} if options else entry,
        ]
    # Anchors and tags can give inserted text another meaning.
    return edited if new == old | {key: wanted} else None


def inline(options: dict[str, Any]) -> str:
    return yaml.safe_dump(options, default_flow_style=True, allow_unicode=True).strip()


def _load(text: str) -> dict[str, Any]:
    loaded = yaml.load(text, yaml.BaseLoader)
    return loaded if isinstance(loaded, dict) else {}


def _insert(
    text: str, key: str, entry: str, options: dict[str, Any], default: tuple[str, ...]
) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    top = yaml.compose(text, yaml.BaseLoader)
    pairs = top.value if isinstance(top, yaml.MappingNode) else []
    name, node = next(((k, v) for k, v in pairs if k.value == key), (None, None))
    mapping = isinstance(node, yaml.MappingNode)
    item = f"{entry}: {inline(options)}" if options or mapping else entry

    def with_lines(at: int, lines: list[str]) -> str:
        before = text[:at] if text[:at].endswith("\n") else text[:at] + newline
        return before + "".join(line + newline for line in lines) + text[at:]

    if not isinstance(node, yaml.CollectionNode):
        usual = re.search(r"(?m)^( *)- ", text)
        items = [f"{usual[1] if usual else '  '}- {each}" for each in (*default, item)]
        if name is None:
            return with_lines(len(text), ["", f"{key}:", *items])
        return with_lines(text.find("\n", name.end_mark.index) + 1 or len(text), items)
    if node.flow_style and not node.value:
        at = node.end_mark.index - 1
        return text[:at] + item + text[at:]
    if node.flow_style:
        at = (node.value[-1][1] if mapping else node.value[-1]).end_mark.index
        return f"{text[:at]}, {item}{text[at:]}"
    lines = text[: node.end_mark.index].splitlines(keepends=True)
    # A block ends at the next key; the blank lines and comments before that belong to it.
    while not lines[-1].strip() or lines[-1].startswith("#"):
        lines.pop()
    own = lines[name.end_mark.line + 1 :] if name else []
    indents = (re.match(r" *(?=[^#\s])", line) for line in own)
    indent = next((found[0] for found in indents if found), "")
    return with_lines(sum(map(len, lines)), [indent + (item if mapping else f"- {item}")])
