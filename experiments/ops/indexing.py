"""Reading and writing parts of a tensor."""

import torch
import torch.nn.functional as F

from ops.inputs import ALL, DISCRETE, FILLED, ONCE, WHOLE
from ops.row import op


def places() -> torch.Tensor:
    """Column indices with repeats."""
    return torch.tensor([[3, 0, 0, 1], [2, 2, 1, 2]])


def shuffle() -> torch.Tensor:
    """Column indices without repeats, for writes whose order is not defined."""
    return torch.tensor([[3, 0, 2, 1], [1, 2, 3, 0]])


op("select", ALL, lambda x: x[:, 2])
op("select.negative", ALL, lambda x: x[:, -1])
op("slice", ALL, lambda x: x[:, 1:3])
op("slice.negative", ALL, lambda x: x[:, -2:])
op("slice.clipped", ALL, lambda x: x[:, 2:8])
op("slice.step", ALL, lambda x: x[:, ::2])
op("narrow", ALL, lambda x: x.narrow(1, 1, 2))
op("index_select", ALL, lambda x: x.index_select(1, torch.tensor([3, 0, 3])))
op("index_select.out_of_range", ONCE, lambda x: x.index_select(1, torch.tensor([4])))
op("index.negative", ONCE, lambda x: x[:, torch.tensor([-1])])
op("index.matrix", FILLED, lambda x: x[:, places()])
op("index.pairs", FILLED, lambda x: x[torch.tensor([0, 1]), torch.tensor([3, 1])])
op("index.row_mask", FILLED, lambda x: x[x[:, 0] > 0])
op("index.mask", FILLED, lambda x: x[0][x[0] > 0])
op("gather", FILLED, lambda x: x.gather(1, places()))
op("gather.smaller", FILLED, lambda x: x.gather(1, places()[:1]))
op("take", FILLED, lambda x: x.take(torch.tensor([6, 1])))
op("scatter", FILLED, lambda x, y: x.scatter(1, shuffle(), y))
op("scatter_add", FILLED, lambda x, y: x.scatter_add(1, places(), y))
op("scatter_reduce.amax", FILLED, lambda x, y: x.scatter_reduce(1, places(), y, "amax"))
op(
    "scatter_reduce.prod",
    FILLED,
    lambda x, y: x.scatter_reduce(1, shuffle(), y, "prod"),
)
op("index_add", FILLED, lambda x, y: x.index_add(0, torch.tensor([1, 1]), y))
op("index_copy", FILLED, lambda x, y: x.index_copy(0, torch.tensor([1, 0]), y))
op(
    "index_put",
    FILLED,
    lambda x: x.index_put((torch.tensor([0, 1]), torch.tensor([3, 1])), x[:, 0]),
)
op("slice_scatter", FILLED, lambda x, y: x.slice_scatter(y.narrow(1, 0, 2), 1, 1, 3))
op("index_fill", FILLED, lambda x: x.index_fill(1, torch.tensor([1, 2]), 9))
op("where", ALL, lambda x, y: torch.where(x > 0, x, y))
op("where.scalar", ALL, lambda x: torch.where(x > 0, x, 0))
op("where.broadcast", FILLED, lambda x, y: torch.where(x[:1] > 0, x, y))
op("masked_fill", ALL, lambda x: x.masked_fill(x > 0, 9))
op("masked_fill.broadcast", WHOLE, lambda x: x.masked_fill(x[:1] > 0, -torch.inf))
op("masked_select", ALL, lambda x: x.masked_select(x > 0))
op("masked_scatter", ONCE, lambda x, y: x.masked_scatter(x > 0, y))
op("nonzero", DISCRETE, lambda x: x.nonzero())
op("nonzero.as_tuple", DISCRETE, lambda x: x.nonzero(as_tuple=True))
op("tril", FILLED, lambda x: x.tril())
op("triu", FILLED, lambda x: x.triu())
op("triu.offset", FILLED, lambda x: x.triu(1))
op("embedding", WHOLE, lambda x: F.embedding(torch.tensor([[1, 0, 1]]), x))
op(
    "embedding.padding_idx",
    WHOLE,
    lambda x: F.embedding(torch.tensor([[1, 0, 1]]), x, padding_idx=0),
)
op("searchsorted", ONCE, lambda x: torch.searchsorted(torch.tensor([0.0, 1.0]), x))
op("bucketize", ONCE, lambda x: torch.bucketize(x, torch.tensor([0.0, 1.0])))
