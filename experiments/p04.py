"""Seeded random numbers in PyTorch."""

import os
import sys

import torch

device = os.environ.get("ASRUN_DEVICE", "cpu")


def digits(tensor: torch.Tensor) -> list[float]:
    return [round(x, 6) for x in tensor.flatten().tolist()]


if sys.argv[1] == "seed":
    # ANCHOR: seed
    torch.manual_seed(42)
    first = torch.rand(2000, device=device)
    torch.manual_seed(42)
    print("repeats:", torch.equal(first, torch.rand(2000, device=device)))
    print("first draws:", digits(first[:3]))
    print("last draws:", digits(first[-3:]))
    # ANCHOR_END: seed

elif sys.argv[1] == "layer":
    # ANCHOR: layer
    torch.manual_seed(42)
    layer = torch.nn.Linear(3, 2).to(device)
    print("output:", digits(layer(torch.tensor([[1.0, 2.0, 3.0]], device=device))))
    print(f"spread: {torch.nn.Linear(200, 2000).to(device).weight.std():.2f}")
    # ANCHOR_END: layer

elif sys.argv[1] == "others":

    def seeded(draw):
        torch.manual_seed(42)
        return draw()

    def weights():
        return torch.nn.Linear(3, 2).to(device).weight

    print("weights repeat:", torch.equal(seeded(weights), seeded(weights)))
    print("float64:", digits(seeded(lambda: torch.rand(3, dtype=torch.float64))))
    print("randn:", digits(seeded(lambda: torch.randn(3))))

else:
    sys.exit(f"no case named {sys.argv[1]}")
