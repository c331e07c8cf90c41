"""Gradients of pooling, convolution and scattering, and at corners and ties, in PyTorch."""

import os
import sys
from collections.abc import Callable

import torch
from torch.nn import functional

device = os.environ.get("ASRUN_DEVICE", "cpu")


def tensor(*values: float) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32, device=device)


def gradient(key: str, x: torch.Tensor, f: Callable[[torch.Tensor], torch.Tensor]) -> None:
    """Print the gradient of the sum of f(x)."""
    x = x.clone().requires_grad_()
    (grad,) = torch.autograd.grad(f(x).sum(), x)
    print(f"{key}:", grad.flatten().tolist())


def numbers(*shape: int) -> torch.Tensor:
    """Small whole numbers with many ties, in the given shape."""
    return tensor(*(i * i % 11 - 7 for i in range(torch.Size(shape).numel()))).reshape(shape)


def pool(x: torch.Tensor) -> torch.Tensor:
    return functional.max_pool2d(x.reshape(1, 1, 2, 2), 2)


if sys.argv[1] == "corners":
    # ANCHOR: corners
    gradient("pool", tensor(1, 2, 3, 4), pool)  # one 2 by 2 window
    gradient("tied pool", tensor(4, 4, 4, 4), pool)
    gradient("relu", tensor(-1, 0, 1), torch.relu)
    gradient("abs", tensor(-1, 0, 1), torch.abs)
    gradient("clamp", tensor(-1, 0, 1), lambda x: x.clamp(-1, 1))
    gradient("max", tensor(3, 1, 3), lambda x: x.amax(0))
    # ANCHOR_END: corners

elif sys.argv[1] == "windows":
    image = tensor(*(i * 7 % 16 for i in range(16))).reshape(1, 1, 4, 4)
    gradient("four windows", image, lambda x: functional.max_pool2d(x, 2).square())

elif sys.argv[1] == "conv":
    signal = tensor(*range(12)).reshape(2, 2, 3)
    kernel = tensor(1, 0, -1, 2, 0, 1, 1, -1).reshape(2, 2, 2)
    gradient("conv1d input", signal, lambda x: functional.conv1d(x, kernel).square())
    gradient("conv1d kernel", kernel, lambda k: functional.conv1d(signal, k).square())

elif sys.argv[1] == "scatter":
    ones, places = tensor(1, 1, 1), torch.tensor([0, 0, 1], device=device)
    gradient("scatter", ones, lambda x: x.scatter(0, places, ones))
    gradient("scatter_add", ones, lambda x: x.scatter_add(0, places, ones))

elif sys.argv[1] == "upsample":
    pixel = tensor(1).reshape(1, 1, 1, 1)
    gradient("upsample", pixel, lambda x: functional.interpolate(x, (2, 2)).sum() + x.sum())

elif sys.argv[1] == "limits":
    even, odd = numbers(2, 2, 6, 6), numbers(2, 2, 5, 7)
    gradient("divisible", even, lambda x: functional.max_pool2d(x, 3).square())
    gradient("odd sides", odd, lambda x: functional.max_pool2d(x, 2).square())
    gradient("overlapping", even, lambda x: functional.max_pool2d(x, 3, 2).square())
    gradient("resnet", even, lambda x: functional.max_pool2d(x, 3, 2, 1).square())
    gradient("resnet, odd sides", odd, lambda x: functional.max_pool2d(x, 3, 2, 1).square())
    print("resnet output:", functional.max_pool2d(even, 3, 2, 1).flatten().tolist())
    gradient("max with an axis", tensor(3, 1, 3), lambda x: x.max(0).values)

    signal, one, kernel = numbers(2, 2, 6), numbers(1, 2, 6), numbers(2, 2, 3)
    gradient("one item, input", one, lambda x: functional.conv1d(x, kernel).square())
    gradient("one item, kernel", kernel, lambda k: functional.conv1d(one, k).square())
    gradient("padded, input", signal, lambda x: functional.conv1d(x, kernel, padding=1).square())
    gradient("padded, kernel", kernel, lambda k: functional.conv1d(signal, k, padding=1).square())

    image = numbers(2, 2, 2, 2)
    gradient("doubled", image, lambda x: functional.interpolate(x, (4, 4)).square().sum() + x.sum())

else:
    sys.exit(f"no case named {sys.argv[1]}")
