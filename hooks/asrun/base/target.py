"""Where cargo builds: one folder for all checkouts."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def target_folder() -> Path:
    chosen = os.environ.get("CARGO_TARGET_DIR")
    return Path(chosen).absolute() if chosen else user_cache_path("asrun") / "target"
