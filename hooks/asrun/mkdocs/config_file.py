"""Opening a site from its MkDocs configuration, without loading MkDocs or its plugins."""

import os
from pathlib import Path
from typing import Any

import yaml
from mergedeep import merge
from yaml_env_tag import construct_env_tag

from asrun.base.errors import AsrunError
from asrun.base.files import read_text, read_toml, shown
from asrun.model import Site

NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "zensical.toml")
_SHAPES: dict[str, tuple[str, tuple[type, ...]]] = {
    "INHERIT": ("a file's path", (str,)),
    "docs_dir": ("a folder's path", (str,)),
    "hooks": ("a list", (list,)),
    "plugins": ("a list or a mapping", (list, dict)),
    "markdown_extensions": ("a list or a mapping", (list, dict)),
}


class _Loader(yaml.SafeLoader):
    """MkDocs' `!ENV`. Any other tag, such as `!!python/name`, is read past and imports nothing."""

    def untagged(self, tag: str, node: yaml.Node) -> object:
        if isinstance(node, yaml.MappingNode):
            return self.construct_mapping(node, deep=True)
        if isinstance(node, yaml.SequenceNode):
            return self.construct_sequence(node, deep=True)
        return node.value


_Loader.add_constructor("!ENV", construct_env_tag)
_Loader.add_multi_constructor("", _Loader.untagged)


def find_config(folder: Path) -> Path:
    for candidate in (parent / name for parent in (folder, *folder.parents) for name in NAMES):
        if candidate.is_file():
            return candidate
    raise AsrunError("there is no mkdocs.yml here. Run asrun in the folder that holds it.")


def open_site(path: Path) -> Site:
    config = read_config(path)
    found = [entry(config.get(key), "asrun") for key in ("plugins", "markdown_extensions")]
    options: object = next(filter(None, found), {})
    if not isinstance(options, dict):
        cause = f"asrun's options must be a mapping such as {{dir: runs}}, but are {options!r}."
        raise AsrunError(cause, shown(path))
    if not isinstance(options.get("dir") or "", str):
        raise AsrunError(f"dir must be a folder's path, but is {options['dir']!r}.", shown(path))
    for item in config["plugins"] if isinstance(config.get("plugins"), list) else ():
        if isinstance(item, dict) and "asrun" in item and len(item) > 1:
            raise AsrunError("indent asrun's options further than its name.", shown(path))
    if not isinstance(fences := options.get("fences") or False, bool):
        raise AsrunError(f"fences must be true or false, but is {fences!r}.", shown(path))
    folders = options.get("dir") or "experiments", config.get("docs_dir") or "docs"
    return Site(path.parent, *folders, fences)


def entry(listed: Any, name: str) -> Any:
    """The options of a plugin or an extension; None if it is not listed."""
    for item in listed if isinstance(listed, list) else [listed]:
        named: dict[Any, Any] = item if isinstance(item, dict) else {str(item): None}
        for key, options in named.items():
            if key in (name, f"/{name}"):
                return options or {}
            grouped = key in ("group", "material/group") and isinstance(options, dict)
            if grouped and (found := entry(options.get("plugins"), name)) is not None:
                return found
    return None


def read_config(path: Path, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    """With what it inherits: mappings are merged at every depth, and lists are replaced."""
    config = _load(path)
    if not isinstance(config, dict):
        raise AsrunError("this must be a mapping of settings, such as `site_name: x`.", shown(path))
    for key, (wanted, types) in _SHAPES.items():
        if config.get(key) is not None and not isinstance(config[key], types):
            raise AsrunError(f"{key} must be {wanted}, but is {config[key]!r}.", shown(path))
    if not (name := config.pop("INHERIT", None)):
        return config
    parent = Path(os.path.normpath(path.parent / name))
    if parent in children or not parent.is_file():
        fault = "leads back to this file" if parent in children else "does not exist"
        raise AsrunError(f"INHERIT names '{name}', which {fault}.", shown(path))
    return dict(merge(read_config(parent, (*children, path)), config))


def _load(path: Path) -> object:
    if path.suffix == ".toml":
        settings = read_toml(path)
        return settings.get("project", settings)
    try:
        return yaml.load(path.read_bytes(), _Loader) or {}  # as bytes, so that UTF-16 is read too
    except (yaml.YAMLError, ValueError) as error:  # ValueError: a date such as 2024-13-01
        if isinstance(error, yaml.reader.ReaderError):
            read_text(path)  # names the line that is not UTF-8
        mark = getattr(error, "problem_mark", None)
        place = f"{shown(path)}:{mark.line + 1}" if mark else shown(path)
        raise AsrunError(f"not valid YAML: {getattr(error, 'problem', error)}.", place) from None
