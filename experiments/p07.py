"""Slicing past the end, from the end and with a step, in PyTorch."""

import os
import sys

import torch

device = os.environ.get("ASRUN_DEVICE", "cpu")
MAX_LENGTH = 8
ids = torch.tensor([[11, 12, 13, 14, 15]], device=device)
logits = torch.arange(30, device=device).reshape(1, 5, 6)

if sys.argv[1] == "cut":
    # ANCHOR: cut
    print("length:", ids.shape[1])
    print("max length:", MAX_LENGTH)
    print("cut:", ids[:, :MAX_LENGTH].tolist())
    try:
        ids.narrow(1, 3, 4)
    except RuntimeError as error:
        print("narrow raised:", error)
    # ANCHOR_END: cut

elif sys.argv[1] == "fix":
    # ANCHOR: fix
    print("cut:", ids[:, :MAX_LENGTH].tolist())
    print("last:", logits[:, -1].tolist())
    print("window:", ids[:, -MAX_LENGTH:].tolist())
    print("step:", ids[:, ::2].tolist())
    print("masked:", ids[ids > 12].tolist())
    # ANCHOR_END: fix

elif sys.argv[1] == "masks":
    row = ids[0]
    grid = torch.arange(11, 21, device=device).reshape(2, 5)
    print("picked:", row[row > 12].tolist())
    print("none:", row[row > 99].tolist())
    print("flattened:", grid[grid > 12].tolist())
    print("step on a view:", grid[:, 1:][:, ::2].flatten().tolist())
    try:
        print("short mask:", row[row[:4] > 12].tolist())
    except IndexError as error:
        print("short mask raised:", error)

elif sys.argv[1] == "bounds":
    for name, end in (("short", 16), ("long", 21)):
        ids = torch.arange(11, end, device=device).unsqueeze(0)
        print(f"{name} cut:", ids[:, :MAX_LENGTH].flatten().tolist())
        print(f"{name} window:", ids[:, -MAX_LENGTH:].flatten().tolist())
        print(f"{name} window of 0:", ids[:, -0:].shape[1])
        print(f"{name} from 7:", ids[:, 7:].shape[1])

else:
    sys.exit(f"no case named {sys.argv[1]}")
