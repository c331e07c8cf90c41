"""Attention and recurrent layers."""

import torch
import torch.nn.functional as F
from torch import nn

from ops.inputs import BATCH, HEADS, IMAGE, wave
from ops.row import op


def loaded(kind: type[nn.RNNBase]) -> nn.RNNBase:
    """Four features in and two out, with fixed weights."""
    layer = kind(4, 2, batch_first=True)
    layer.load_state_dict({name: wave(*p.shape) / 4 for name, p in layer.named_parameters()})
    return layer


def seen(keys: torch.Tensor) -> torch.Tensor:
    """True for the keys that a query may attend to: all but the last."""
    return (torch.arange(keys.shape[2]) < keys.shape[2] - 1)[None]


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
op("RNN", BATCH, lambda x: loaded(nn.RNN)(x)[0])
op("LSTM", BATCH, lambda x: loaded(nn.LSTM)(x)[0])
op("LSTM.cell_state", BATCH, lambda x: loaded(nn.LSTM)(x)[1][1][0])
op("GRU", BATCH, lambda x: loaded(nn.GRU)(x)[0])
