"""Normalization layers and dropout."""

import torch
import torch.nn.functional as F
from torch import nn

from ops.inputs import CURVE, FLOAT, NORM, ONCE, SEQUENCE, TEST, WHOLE, wave
from ops.row import op


def after(x: torch.Tensor, layer: nn.Module) -> nn.Module:
    """The layer after one forward pass."""
    layer(x)
    return layer


op("layer_norm", NORM, lambda x: F.layer_norm(x, [4], wave(4), wave(4)))
op("layer_norm.no_bias", NORM, lambda x: F.layer_norm(x, [4], wave(4)))
op("rms_norm", FLOAT, lambda x: nn.RMSNorm(4)(x))
op("group_norm", SEQUENCE, lambda x: nn.GroupNorm(1, 2)(x))
op("instance_norm", SEQUENCE, lambda x: F.instance_norm(x))
op("batch_norm", SEQUENCE, lambda x: nn.BatchNorm1d(2)(x))
op("batch_norm.eval", SEQUENCE, lambda x: F.batch_norm(x, wave(2), wave(2).abs()))
op("batch_norm.running_mean", ONCE, lambda x: after(x, nn.BatchNorm1d(4)).running_mean)
op("batch_norm.running_var", TEST, lambda x: after(x, nn.BatchNorm1d(4)).running_var)
op("local_response_norm", SEQUENCE, lambda x: F.local_response_norm(x, 2, alpha=0.5))
op("normalize", CURVE, lambda x: F.normalize(x))
op("dropout", ONCE, lambda _: F.dropout(torch.ones(999), 0.5).amax(0, keepdim=True))
op("dropout.eval", WHOLE, lambda x: F.dropout(x, 0.5, training=False))
op(
    "dropout.plain_device",
    ONCE,
    lambda _: nn.Dropout(0.5)(torch.ones(999)).amax(0, keepdim=True),
)
