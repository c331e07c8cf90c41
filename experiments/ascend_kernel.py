"""Masked negation on an Ascend 950. It needs CANN, torch_npu and pypto_pro."""

import os
import sys

import pypto_pro.language as pl
import torch
import torch_npu  # noqa: F401  (it adds torch.npu)
from pypto_pro.language import Vf as vf

from ascend_report import REGISTER_BYTES, TYPES, counting, report

a = counting(TYPES[sys.argv[1]])
LANES = len(a)
ELEMENT = pl.DT_FP32 if a.is_floating_point() else pl.DT_INT64


# ANCHOR: registers
@pl.vector_function
def negate_three_ways(source, full, zeroed):
    every = vf.create_mask(pattern=pl.MaskPattern.ALL, dtype=ELEMENT)
    few = vf.create_mask(pattern=pl.MaskPattern.VL4, dtype=ELEMENT)
    values = vf.load_align(source, 0)
    all_negated = vf.neg(values, every)
    few_negated = vf.neg(values, few)
    vf.store_align(full, all_negated, every)
    vf.store_align(zeroed, few_negated, every)
    vf.store_align(source, few_negated, few)  # in place: the other lanes stay
    # ANCHOR_END: registers


# ANCHOR: kernel
@pl.jit()
def kernel(
    given: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], ELEMENT],
    results: pl.Tensor[[pl.DYNAMIC, pl.DYNAMIC], ELEMENT],
):
    row = pl.TileType(shape=[1, LANES], dtype=ELEMENT, target_memory=pl.MemorySpace.Vec)
    # From the mutexes, the compiler orders the copies and the arithmetic.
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
given, results = a.reshape(1, LANES).to(npu), a.new_zeros(3, LANES).to(npu)
kernel[None, 1](given, results)  # no stream of our own, and one core
torch.npu.synchronize()
report(a, *results.cpu())
# ANCHOR_END: launch
