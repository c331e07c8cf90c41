"""Comparing, testing and sorting."""

import torch

from ops.inputs import ALL, DISCRETE, KINKED, ONCE, PLAIN, TEST, WHOLE
from ops.row import op

op("eq", DISCRETE, lambda x, y: x == y)
op("eq.scalar", DISCRETE, lambda x: x == 2)
op("ne", DISCRETE, lambda x, y: x != y)
op("lt", DISCRETE, lambda x, y: x < y)
op("lt.broadcast", DISCRETE, lambda x, y: x < y[:, :1])
op("le", DISCRETE, lambda x, y: x <= y)
op("gt", DISCRETE, lambda x, y: x > y)
op("ge", DISCRETE, lambda x, y: x >= y)
op("ge.scalar", DISCRETE, lambda x: x >= 2.5)
op("maximum", KINKED, lambda x, y: x.maximum(y))
op("maximum.broadcast", WHOLE, lambda x, y: x.maximum(y[:, :1]))
op("minimum", KINKED, lambda x, y: x.minimum(y))
op("isnan", TEST, lambda x: x.isnan())
op("isinf", TEST, lambda x: x.isinf())
op("isfinite", TEST, lambda x: x.isfinite())
op("isclose", TEST, lambda x, y: x.isclose(y, 0.2, 0.1))
op("allclose", TEST, lambda x, y: torch.tensor([x.allclose(y)]))
op("logical_and", DISCRETE, lambda x, y: (x > 0) & (y > 0))
op("logical_or", DISCRETE, lambda x, y: (x > 0) | (y > 0))
op("logical_xor", DISCRETE, lambda x, y: (x > 0) ^ (y > 0))
op("logical_not", DISCRETE, lambda x: ~(x > 0))
op("sort", ALL, lambda x: x.sort(1))
op("sort.descending", ALL, lambda x: x.sort(1, descending=True))
op("sort.first_dim", WHOLE, lambda x: x.sort(dim=0, stable=True).values)
op("sort.narrowed", ONCE, lambda x: x[1:].sort(1))
op("argsort", DISCRETE, lambda x: x.argsort(dim=1, stable=True))
op("argsort.descending", ONCE, lambda x: x.argsort(dim=1, descending=True))
op("topk", ALL, lambda x: x.topk(2, 1).values)
op("topk.smallest", PLAIN, lambda x: x.topk(2, 1, largest=False).values)
op("topk.indices", ONCE, lambda x: x.topk(2, 1).indices)
op("kthvalue", ALL, lambda x: x.kthvalue(2, 1).values)
