"""Layers and optimizers that behave differently in burn.

`python p14.py save` writes the weights that the burn program loads.
"""

import os
import sys
from pathlib import Path

import torch
from safetensors.torch import save
from torch import nn, optim

WEIGHTS = Path(__file__).with_suffix(".safetensors")
torch.set_default_device(os.environ.get("ASRUN_DEVICE", "cpu"))


def show(key: str, tensor: torch.Tensor) -> None:
    numbers = ", ".join(f"{number:.4f}" for number in tensor.flatten().tolist())
    print(f"{key}: [{numbers}]")


# ANCHOR: train
def train(kind: type[optim.Optimizer], **options: float) -> torch.Tensor:
    """Three steps on two weights: one with a large gradient, one with a tiny one."""
    weights = torch.ones(2, requires_grad=True)
    optimizer = kind([weights], lr=0.1, **options)
    for _ in range(3):
        optimizer.zero_grad()
        (weights * torch.tensor([1, 1e-6])).sum().backward()
        optimizer.step()
    return weights
    # ANCHOR_END: train


# ANCHOR: layers
layers = nn.ModuleDict({"square": nn.Linear(2, 2, bias=False), "wide": nn.Linear(2, 3, bias=False)})
layers.square.weight.data = torch.tensor([[1.0, 2], [3, 4]])
layers.wide.weight.data = torch.tensor([[1.0, 2], [3, 4], [5, 6]])
# ANCHOR_END: layers

if sys.argv[1] == "save":
    WEIGHTS.write_bytes(save(layers.state_dict()))
    print("wrote", WEIGHTS.name)

elif sys.argv[1] == "linear":
    # ANCHOR: linear
    x = torch.tensor([[1.0, 10]])
    show("square", layers.square(x))
    show("wide", layers.wide(x))
    print("wide weight:", list(layers.wide.weight.shape))
    # ANCHOR_END: linear
    print("file is current:", WEIGHTS.read_bytes() == save(layers.state_dict()))

elif sys.argv[1] == "batchnorm":
    # ANCHOR: batchnorm
    norm = nn.BatchNorm1d(1)
    x = torch.tensor([[1.0], [2], [3], [4]])
    for _ in range(200):
        norm(x)
    show("training", norm(x))
    show("running variance", norm.running_var)
    show("evaluation", norm.eval()(x))
    # ANCHOR_END: batchnorm

elif sys.argv[1] == "dropout":
    # ANCHOR: dropout
    dropout, ones = nn.Dropout(0.5), torch.ones(1000)
    with torch.no_grad():
        show("new", torch.stack(dropout(ones).aminmax()))
        show("eval", torch.stack(dropout.eval()(ones).aminmax()))
    # ANCHOR_END: dropout

elif sys.argv[1] == "optimizers":
    for kind in (optim.AdamW, optim.Adam, optim.Adagrad, optim.RMSprop):
        show(kind.__name__, train(kind))
    show("SGD", train(optim.SGD, momentum=0.9))

elif sys.argv[1] == "defaults":
    for kind, keys in (
        (optim.AdamW, ["eps", "weight_decay"]),
        (optim.Adam, ["eps"]),
        (optim.Adagrad, ["eps"]),
        (optim.RMSprop, ["eps", "momentum"]),
        (optim.SGD, ["dampening"]),
    ):
        for key in keys:
            print(f"{kind.__name__} {key}:", kind(layers.parameters()).defaults[key])

elif sys.argv[1] == "response":
    x = torch.tensor([[[1.0], [2], [3]]])
    show("response", nn.LocalResponseNorm(2, alpha=1)(x))

elif sys.argv[1] == "modules":
    norm = nn.BatchNorm2d(1)
    for _ in range(200):
        norm(torch.arange(512.0).cos().view(8, 1, 8, 8) * 2)
    show("images", norm.running_var)
    x = torch.tensor([[[1.0], [2], [3]]])
    show("odd size", nn.LocalResponseNorm(3, alpha=1)(x))
    kl, guess = nn.KLDivLoss(reduction="batchmean"), torch.tensor([[0.5, 0.5]]).log()
    show("probabilities", kl(guess, torch.tensor([[0.25, 0.75]])))
    show("counts", kl(guess, torch.tensor([[1.0, 3]])))

else:
    sys.exit(f"no case named {sys.argv[1]}")
