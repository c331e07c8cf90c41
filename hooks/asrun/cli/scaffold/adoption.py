"""Adding asrun to a site that is there already."""

import re
from pathlib import Path
from typing import Any

import yaml

from asrun.base.errors import AsrunError
from asrun.base.files import read_text, shown
from asrun.cli.scaffold.changes import Changes, as_saved
from asrun.cli.scaffold.json_schema import pointer, schema_files
from asrun.cli.scaffold.yaml_text import inline, with_entry
from asrun.mkdocs.config_file import entry, read_config
from asrun.model import Site


def uses_asrun(path: Path) -> bool:
    config = read_config(path)
    hooks = [path.parent / str(name) for name in config.get("hooks") or ()]
    return (
        entry(config.get("plugins"), "asrun") is not None
        or entry(config.get("markdown_extensions"), "asrun") is not None
        or any(hook.is_file() and "asrun.plugin" in read_text(hook) for hook in hooks)
    )


def list_plugin(changes: Changes, path: Path, options: dict[str, Any]) -> None:
    if path.suffix == ".toml":
        cause = (
            "Zensical runs no plugins. Add asrun to its Markdown extensions, "
            "as the manual's page on sites shows, and run this again."
        )
        raise AsrunError(cause, shown(path))
    text = as_saved(path)
    own = yaml.load(text, yaml.BaseLoader)
    # A list here would hide the one that the file inherits.
    inherits = read_config(path).get("plugins") and "plugins" not in own
    edited = None if inherits else with_entry(text, "plugins", "asrun", options, ("search",))
    if edited is None:
        wanted = f"asrun: {inline(options)}" if options else "asrun"
        cause = f"its plugins are defined elsewhere. Add `{wanted}` there, and run this again."
        raise AsrunError(cause, shown(path))
    changes.update(path, edited)


def add_schemas(changes: Changes, site: Site) -> None:
    for name, text in schema_files().items():
        if not (site.dir / name).is_file() or read_text(site.dir / name) != text:
            changes.update(site.dir / name, text)
    config = site.dir / "asrun.toml"
    if not config.exists():
        changes.copy(config)
    for path in filter(Path.exists, [config, *site.manifests]):
        text = as_saved(path)
        if not re.search(r"(?m)^#:schema ", text):
            newline = "\r\n" if "\r\n" in text else "\n"
            changes.update(
                path, pointer("config" if path == config else "manifest") + newline + text
            )
