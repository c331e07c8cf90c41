"""Losses and gradients at the edges of their input, in PyTorch."""

import os
import sys
from collections.abc import Callable

import torch
from torch.nn import functional

device = os.environ.get("ASRUN_DEVICE", "cpu")


def tensor(*values: float) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32, device=device)


def show(key: str, x: torch.Tensor) -> None:
    print(f"{key}:", [round(value, 4) for value in x.flatten().tolist()])


def gradient(key: str, x: torch.Tensor, f: Callable[[torch.Tensor], torch.Tensor]) -> None:
    """Print the gradient of the sum of f(x)."""
    x = x.clone().requires_grad_()
    show(key, torch.autograd.grad(f(x).sum(), x)[0])


if sys.argv[1] == "scatter":
    # ANCHOR: scatter
    x, groups = tensor(1, 3, 2, 4, 4), torch.tensor([0, 0, 0, 1, 1], device=device)
    lowest = tensor(-torch.inf, -torch.inf)
    show("maxima", lowest.scatter_reduce(0, groups, x, "amax"))
    gradient("gradient", x, lambda x: lowest.scatter_reduce(0, groups, x, "amax"))
    # ANCHOR_END: scatter

elif sys.argv[1] == "weighted":
    # ANCHOR: weighted
    losses = torch.stack([tensor(1, 3).mean(), tensor(10, 30).mean()])
    weighted = losses * tensor(1, 0.1)
    # ANCHOR_END: weighted
    print("shape:", list(weighted.shape))
    show("total", weighted.sum())

elif sys.argv[1] == "empty":
    layer = torch.nn.Linear(4, 3, device=device)
    print("shape:", list(layer(torch.ones(0, 2, 4, device=device)).shape))

elif sys.argv[1] == "range":
    raw, target = tensor(-1, 2), tensor(0, 1)
    try:
        functional.binary_cross_entropy(raw, target)
    except RuntimeError as error:
        print("cross-entropy raised:", error)
    try:
        functional.gaussian_nll_loss(tensor(1, 1), target, raw)
    except ValueError as error:
        print("gaussian raised:", error)

elif sys.argv[1] == "range_fix":
    raw, target = tensor(-1, 2), tensor(0, 1)
    show("cross-entropy", functional.binary_cross_entropy_with_logits(raw, target))
    show("gaussian", functional.gaussian_nll_loss(tensor(1, 1), target, raw.exp()))

elif sys.argv[1] == "corners":
    x = tensor(-1, 0, 1)
    gradient("atan2", x, lambda x: x.atan2(x * x))
    gradient("maximum", x, lambda x: x.maximum(torch.zeros_like(x)))
    gradient("minimum", x, lambda x: x.minimum(torch.zeros_like(x)))
    gradient("leaky_relu", x, lambda x: functional.leaky_relu(x, 0.1))
    gradient("powers", x, lambda x: torch.stack([x**k for k in range(3)]))

elif sys.argv[1] == "margin":
    first = torch.tensor([0], device=device)
    show("NaN score", functional.multi_margin_loss(tensor(2, torch.nan)[None], first))
    show("inf score", functional.multi_margin_loss(tensor(torch.inf, 0)[None], first))

elif sys.argv[1] == "edges":
    print("loss:", list(functional.mse_loss(tensor(1, 3), tensor(0, 0)).shape))
    print("mean:", list(tensor(1, 3).mean().shape))
    x, weights = tensor(1, 3), tensor(1, 0.1)
    gradient("joined", x, lambda x: torch.stack([x.mean(), (x * 10).mean()]) * weights)
    apart = torch.tensor([0, 1], device=device)
    gradient("no repeats", x, lambda x: tensor(2, 2).scatter_reduce(0, apart, x, "amax"))
    x, groups = tensor(1, 3, 2, 4, 4), torch.tensor([0, 0, 0, 1, 1], device=device)
    highest = tensor(torch.inf, torch.inf, torch.inf)
    gradient("Min", x, lambda x: highest.scatter_reduce(0, groups, x, "amin"))
    show("empty group", (-highest).scatter_reduce(0, groups, x, "amax"))

else:
    sys.exit(f"no case named {sys.argv[1]}")
