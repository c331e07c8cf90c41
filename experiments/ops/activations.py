"""Activation functions."""

import torch
import torch.nn.functional as F

from ops.inputs import CURVE, WHOLE, wave
from ops.row import op

op("relu", CURVE, lambda x: F.relu(x))
op("relu6", CURVE, lambda x: F.relu6(x))
op("leaky_relu", CURVE, lambda x: F.leaky_relu(x, 0.1))
op("prelu", CURVE, lambda x: F.prelu(x, wave(4)))
op("elu", CURVE, lambda x: F.elu(x, 0.5))
op("celu", CURVE, lambda x: F.celu(x, 0.5))
op("selu", CURVE, lambda x: F.selu(x))
# ANCHOR: example
op("gelu", CURVE, lambda x: F.gelu(x))
# ANCHOR_END: example
op("gelu.tanh", CURVE, lambda x: F.gelu(x, approximate="tanh"))
op("silu", CURVE, lambda x: F.silu(x))
op("mish", CURVE, lambda x: F.mish(x))
op("sigmoid", CURVE, lambda x: x.sigmoid())
op("logsigmoid", CURVE, lambda x: F.logsigmoid(x))
op("hardsigmoid", CURVE, lambda x: F.hardsigmoid(x))
op("hardswish", CURVE, lambda x: F.hardswish(x))
op("tanh", CURVE, lambda x: x.tanh())
op("hardtanh", CURVE, lambda x: F.hardtanh(x))
op("tanhshrink", CURVE, lambda x: F.tanhshrink(x))
op("softplus", CURVE, lambda x: F.softplus(x))
op("softplus.beta", WHOLE, lambda x: F.softplus(x, beta=2))
op("softsign", CURVE, lambda x: F.softsign(x))
op("hardshrink", CURVE, lambda x: F.hardshrink(x, 1.0))
op("softshrink", CURVE, lambda x: F.softshrink(x, 1.0))
op("threshold", CURVE, lambda x: F.threshold(x, 1.0, 0.0))
op("glu", CURVE, lambda x: F.glu(x, 1))
op("softmax", CURVE, lambda x: x.softmax(0))
op("softmax.last_dim", CURVE, lambda x: x.softmax(-1))
op("softmax.masked", WHOLE, lambda x: (x + torch.full_like(x, -torch.inf).triu(1)).softmax(1))
op("softmin", CURVE, lambda x: F.softmin(x, 1))
op("log_softmax", CURVE, lambda x: x.log_softmax(1))
