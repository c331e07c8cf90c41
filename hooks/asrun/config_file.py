"""Opening a site from its MkDocs configuration, without loading MkDocs or its plugins."""

from pathlib import Path
from typing import Any

import yaml

from asrun.errors import AsrunError
from asrun.files import read_text, shown
from asrun.site import Site

NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")


def find_config(folder: Path) -> Path:
    for candidate in (parent / name for parent in (folder, *folder.parents) for name in NAMES):
        if candidate.is_file():
            return candidate
    raise AsrunError("there is no mkdocs.yml here. Run asrun in the folder that holds it.")


def open_site(path: Path) -> Site:
    config = _read(path)
    plugins = config.get("plugins") or []
    entries = [plugins] if isinstance(plugins, dict) else plugins
    options = next((e["asrun"] for e in entries if isinstance(e, dict) and "asrun" in e), None)
    folder = options.get("dir") if isinstance(options, dict) else None
    return Site(path.parent, str(folder or "experiments"), str(config.get("docs_dir") or "docs"))


def _read(path: Path) -> dict[str, Any]:
    try:
        # The base loader leaves tags such as !!python/name alone.
        config = yaml.load(read_text(path), yaml.BaseLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{shown(path)}:{mark.line + 1}" if mark else shown(path)
        raise AsrunError(f"not valid YAML: {getattr(error, 'problem', error)}.", place) from None
    if not isinstance(config, dict):
        return {}
    parent = config.get("INHERIT")
    return (_read(path.parent / parent) if isinstance(parent, str) else {}) | config
