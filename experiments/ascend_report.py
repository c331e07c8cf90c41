"""The input and the report that the model and the kernel share, so that their records compare."""

import torch

REGISTER_BYTES = 256
SELECTED = 4  # the kernel's pattern VL4
SHOWN = 6
TYPES = {"fp32": torch.float32, "int64": torch.int64}


def counting(dtype):
    """1, 2, 3, ... until a register is full."""
    return torch.arange(1, REGISTER_BYTES // dtype.itemsize + 1, dtype=dtype)


# ANCHOR: report
def report(a, full, zeroed, kept):
    """Compares every lane with PyTorch's `-a`, and prints the first few."""
    chosen = torch.arange(len(a)) < SELECTED
    tolerance = 1e-5 if a.is_floating_point() else 0
    print("input:", a[:SHOWN].tolist())
    for name, found, expected in [
        ("full", full, -a),
        ("zeroed", zeroed, torch.where(chosen, -a, 0)),
        ("kept", kept, torch.where(chosen, -a, a)),
    ]:
        print(f"{name}:", found[:SHOWN].tolist())
        torch.testing.assert_close(found, expected, rtol=tolerance, atol=tolerance)
    print("lanes compared:", len(a))
    # ANCHOR_END: report
