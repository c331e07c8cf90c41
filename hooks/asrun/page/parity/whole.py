"""A piece of code with the imports and the helpers that it needs to run."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from asrun.page.parity.outline import Import, Outline, names_in, outline, written


def whole(text: str, path: Path, files: Mapping[Path, str]) -> str:
    """Adds what the text names and does not define, from the row's file and those it imports."""
    suffix = path.suffix
    own, home = outline(text, suffix), outline(files[path], suffix)
    imports, definitions = dict[str, Import](), dict[str, str]()

    def need(names: Iterable[str], scope: Outline) -> None:
        for name in names:
            source = own if name in own.definitions or name in own.imports else scope
            if name in definitions or name in imports:
                continue
            if code := source.definitions.get(name):
                definitions[name] = code
                need(names_in(code, suffix), source)
            elif imported := source.imports.get(name):
                if file := _file_of(imported, suffix, files):
                    need([name], outline(files[file], suffix))
                else:
                    imports[name] = imported

    need(names_in(own.rest, suffix), home)
    # What a Rust file imports and never names is a trait, whose methods the call may use.
    need([name for name in home.imports if suffix == ".rs" and name not in home.uses], home)
    helpers = list(definitions.values())
    parts = [own.rest, *helpers] if suffix == ".rs" else [*reversed(helpers), own.rest]
    return "\n\n".join(filter(None, [written(imports.values(), suffix), *parts]))


def _file_of(imported: Import, suffix: str, files: Iterable[Path]) -> Path | None:
    """The program's own file that an import names."""
    root, _, rest = imported.module.partition("::")
    module = imported.module if suffix == ".py" else rest * (root in ("crate", "super"))
    end = "/" + module.replace("::", "/").replace(".", "/") + suffix
    return next((file for file in files if module and file.as_posix().endswith(end)), None)
