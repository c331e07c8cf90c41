"""Three steps of each optimizer. `.matched` spells out PyTorch's defaults."""

import torch
from torch import optim

from ops.inputs import STEP
from ops.row import op

RATE = 0.1


def train(x: torch.Tensor, kind: type[optim.Optimizer], **options: float) -> torch.Tensor:
    """The weights after three steps. The small slopes make epsilon matter."""
    slopes = torch.tensor([1, 0.1, 1e-3, 1e-5])
    optimizer = kind([x.requires_grad_()], lr=RATE, **options)
    for _ in range(3):
        optimizer.zero_grad()
        (x.square() * slopes).sum().backward()
        optimizer.step()
    return x


op("SGD", STEP, lambda x: train(x, optim.SGD))
op("SGD.momentum", STEP, lambda x: train(x, optim.SGD, momentum=0.9))
op("SGD.nesterov", STEP, lambda x: train(x, optim.SGD, momentum=0.9, nesterov=True))
op("SGD.momentum_matched", STEP, lambda x: train(x, optim.SGD, momentum=0.9))
op("SGD.weight_decay", STEP, lambda x: train(x, optim.SGD, weight_decay=0.1))
op("Adam", STEP, lambda x: train(x, optim.Adam))
op("Adam.matched", STEP, lambda x: train(x, optim.Adam, eps=1e-8))
op("Adam.weight_decay", STEP, lambda x: train(x, optim.Adam, weight_decay=0.1))
op("Adam.amsgrad", STEP, lambda x: train(x, optim.Adam, amsgrad=True))
op("AdamW", STEP, lambda x: train(x, optim.AdamW))
op("AdamW.matched", STEP, lambda x: train(x, optim.AdamW, eps=1e-8, weight_decay=0.01))
op("Adagrad", STEP, lambda x: train(x, optim.Adagrad))
op("Adagrad.matched", STEP, lambda x: train(x, optim.Adagrad, eps=1e-10))
op("RMSprop", STEP, lambda x: train(x, optim.RMSprop))
op("RMSprop.matched", STEP, lambda x: train(x, optim.RMSprop, eps=1e-8, momentum=0))
op("RMSprop.centered", STEP, lambda x: train(x, optim.RMSprop, centered=True))
op("Adadelta", STEP, lambda x: train(x, optim.Adadelta))
