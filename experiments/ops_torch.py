"""Prints one group of the operation table: `python ops_torch.py pointwise`."""

import os
import sys
from functools import partial

from keyed import show
from ops.row import GROUPS, rows

if (device := os.environ.get("ASRUN_DEVICE", "cpu")) != "cpu":
    sys.exit(f"the table runs on the CPU only, not on {device}")
if sys.argv[1] not in GROUPS:
    sys.exit(f"the table has no group named {sys.argv[1]}")

for row in rows(sys.argv[1]):
    for input in row.inputs:
        show(row.key(input), partial(row.run, input))
