"""A transformer block, its output and its gradients.

`python port.py save` writes the weights that the Rust programs load.
"""

import math
import os
import random
import sys
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors.torch import load, save
from torch import nn

WEIGHTS = Path(__file__).with_suffix(".safetensors")
BATCH, TIME, WIDTH, HEADS, HIDDEN = 2, 3, 8, 2, 16
device = os.environ.get("ASRUN_DEVICE", "cpu")


# ANCHOR: block
class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1 = nn.LayerNorm(WIDTH)
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.out = nn.Linear(WIDTH, WIDTH)
        self.norm2 = nn.LayerNorm(WIDTH)
        self.up = nn.Linear(WIDTH, HIDDEN)
        self.down = nn.Linear(HIDDEN, WIDTH)

    def attend(self, x: torch.Tensor) -> torch.Tensor:
        batch, time, _ = x.shape
        q, k, v = self.qkv(x).view(batch, time, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
        scores = q @ k.mT / math.sqrt(WIDTH // HEADS)
        future = torch.ones(time, time, dtype=torch.bool, device=x.device).triu(1)
        weights = scores.masked_fill(future, -math.inf).softmax(-1)
        return self.out((weights @ v).transpose(1, 2).reshape(batch, time, WIDTH))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        x = x + self.attend(self.norm1(x))
        return x + self.down(F.gelu(self.up(self.norm2(x))))
        # ANCHOR_END: block


# ANCHOR: save
def saved() -> bytes:
    """Python's generator gives the same numbers on every machine; torch's may not."""
    block, generator = Block(), random.Random(0)
    for name, parameter in block.state_dict().items():
        centre = 1 if name in ("norm1.weight", "norm2.weight") else 0
        numbers = [centre + generator.random() - 0.5 for _ in range(parameter.numel())]
        parameter.copy_(torch.tensor(numbers).view_as(parameter))
    return save(block.state_dict())
    # ANCHOR_END: save


def show(key: str, tensor: torch.Tensor) -> None:
    numbers = ", ".join(f"{number:.6f}" for number in tensor.flatten().tolist())
    print(f"{key}: [{numbers}]")


if sys.argv[1] in ("save", "file") and device != "cpu":
    sys.exit(f"the weights are made on the CPU only, not on {device}")

if sys.argv[1] == "save":
    WEIGHTS.write_bytes(saved())
    print("wrote", WEIGHTS.name)

elif sys.argv[1] == "file":
    print("bytes:", len(saved()))
    print("parameters:", sum(parameter.numel() for parameter in Block().parameters()))
    numbers = torch.cat([tensor.flatten() for tensor in load(saved()).values()])
    print("distinct values:", len(numbers.unique()))
    print("file is current:", WEIGHTS.read_bytes() == saved())

elif sys.argv[1] == "run":
    # ANCHOR: run
    block = Block().to(device)
    block.load_state_dict(load(WEIGHTS.read_bytes()))
    x = torch.arange(BATCH * TIME * WIDTH, dtype=torch.float32, device=device).cos()
    x = x.view(BATCH, TIME, WIDTH).requires_grad_()
    output = block(x)
    loss = output.square().mean()
    loss.backward()
    # ANCHOR_END: run
    print("shape:", list(output.shape))
    print(f"loss: {loss.item():.6f}")
    show("output", output)
    show("input", x.grad)
    for name, parameter in block.named_parameters():
        show(name, parameter.grad)

else:
    sys.exit(f"no case named {sys.argv[1]}")
