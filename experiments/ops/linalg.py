"""Products of vectors and matrices, decompositions and attention."""

import torch
import torch.nn.functional as F

from ops.inputs import (
    ALL,
    BATCH,
    CURVE,
    FLOAT,
    HEADS,
    IMAGE,
    ONCE,
    PLAIN,
    SEQUENCE,
    SQUARE,
    WHOLE,
    wave,
)
from ops.row import op


def seen(keys: torch.Tensor) -> torch.Tensor:
    """True for the keys that a query may attend to: all but the last."""
    return (torch.arange(keys.shape[2]) < keys.shape[2] - 1)[None]


op("matmul", ALL, lambda x, y: x @ y.t())
op("matmul.inner", ALL, lambda x, y: x.t() @ y)
op("matmul.broadcast", BATCH, lambda x: x @ wave(4, 3))
op("matmul.expanded", WHOLE, lambda x: x[:1].expand(2, 1, 4) @ wave(2, 4, 3))
op("bmm", SEQUENCE, lambda x, y: x.bmm(y.mT))
op("baddbmm", BATCH, lambda x, y: wave(1, 1, 1).baddbmm(x, y.mT))
op("addmm", WHOLE, lambda x, y: wave(2).addmm(x, y.t()))
op("linear", BATCH, lambda x: F.linear(x, wave(3, 4), wave(3)))
op("linear.swapped", SEQUENCE, lambda x: F.linear(x.transpose(0, 1), wave(3, 4)))
op("dot", ALL, lambda x, y: x.flatten().dot(y.flatten()))
op("mv", FLOAT, lambda x: x.mv(wave(4)))
op("outer", FLOAT, lambda x: x[:, 0].outer(wave(3)))
op("kron", WHOLE, lambda x: torch.kron(x.contiguous(), wave(1, 2)))
op("einsum", SEQUENCE, lambda x, y: torch.einsum("bik,bjk->bij", x, y))
op("trace", WHOLE, lambda x: x.narrow(0, 0, 2).narrow(1, 0, 2).trace())
op("diagonal", WHOLE, lambda x: x.narrow(0, 0, 2).narrow(1, 0, 2).diagonal())
op("linalg.norm", CURVE, lambda x: torch.linalg.norm(x))
op(
    "linalg.vector_norm.inf",
    PLAIN,
    lambda x: torch.linalg.vector_norm(x, torch.inf, dim=1, keepdim=True),
)
op("linalg.vector_norm.l1", WHOLE, lambda x: torch.linalg.vector_norm(x, 1, dim=1, keepdim=True))
op("linalg.vector_norm", CURVE, lambda x: torch.linalg.vector_norm(x, dim=1, keepdim=True))
op("linalg.cross", FLOAT, lambda x, y: torch.linalg.cross(x[:, :3], y[:, :3]))
op("cov", FLOAT, lambda x: x.t().cov())
op("cosine_similarity", CURVE, lambda x, y: F.cosine_similarity(x, y))
op("pairwise_distance", CURVE, lambda x, y: F.pairwise_distance(x, y))
op("cdist", PLAIN, lambda x, y: torch.cdist(x, y))
op("linalg.inv", ONCE, lambda x: torch.linalg.inv(x[:, :2]))
op("linalg.solve", ONCE, lambda x, y: torch.linalg.solve(x[:, :2], y))
op("linalg.cholesky", ONCE, lambda x: torch.linalg.cholesky(x @ x.t()))
op("linalg.matrix_power", SQUARE, lambda x: torch.linalg.matrix_power(x, 2))
op("linalg.pinv", ONCE, lambda x: torch.linalg.pinv(x))
op("linalg.eigvalsh", ONCE, lambda x: torch.linalg.eigvalsh(x @ x.t()))
op("linalg.svdvals", SQUARE, lambda x: torch.linalg.svdvals(x))
op("linalg.qr", SQUARE, lambda x: torch.linalg.qr(x).R)
# The sine and the identity keep the matrix far from singular, where rounding would decide.
op("linalg.lu", SQUARE, lambda x: torch.linalg.lu(x.sin() @ x.sin().t() + torch.eye(len(x)))[2])
op("linalg.det", SQUARE, lambda x: torch.linalg.det(x[None]))
op("scaled_dot_product_attention", IMAGE, lambda x, y: F.scaled_dot_product_attention(x, y, y))
op(
    "scaled_dot_product_attention.scale",
    HEADS,
    lambda x: F.scaled_dot_product_attention(x, x, x, scale=0.1),
)
op(
    "scaled_dot_product_attention.causal",
    HEADS,
    lambda x: F.scaled_dot_product_attention(x, x, x, is_causal=True),
)
op(
    "scaled_dot_product_attention.mask",
    HEADS,
    lambda x: F.scaled_dot_product_attention(x, x, x, seen(x)),
)
