"""A simulation, on the CPU, of the mask rules that PyPTO documents for `vf.neg`."""

import sys

import torch

from device import cpu_only

cpu_only()

REGISTER_BYTES = 256
SELECTED = 4  # the kernel's pattern VL4
TYPES = {"fp32": torch.float32, "int64": torch.int64}


def counting(dtype):
    """1, 2, 3, ... until a register is full."""
    return torch.arange(1, REGISTER_BYTES // dtype.itemsize + 1, dtype=dtype)


# ANCHOR: rules
def first_lanes(count, dtype):
    """A mask has a bit for each byte of a register, so a wide lane has several."""
    return torch.arange(REGISTER_BYTES) < count * dtype.itemsize


def neg(register, mask):
    """ZEROING: what the mask leaves out becomes 0."""
    return ((-register).view(torch.uint8) * mask).view(register.dtype)


def store(tile, register, mask):
    """What the mask leaves out is not written."""
    tile.view(torch.uint8)[mask] = register.view(torch.uint8)[mask]
    # ANCHOR_END: rules


def negate(a):
    # ANCHOR: negate
    every, few = first_lanes(len(a), a.dtype), first_lanes(SELECTED, a.dtype)
    full, zeroed, kept = a.clone(), a.clone(), a.clone()
    store(full, neg(a, every), every)
    store(zeroed, neg(a, few), every)
    store(kept, neg(a, few), few)
    # ANCHOR_END: negate
    return full, zeroed, kept


# ANCHOR: report
def report(a, full, zeroed, kept):
    """Prints the first lanes, and compares all of them with PyTorch."""
    mask = torch.arange(len(a)) < SELECTED
    assigned = a.clone()
    assigned[mask] = -a[mask]
    print("input:", a[:6].tolist())
    for name, found in [("full", full), ("zeroed", zeroed), ("kept", kept)]:
        print(f"{name}:", found[:6].tolist())
    print("full is -a:", torch.equal(full, -a))
    print("zeroed is where(mask, -a, 0):", torch.equal(zeroed, torch.where(mask, -a, 0)))
    print("kept is a[mask] = -a[mask]:", torch.equal(kept, assigned))
    print("lanes compared:", len(a))
    # ANCHOR_END: report


if sys.argv[1] == "lanes":
    print("register bytes:", REGISTER_BYTES)
    print("mask bits:", len(first_lanes(0, torch.int8)))
    for name in ["int8", "int16", "float16", "int32", "float32", "int64"]:
        dtype = getattr(torch, name)
        print(f"{name} lanes:", len(counting(dtype)))
        print(f"{name} bits:", first_lanes(1, dtype).sum().item())
elif sys.argv[1] == "other_tile":
    a, few = counting(torch.float32), first_lanes(SELECTED, torch.float32)
    tile = torch.full_like(a, 99)
    print("before:", tile[:6].tolist())
    store(tile, neg(a, few), few)
    print("after:", tile[:6].tolist())
elif sys.argv[1] in TYPES:
    a = counting(TYPES[sys.argv[1]])
    report(a, *negate(a))
else:
    sys.exit(f"no case named {sys.argv[1]}")
