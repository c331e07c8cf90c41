"""One search index for each language, where mkdocs-static-i18n writes one for all."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from asrun.api import read_text

_INDEX = "search/search_index.json"


def split_index(site: Path, languages: Sequence[str], tables: Mapping[str, object]) -> None:
    """`languages` have folders of their own. An index's locations are relative to its folder.
    `tables` has each folder's operation table, whose rows docs/assets/search.js finds by name."""
    index = json.loads(read_text(site / _INDEX))
    entries: dict[str, list[object]] = {folder: [] for folder in ("", *languages)}
    for entry in index["docs"]:
        if "manual/" in entry["location"]:  # its examples repeat the pages that readers want
            entry["boost"] = 0.5
        folder, _, rest = entry["location"].partition("/")
        if folder in languages:
            entries[folder].append(entry | {"location": rest})
        else:
            entries[""].append(entry)
    for folder, docs in entries.items():
        path = site / folder / _INDEX
        path.parent.mkdir(parents=True, exist_ok=True)
        # The theme passes only `config` and `docs` on to the worker.
        own = {"config": index["config"] | {"table": tables.get(folder)}, "docs": docs}
        path.write_text(json.dumps(own, ensure_ascii=False), "utf-8")
