"""A small classifier, trained as the reference for its ports.

`python training.py save` writes the initial weights and the batches that the ports load.
"""

import math
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import torch
from safetensors.torch import save
from torch import nn
from torch.nn import functional as F

from device import cpu_only

cpu_only()

FILE = Path(__file__).with_suffix(".safetensors")
STEPS = 60


# ANCHOR: model
class Classifier(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Linear(4, 16)
        self.norm = nn.LayerNorm(16)
        self.out = nn.Linear(16, 1)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.out(F.gelu(self.norm(self.hidden(x))))
        # ANCHOR_END: model


def numbers(seed: int) -> Iterator[float]:
    """Uniform between -1 and 1, and the same on every machine."""
    while True:
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        yield (seed >> 40) / 2**23 - 1


def draw(source: Iterator[float], *shape: int) -> torch.Tensor:
    return torch.tensor(list(islice(source, math.prod(shape)))).reshape(shape)


def new_model(seed: int) -> Classifier:
    """With the distribution that `nn.Linear` draws from."""
    model, source = Classifier(), numbers(seed)
    for layer in (model.hidden, model.out):
        for parameter in layer.parameters():
            parameter.data = draw(source, *parameter.shape) / math.sqrt(layer.in_features)
    return model


# Four batches. A label says whether the first two features have the same sign.
inputs = draw(numbers(0), 4, 64, 4)
labels = (inputs[..., :1] * inputs[..., 1:2] > 0).float()


def contents(model: Classifier) -> bytes:
    # ANCHOR: save
    return save({**model.state_dict(), "inputs": inputs, "labels": labels})
    # ANCHOR_END: save


def train(model: Classifier) -> list[float]:
    losses = []
    # ANCHOR: train
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.02)
    for step in range(STEPS):
        x, y = inputs[step % 4], labels[step % 4]
        loss = F.binary_cross_entropy_with_logits(model(x), y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    # ANCHOR_END: train
    return losses


def show(key: str, values: list[float], digits: int = 4) -> None:
    print(f"{key}: [{', '.join(f'{value:.{digits}f}' for value in values)}]")


if sys.argv[1] == "save":
    FILE.write_bytes(contents(new_model(1)))
    print("wrote", FILE.name)

elif sys.argv[1] == "run":
    model = new_model(1)
    print("file is current:", FILE.read_bytes() == contents(model))
    show("loss", train(model), 6)
    print(f"accuracy: {100 * ((model(inputs) > 0) == labels).float().mean():.0f}")

elif sys.argv[1] == "draws":
    show("last losses", sorted(train(new_model(seed))[-1] for seed in range(2, 12)), 3)

elif sys.argv[1] == "bce":
    for name, values in (("moderate", [2.0, -1]), ("small", [0.9, 0.2]), ("sure", [20.0, -1])):
        for kind in ("logits", "probabilities"):
            logits, y = torch.tensor(values, requires_grad=True), torch.tensor([1.0, 0])
            if kind == "logits":
                loss = F.binary_cross_entropy_with_logits(logits, y)
            else:
                loss = F.binary_cross_entropy(logits.sigmoid(), y)
            print(f"{name} {kind}: {loss.item():.4f}")
            show(f"{name} {kind} gradient", torch.autograd.grad(loss, logits)[0].tolist())

elif sys.argv[1] == "large":
    logits = torch.tensor([20.0, 100, -100, 0, 2], requires_grad=True)
    y = torch.tensor([1, 0, 1, 1, 0.9])
    loss = F.binary_cross_entropy_with_logits(logits, y)
    show("logits", logits.tolist(), 0)
    show("labels", y.tolist(), 1)
    print(f"mean: {loss.item():.4f}")
    show("gradient", torch.autograd.grad(loss, logits)[0].tolist())

else:
    sys.exit(f"no case named {sys.argv[1]}")
