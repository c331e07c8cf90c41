"""The source files behind a Rust binary."""

import re
from collections.abc import Iterable
from pathlib import Path

from asrun.base.files import normal, read_text
from asrun.kinds.rust.units import Message

_MODULE = re.compile(
    r'(?:#\[path\s*=\s*"([^"]+)"\]\s*)?(?:pub(?:\([^)]*\))?\s+)?\bmod\s+(?:r#)?(\w+)\s*;'
)
_INCLUDE = re.compile(r'\binclude(?:_str|_bytes)?!\s*\(\s*"([^"]+)"')


def from_dep_info(executable: Path, base: Path = Path()) -> set[Path]:
    """Cargo's own files have whole paths; those of rustc start from the workspace."""
    rule = read_text(executable.with_suffix(".d")).partition(": ")[2].partition("\n")[0]
    names = [name.replace("\\ ", " ") for name in re.split(r"(?<!\\) ", rule.strip())]
    paths = {normal(base / name) for name in names}
    # A build script may watch a whole folder.
    return {p for path in paths for p in (path, *path.rglob("*")) if p.is_file()}


def from_units(messages: list[Message], workspace: Path) -> set[Path]:
    """Of all that a build took from a folder, whether it compiled or not."""
    local = [m for m in messages if "target" in m and m["package_id"].startswith("path+")]
    found = from_text(normal(Path(message["target"]["src_path"])) for message in local)
    for made in (Path(name) for message in local for name in message.get("filenames", ())):
        for name in {made, made.with_name(made.name.removeprefix("lib") or made.name)}:
            if name.parent.name == "deps" and name.with_suffix(".d").exists():
                found |= from_dep_info(name, workspace)
    return found


def from_text(roots: Iterable[Path]) -> set[Path]:
    """A failed build leaves no dep-info, so follow `mod` and `include!` from the roots."""
    found = list(dict.fromkeys(roots))
    for path in found:
        if path.suffix != ".rs":
            continue
        text = path.read_text(encoding="utf-8", errors="replace")
        names = _INCLUDE.findall(text)
        for given, module in _MODULE.findall(text):
            usual = [f"{f}/{module}{end}" for f in (".", path.stem) for end in (".rs", "/mod.rs")]
            names += [given] if given else usual
        for name in names:
            other = normal(path.parent / name)
            if other.is_file() and other not in found:
                found.append(other)
    return set(found)
