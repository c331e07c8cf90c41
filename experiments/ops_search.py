"""Searches each row that says "same" for one library, and prints how many inputs that took."""

import contextlib
import os
import sys
from pathlib import Path

import torch

sys.path.insert(0, str(Path(__file__).parents[1]))

from explore.libraries import CRATES, Library, build
from explore.search import COUNT, Search, same_rows

if (device := os.environ.get("ASRUN_DEVICE", "cpu")) != "cpu":
    sys.exit(f"the search runs on the CPU only, not on {device}")
if (name := sys.argv[1]) not in CRATES:
    sys.exit(f"the table has no library named {name}")
torch.set_num_threads(1)
with contextlib.closing(Library(name, build(name))) as library:
    for row in same_rows(library):
        search = Search(row, library, COUNT, seed=0)
        if finding := next(search.findings(known=set()), None):
            sys.exit(str(finding))
        print(f"{row.name} {name}: {len(search.tried)}")
