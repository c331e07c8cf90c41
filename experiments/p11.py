"""Gradients through normalization, softmax and a rotary embedding, in PyTorch."""

import os
from collections.abc import Callable

import torch
from torch.nn import functional

device = os.environ.get("ASRUN_DEVICE", "cpu")


def gradient(key: str, layer: Callable[[torch.Tensor], torch.Tensor]) -> None:
    """Print the gradient of the layer's first output with respect to its input."""
    x = torch.tensor([1.0, 2.0, 0.0, 3.0], device=device, requires_grad=True)
    (grad,) = torch.autograd.grad(layer(x)[0], x)
    print(f"{key}:", [round(value, 3) for value in grad.tolist()])


def rope(x: torch.Tensor, cos: float = 0.6, sin: float = 0.8) -> torch.Tensor:
    first, second = x.chunk(2)
    return x * cos + torch.cat([-second, first]) * sin


# ANCHOR: lost
gradient("layer norm", lambda x: functional.layer_norm(x, [4]))
gradient("softmax", lambda x: x.softmax(-1))
gradient("rms norm", lambda x: functional.rms_norm(x, [4], eps=1e-5))
gradient("rope", rope)
gradient("residual", lambda x: x + functional.layer_norm(x, [4]))
gradient("round", torch.round)
# ANCHOR_END: lost
