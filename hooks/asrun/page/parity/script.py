"""What a table loads when a reader asks for it. It is a script and not JSON, since a page that is
opened from a folder may fetch nothing."""

import hashlib
import json
from collections.abc import Mapping


def publish_rows(
    files: dict[str, str], stem: str, rows: Mapping[str, object], code: str = ""
) -> str:
    """Adds the script to a page's files, and returns its name."""
    data = json.dumps(json.dumps(rows, separators=(",", ":")))
    text = f"{code}document.currentScript.rows = JSON.parse({data});\n"
    # Named by its content, so that no cache can pair a page with other records.
    name = f"{stem}.{hashlib.sha256(text.encode()).hexdigest()[:12]}.js"
    files[name] = text
    return name
