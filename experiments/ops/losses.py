"""Loss functions, each with its default reduction."""

import torch
import torch.nn.functional as F

from ops.inputs import CURVE, LOGITS, ONCE, UNIT, WHOLE, wave
from ops.row import op

op("mse_loss", CURVE, lambda x, y: F.mse_loss(x, y))
op("mse_loss.sum", WHOLE, lambda x, y: F.mse_loss(x, y, reduction="sum"))
op("mse_loss.none", WHOLE, lambda x, y: F.mse_loss(x, y, reduction="none"))
op("l1_loss", CURVE, lambda x, y: F.l1_loss(x, y))
op("huber_loss", CURVE, lambda x, y: F.huber_loss(x, y, delta=2.0))
op("smooth_l1_loss", CURVE, lambda x, y: F.smooth_l1_loss(x, y, beta=2.0))
op("cross_entropy", LOGITS, lambda x: F.cross_entropy(x, torch.tensor([2, 1])))
op(
    "cross_entropy.weight",
    LOGITS,
    lambda x: F.cross_entropy(x, torch.tensor([2, 1]), torch.arange(1.0, 5.0)),
)
op(
    "cross_entropy.ignore_index",
    LOGITS,
    lambda x: F.cross_entropy(x, torch.tensor([2, 1]), ignore_index=1),
)
op(
    "cross_entropy.label_smoothing",
    LOGITS,
    lambda x: F.cross_entropy(x, torch.tensor([2, 1]), label_smoothing=0.1),
)
op("cross_entropy.probabilities", LOGITS, lambda x, y: F.cross_entropy(x, y.softmax(1)))
op("nll_loss", LOGITS, lambda x: F.nll_loss(x, torch.tensor([2, 1])))
op("binary_cross_entropy", UNIT, lambda x: F.binary_cross_entropy(x, (x > 0.3).float()))
op(
    "binary_cross_entropy_with_logits",
    CURVE,
    lambda x: F.binary_cross_entropy_with_logits(x, (x < 1).float()),
)
op(
    "binary_cross_entropy_with_logits.pos_weight",
    ONCE,
    lambda x: F.binary_cross_entropy_with_logits(x, (x < 1).float(), pos_weight=wave(4).abs()),
)
op("kl_div", UNIT, lambda x, y: F.kl_div(x, y, reduction="batchmean"))
op("poisson_nll_loss", UNIT, lambda x, y: F.poisson_nll_loss(x, y))
op(
    "gaussian_nll_loss",
    UNIT,
    lambda x, y: F.gaussian_nll_loss(x, torch.ones_like(x), y),
)
op("soft_margin_loss", LOGITS, lambda x: F.soft_margin_loss(x, wave(2, 4).sign()))
op(
    "hinge_embedding_loss",
    LOGITS,
    lambda x: F.hinge_embedding_loss(x, wave(2, 4).sign()),
)
op(
    "margin_ranking_loss",
    CURVE,
    lambda x, y: F.margin_ranking_loss(x, y, torch.ones_like(x)),
)
op("multi_margin_loss", LOGITS, lambda x: F.multi_margin_loss(x, torch.tensor([2, 1])))
op(
    "cosine_embedding_loss",
    LOGITS,
    lambda x, y: F.cosine_embedding_loss(x, y, torch.tensor([1, -1])),
)
op("triplet_margin_loss", LOGITS, lambda x, y: F.triplet_margin_loss(x, y, wave(2, 4)))
op(
    "ctc_loss",
    LOGITS,
    lambda x: F.ctc_loss(x.log_softmax(1)[:, None], torch.tensor([[1, 2]]), [2], [2]),
)
