"""PyTorch functions whose names mean something else in candle or burn."""

import os
import sys

import torch
from torch.nn import functional

device = os.environ.get("ASRUN_DEVICE", "cpu")


def show(key: str, tensor: torch.Tensor) -> None:
    print(f"{key}:", [round(value, 5) for value in tensor.flatten().tolist()])


if sys.argv[1] == "gelu":
    # ANCHOR: gelu
    x = torch.tensor([-3.0, -1.0, 2.0], device=device)
    show("gelu", functional.gelu(x))
    show("tanh form", functional.gelu(x, approximate="tanh"))
    # ANCHOR_END: gelu

elif sys.argv[1] == "resize":
    # ANCHOR: resize
    image = torch.tensor([[[[0.0, 6.0]]]], device=device)
    show("resized", functional.interpolate(image, (1, 4), mode="bilinear"))
    show("aligned", functional.interpolate(image, (1, 4), mode="bilinear", align_corners=True))
    # ANCHOR_END: resize

elif sys.argv[1] == "axis":
    # ANCHOR: axis
    logits = torch.tensor([[2.0, 0.0], [1.0, 5.0], [0.0, 1.0]], device=device)
    labels = torch.tensor([0, 1, 1], device=device)
    print("argmax shape:", list(logits.argmax(1).shape))
    print("var shape:", list(logits.var(1).shape))
    show("var", logits.var(1))
    print("hits:", (logits.argmax(1) == labels).sum().item())
    # ANCHOR_END: axis

elif sys.argv[1] == "more":
    x = torch.tensor([1.0, 2.0, 3.0, 4.0], device=device)
    print("chunk:", [len(part) for part in x.chunk(3)])
    try:
        print("reshape:", list(x.reshape(1, 4).reshape(0, 4).shape))
    except RuntimeError as error:
        print("reshape:", type(error).__name__)

elif sys.argv[1] == "range":
    x = torch.arange(-24, 25, device=device) / 4
    show("x", x)
    show("gelu", functional.gelu(x))
    show("tanh form", functional.gelu(x, approximate="tanh"))

else:
    sys.exit(f"no case named {sys.argv[1]}")
