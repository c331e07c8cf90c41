"""Comparing, testing and sorting."""

from ops.inputs import ALL, DISCRETE, KINKED, ONCE, TEST
from ops.row import op

op("eq", DISCRETE, lambda x, y: x == y)
op("ne", DISCRETE, lambda x, y: x != y)
op("lt", DISCRETE, lambda x, y: x < y)
op("le", DISCRETE, lambda x, y: x <= y)
op("gt", DISCRETE, lambda x, y: x > y)
op("ge", DISCRETE, lambda x, y: x >= y)
op("ge.scalar", DISCRETE, lambda x: x >= 2.5)
op("maximum", KINKED, lambda x, y: x.maximum(y))
op("minimum", KINKED, lambda x, y: x.minimum(y))
op("isnan", TEST, lambda x: x.isnan())
op("isinf", TEST, lambda x: x.isinf())
op("isfinite", TEST, lambda x: x.isfinite())
op("isclose", TEST, lambda x, y: x.isclose(y, 0.2, 0.1))
op("logical_and", DISCRETE, lambda x, y: (x > 0) & (y > 0))
op("logical_or", DISCRETE, lambda x, y: (x > 0) | (y > 0))
op("logical_xor", DISCRETE, lambda x, y: (x > 0) ^ (y > 0))
op("logical_not", DISCRETE, lambda x: ~(x > 0))
op("sort", ALL, lambda x: x.sort(1))
op("sort.descending", ALL, lambda x: x.sort(1, descending=True))
op("sort.narrowed", ONCE, lambda x: x[1:].sort(1))
op("argsort", DISCRETE, lambda x: x.argsort(dim=1, stable=True))
op("topk", ALL, lambda x: x.topk(2, 1).values)
op("kthvalue", ALL, lambda x: x.kthvalue(2, 1).values)
