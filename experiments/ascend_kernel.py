"""Masked negation on an Ascend 950. It needs CANN, torch_npu and pypto_pro.

Usage: python ascend_kernel.py fp32|int64
"""

import os
import sys

import pypto_pro.language as pl
import torch
import torch_npu  # noqa: F401  (it adds torch.npu)
from pypto_pro.language import Vf as vf

TYPES = {"fp32": (torch.float32, pl.DT_FP32), "int64": (torch.int64, pl.DT_INT64)}
if len(sys.argv) != 2 or sys.argv[1] not in TYPES:
    sys.exit("name one case: fp32 or int64")
if (device := os.environ.get("ASRUN_DEVICE", "npu")) != "npu":
    sys.exit(f"this runs on an NPU only, not on {device}")

DTYPE, ELEMENT = TYPES[sys.argv[1]]
REGISTER_BYTES = 256
LANES = REGISTER_BYTES // DTYPE.itemsize


# ANCHOR: registers
@pl.vector_function
def negate_three_ways(source, full, zeroed):
    every = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=ELEMENT)
    few = vf.create_mask(pattern=pl.MaskPattern.VL4, dtype=ELEMENT)
    values = vf.load_align(source, 0)
    negated = vf.neg(values, every)
    vf.store_align(full, negated, every)
    wrong = vf.neg(values, few)
    vf.store_align(zeroed, wrong, every)
    right = vf.neg(values, few)
    vf.store_align(source, right, few)
    # ANCHOR_END: registers


# ANCHOR: kernel
@pl.jit()
def kernel(
    given: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], ELEMENT],
    results: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], ELEMENT],
):
    row = pl.TileType(shape=[1, LANES], dtype=ELEMENT, target_memory=pl.MemorySpace.Vec)
    sources = pl.make_tile_group(type=row, addrs=0, mutex_ids=[0])
    outputs = pl.make_tile_group(type=row, addrs=REGISTER_BYTES, mutex_ids=[1, 2])
    with pl.section_vector():
        source = sources.current()
        full = outputs[0]
        zeroed = outputs[1]
        pl.load(source, given, [0, 0])
        negate_three_ways(source, full, zeroed)
        pl.store(results, full, [0, 0])
        pl.store(results, zeroed, [1, 0])
        pl.store(results, source, [2, 0])
    # ANCHOR_END: kernel


# ANCHOR: launch
npu = f"npu:{os.environ.get('TILE_FWK_DEVICE_ID', '0')}"
torch.npu.set_device(npu)
a = torch.arange(1, LANES + 1, dtype=DTYPE)
given, results = a.reshape(1, LANES).to(npu), a.new_zeros(3, LANES).to(npu)
kernel[None, 1](given, results)  # no stream of our own, and one core
torch.npu.synchronize()
full, zeroed, kept = results.cpu()
# ANCHOR_END: launch

mask = torch.arange(LANES) < 4  # as the pattern VL4
assigned = a.clone()
assigned[mask] = -a[mask]
for name, found in [("input", a), ("full", full), ("zeroed", zeroed), ("kept", kept)]:
    print(f"{name}:", found[:6].tolist())
print("full is -a:", torch.equal(full, -a))
print("zeroed is where(mask, -a, 0):", torch.equal(zeroed, torch.where(mask, -a, 0)))
print("kept is a[mask] = -a[mask]:", torch.equal(kept, assigned))
print("lanes compared:", LANES)
