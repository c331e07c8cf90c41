"""Counting a mask, and dividing integers, in PyTorch."""

import os
import sys

import torch

device = os.environ.get("ASRUN_DEVICE", "cpu")
IDS, PADDING = 300, 10

if sys.argv[1] == "sum":
    # ANCHOR: sum
    ids = torch.tensor([[7] * (IDS - PADDING) + [0] * PADDING], device=device)
    print("ids:", ids.numel())
    print("padding:", PADDING)
    mask = ids != 0
    print("mask type:", mask.dtype)
    print("total:", mask.sum().item())
    print("total type:", mask.sum().dtype)
    print("uint8 total type:", mask.to(torch.uint8).sum().dtype)
    # ANCHOR_END: sum

elif sys.argv[1] == "div":
    # ANCHOR: div
    hits = torch.tensor([IDS - PADDING, 5], device=device)
    counts = torch.tensor([2, 0], device=device)
    print("true quotient:", (hits / counts).tolist())
    print("zero by zero:", (counts / counts)[1].item())
    try:
        print("quotient:", (hits // counts).tolist())
    except RuntimeError as error:
        print("raised:", error)
    # ANCHOR_END: div

elif sys.argv[1] == "fix":
    hits = torch.tensor([IDS - PADDING, 5], device=device)
    counts = torch.tensor([2, 0], device=device)
    print("clamped:", (hits // counts.clamp(min=1)).tolist())

else:
    sys.exit(f"no case named {sys.argv[1]}")
