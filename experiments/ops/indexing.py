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
op("slice.clipped", ALL, lambda x: x[:, 2:8])
op("slice.step", ALL, lambda x: x[:, ::2])
op("narrow", ALL, lambda x: x.narrow(1, 1, 2))
op("index_select", ALL, lambda x: x.index_select(1, torch.tensor([3, 0, 3])))
op("index_select.out_of_range", ONCE, lambda x: x.index_select(1, torch.tensor([4])))
op("index.negative", ONCE, lambda x: x[:, torch.tensor([-1])])
op("gather", FILLED, lambda x: x.gather(1, places()))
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
op("slice_scatter", FILLED, lambda x, y: x.slice_scatter(y.narrow(1, 0, 2), 1, 1, 3))
op("index_fill", FILLED, lambda x: x.index_fill(1, torch.tensor([1, 2]), 9))
op("where", ALL, lambda x, y: torch.where(x > 0, x, y))
op("masked_fill", ALL, lambda x: x.masked_fill(x > 0, 9))
op("masked_select", ALL, lambda x: x.masked_select(x > 0))
op("nonzero", DISCRETE, lambda x: x.nonzero())
op("tril", FILLED, lambda x: x.tril())
op("triu", FILLED, lambda x: x.triu())
op("embedding", WHOLE, lambda x: F.embedding(torch.tensor([[1, 0, 1]]), x))
op("searchsorted", ONCE, lambda x: torch.searchsorted(torch.tensor([0.0, 1.0]), x))
