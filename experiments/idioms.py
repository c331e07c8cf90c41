"""Assignments through a slice or a mask, and buckets, as PyTorch writes them."""

import sys

import torch

from device import cpu_only

cpu_only()

x = torch.tensor([[2.0, 4.0], [6.0, 8.0], [3.0, 9.0]])

if sys.argv[1] == "slice":
    # ANCHOR: slice
    x[:, 0] = 1
    # ANCHOR_END: slice
    print("x:", x.flatten().tolist())

elif sys.argv[1] in ("mask", "fraction"):
    count = torch.tensor([[2.0], [0.0], [3.0]])
    if sys.argv[1] == "fraction":
        count /= 4
    print("start:", x.tolist())
    print("count:", count.tolist())
    print("picked:", x[count.squeeze(-1) > 0].tolist())
    start = x.requires_grad_()
    x = start.clone()
    # ANCHOR: mask
    mask = count.squeeze(-1) > 0
    x[mask] = x[mask] / count[mask]
    # ANCHOR_END: mask
    print("x:", x.flatten().tolist())
    print("rows picked:", len(x[mask]))
    x.sum().backward()
    print("gradient:", [round(value, 6) for value in start.grad.flatten().tolist()])

elif sys.argv[1] in ("buckets", "many"):
    edges = torch.tensor([3.0, 5.0, 8.0])
    if sys.argv[1] == "many":
        x, edges = torch.tensor([280.0, 1000.0, torch.nan]), torch.arange(300.0)
        print("values:", x.tolist())
        print("edge count:", len(edges))
    else:
        print("edges:", edges.tolist())
    # ANCHOR: buckets
    left = torch.bucketize(x, edges)
    right = torch.bucketize(x, edges, right=True)
    # ANCHOR_END: buckets
    print("left:", left.flatten().tolist())
    print("right:", right.flatten().tolist())

else:
    sys.exit(f"no case named {sys.argv[1]}")
