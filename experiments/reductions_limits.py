"""Further forms of PyTorch's reductions, and inputs on which candle's workarounds fail."""

import os

import torch

from keyed import show

torch.set_default_device(os.environ.get("ASRUN_DEVICE", "cpu"))

x = torch.tensor([[1, -2, 3], [0.1, -0.2, 0.01]])
ties = torch.tensor([[3.0, 1, 3, 2], [5, 4, 5, 4]])
cube = torch.tensor([[[9.0, 1, 5], [2, 8, 3], [4, 6, 7]]])
flat = torch.ones_like(x, requires_grad=True)

show("sum@0", lambda: x.sum(0))
show("sum@1", lambda: x.sum(1))
show("std", lambda: x.std(1))
show("std@constant", lambda: torch.autograd.grad(flat.std(1).sum(), flat))
show("var@all", lambda: x.var())

show("dist@broadcast", lambda: x.dist(x[0]))
show("dist@broadcast_sub", lambda: x.dist(x[0]))

show("logsumexp@masked", lambda: (x - torch.inf).logsumexp(1))
show("logsumexp@naive", lambda: (x * 100).logsumexp(1))

show("median@transposed", lambda: x.T.median(1).values)
show("median@transposed_copy", lambda: x.T.median(1).values)
show("median@slice", lambda: x[1:].median(1).values)
show("median@slice_copy", lambda: x[1:].median(1).values)
show("median@cube", lambda: cube.median(1).values)
show("median@nan", lambda: torch.tensor([[1, 2, torch.nan]]).median(1).values)

show("mode@transposed", lambda: x.T.mode(1).values)
show("mode@transposed_copy", lambda: x.T.mode(1).values)
show("mode@pairs", lambda: ties[:, None] == ties[:, :, None])

show("prod@logarithms", lambda: x.prod(1))
show("prod@cube", lambda: cube.prod(1))

show("unique@int", lambda: torch.tensor([3, 1, 3]).unique())
