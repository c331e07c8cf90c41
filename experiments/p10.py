"""Layer norm of values that lie close together, far from zero, in PyTorch."""

import os

import torch
from torch.nn import functional

device = os.environ.get("ASRUN_DEVICE", "cpu")

# ANCHOR: norm
x = torch.tensor([1000 + 0.001 * i for i in range(16)], device=device)
print(f"last: {functional.layer_norm(x, [16])[-1]:.2f}")
print("all:", [round(y, 2) for y in functional.layer_norm(x, [16]).tolist()])

exact = x.cpu().double()
print(f"last in float64: {functional.layer_norm(exact, [16])[-1]:.2f}")
# ANCHOR_END: norm
