"""Transposed, broadcast and narrowed operands in PyTorch."""

import os

import torch
from torch.nn import functional

device = os.environ.get("ASRUN_DEVICE", "cpu")


def count(*shape: int) -> torch.Tensor:
    """0, 1, 2, ... in the given shape."""
    return torch.arange(float(torch.Size(shape).numel()), device=device).reshape(shape)


def show(key: str, tensor: torch.Tensor) -> None:
    print(f"{key}:", tensor.flatten(1).tolist())


# ANCHOR: views
batch = count(2, 2, 3).transpose(1, 2)
show("linear", functional.linear(batch, count(1, 2) + 1))

left = (count(1, 1, 2) + 1).expand(2, 1, 2)
show("matmul", left @ count(2, 2, 2))

kernel = count(1, 2, 2).transpose(1, 2)
show("conv1d", functional.conv1d(count(1, 2, 3), kernel))

rows = torch.tensor([[3.0, 2.0, 1.0], [5.0, 9.0, 7.0]], device=device)
show("sort", rows.narrow(0, 1, 1).sort().values)

show("conv_transpose1d", functional.conv_transpose1d(count(2, 2, 2), count(2, 1, 2)))
# ANCHOR_END: views
