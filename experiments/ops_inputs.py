"""Prints what each key of the operation table is fed, as `KEY PART: TEXT`."""

import contextlib
import os
import sys
import warnings

import torch

from keyed import TYPES
from ops.inputs import operands, upstream
from ops.row import GROUPS, rows


def exact(x: torch.Tensor) -> str:
    """numpy prints the fewest digits that give the same f32."""
    values = ", ".join(map(str, x.detach().flatten().numpy()))
    return f"{TYPES[x.dtype]} {list(x.shape)} [{values}]"


if (device := os.environ.get("ASRUN_DEVICE", "cpu")) != "cpu":
    sys.exit(f"the table runs on the CPU only, not on {device}")
warnings.simplefilter("ignore")

print(f"wave values: f32 {operands('wave')[0]}")
for row in rows(*GROUPS):
    for input in row.inputs if row.parameters != ("_",) else ():
        key, xs = row.key(input), row.operands(input)
        for name, x in zip(row.parameters, xs, strict=True):
            print(f"{key} {name}: {exact(x)}")
        if input.mode in ("view", "grad"):
            print(f"{key} mode: {input.mode}")
        if input.mode == "grad":
            with contextlib.suppress(RuntimeError, ValueError):  # PyTorch refuses the call
                print(f"{key} weights: {exact(upstream(row.first(xs)))}")
