"""Recurrent layers."""

from torch import nn

from ops.inputs import BATCH, wave
from ops.row import op


def loaded(kind: type[nn.RNNBase]) -> nn.RNNBase:
    """Four features in and two out, with fixed weights."""
    layer = kind(4, 2, batch_first=True)
    layer.load_state_dict({name: wave(*p.shape) / 4 for name, p in layer.named_parameters()})
    return layer


op("RNN", BATCH, lambda x: loaded(nn.RNN)(x)[0])
op("LSTM", BATCH, lambda x: loaded(nn.LSTM)(x)[0])
op("LSTM.cell_state", BATCH, lambda x: loaded(nn.LSTM)(x)[1][1][0])
op("GRU", BATCH, lambda x: loaded(nn.GRU)(x)[0])
