"""Where PyTorch gives NaN, and where it does not."""

import os
import sys
from math import inf, nan

import torch
import torch.nn.functional as F

torch.set_default_device(os.environ.get("ASRUN_DEVICE", "cpu"))


def show(key: str, tensor: torch.Tensor) -> None:
    numbers = ", ".join(f"{number:.4f}" for number in tensor.flatten().tolist())
    print(f"{key}: [{numbers}]")


def show_exact(key: str, tensor: torch.Tensor) -> None:
    print(f"{key}: {tensor.flatten().tolist()}")


if sys.argv[1] == "bce":
    # ANCHOR: bce
    logits = torch.tensor([20.0, 0, -3, -200], requires_grad=True)
    labels = torch.tensor([1.0, 1, 0, 1])
    show("logits", logits)
    show("first alone", F.binary_cross_entropy_with_logits(logits[0], labels[0]))
    loss = F.binary_cross_entropy_with_logits(logits, labels)
    loss.backward()
    show("loss", loss)
    show("gradient", logits.grad)
    # ANCHOR_END: bce

elif sys.argv[1] == "pow":
    # ANCHOR: pow
    base = torch.tensor([-2.0, -2, 0, 2])
    show("power", base.pow(torch.tensor([2.0, 3, 0, 3])))
    show("square", base.pow(2))
    # ANCHOR_END: pow

elif sys.argv[1] == "lse":
    # ANCHOR: lse
    scores = torch.tensor([[1, -inf], [-inf, -inf], [1, inf]])
    show("logsumexp", scores.logsumexp(1))
    # ANCHOR_END: lse

elif sys.argv[1] == "max":
    # ANCHOR: max
    rows = torch.tensor([[1, nan, 3], [nan, 1, 3], [1, 2, 3]])
    show("max", rows.amax(1))
    # ANCHOR_END: max

elif sys.argv[1] == "others":
    x = torch.tensor([3, nan, 1])
    show_exact("x", x)
    show_exact("min", x.min())
    show_exact("argmax", x.argmax())
    show_exact("relu", x.relu())
    show_exact("maximum", torch.maximum(torch.zeros(3), x))
    show_exact("sort", x.sort().values)
    show_exact("cumsum", x.cumsum(0))
    show_exact("max pooling", F.max_pool1d(x[None], 3))
    show_exact("median", x.median())
    show_exact("scatter max", torch.zeros(3).scatter_reduce(0, torch.arange(3), x, "amax"))

    zeros = torch.zeros(2, requires_grad=True)
    zeros.pow(torch.tensor([0.0, 2])).sum().backward()
    show_exact("pow gradient", zeros.grad)

    norm = torch.nn.BatchNorm1d(1)
    norm(torch.zeros(0, 1))
    show_exact("empty batch", norm.running_var)

elif sys.argv[1] == "limits":
    logits = torch.tensor([[200.0, 0], [200, -200]], requires_grad=True)
    loss = F.cross_entropy(logits, torch.tensor([0, 1]))
    loss.backward()
    show("multi-class", loss)
    show("multi-class gradient", logits.grad)

    logits = torch.tensor([[20.0, 0, -200], [200, -3, 1]], requires_grad=True)
    labels = torch.tensor([[0, 0.25, 0], [0.9, 1, 0.5]])
    loss = F.binary_cross_entropy_with_logits(logits, labels)
    loss.backward()
    show("soft labels", loss)
    show("soft labels gradient", logits.grad)

    show("max", torch.tensor([[nan, 1, 3], [1, nan, 3], [1, 3, nan]]).amax(1))
    show("root of a negative", torch.tensor([-4.0]).pow(torch.tensor([0.5])))
    masked = torch.tensor([-inf, -inf], requires_grad=True)
    masked.logsumexp(0).backward()
    show("masked gradient", masked.grad)

else:
    sys.exit(f"no case named {sys.argv[1]}")
