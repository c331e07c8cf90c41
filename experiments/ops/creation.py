"""Making tensors, and changing their type."""

import torch
import torch.nn.functional as F

from ops.inputs import ALL, DISCRETE, FINITE, FLOAT, ONCE, WHOLE, wave
from ops.row import op

op("tensor", ONCE, lambda _: torch.tensor([[1.5, -2.0]]))
op("tensor.literal", ONCE, lambda _: torch.tensor([0.1, 0.2]))
op("tensor.int", ONCE, lambda _: torch.tensor([1, -2]))
op("tensor.miscounted", ONCE, lambda _: torch.tensor([1.0] * 6).view(2, 2))
op("zeros", ONCE, lambda _: torch.zeros(2, 3))
op("ones", ONCE, lambda _: torch.ones(2, 3))
op("full", ONCE, lambda _: torch.full((2, 3), 1.5))
op("zeros_like", DISCRETE, lambda x: torch.zeros_like(x))
op("ones_like", DISCRETE, lambda x: torch.ones_like(x))
op("full_like", DISCRETE, lambda x: torch.full_like(x, 7))
op("arange", ONCE, lambda _: torch.arange(2, 6))
op("arange.step", ONCE, lambda _: torch.arange(1, 8, 3))
op("arange.float", ONCE, lambda _: torch.arange(0, 2, 0.2))
op("arange.float64", ONCE, lambda _: torch.arange(0, 1, 0.1, dtype=torch.float64))
op("linspace", ONCE, lambda _: torch.linspace(1, 2, 5))
op("logspace", ONCE, lambda _: torch.logspace(0, 2, 3))
op("eye", ONCE, lambda _: torch.eye(3))
op("diag_embed", WHOLE, lambda x: x.diag_embed())
op("tril.mask", ONCE, lambda _: torch.ones(3, 3, dtype=torch.bool).tril())
op("meshgrid", ONCE, lambda _: torch.meshgrid(wave(2), wave(3), indexing="ij"))
op("one_hot", ONCE, lambda _: F.one_hot(torch.tensor([2, 0]), 3))
op("clone", ALL, lambda x: x.clone())
op("detach", FLOAT, lambda x: x * x.detach())
op("long", FINITE, lambda x: x.long())
op("float", DISCRETE, lambda x: x.float())
op("int", FINITE, lambda x: x.int())
op("double", ALL, lambda x: x.double())
op("half", FLOAT, lambda x: x.half())
op("bfloat16", FLOAT, lambda x: x.bfloat16())
op("bool", DISCRETE, lambda x: x.bool())
