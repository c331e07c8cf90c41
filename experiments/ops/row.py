"""Runs one operation on each of its inputs."""

from collections.abc import Callable
from functools import partial

import torch

from keyed import Result, show
from ops.inputs import Inputs, upstream


def op(name: str, inputs: Inputs, call: Callable[..., Result]) -> None:
    """Print a line for each variant. `call` takes one operand or two."""
    for variant in inputs.variants.split():
        key = name if variant == "plain" else f"{name}@{variant}"
        xs = [inputs.operand(variant, i) for i in range(call.__code__.co_argcount)]
        run = partial(gradients, call) if variant in ("grad", "kink") else call
        show(key, partial(run, *xs))


def gradients(call: Callable[..., Result], *xs: torch.Tensor) -> Result:
    """The gradient of the first result with respect to each operand."""
    result = call(*(x.requires_grad_() for x in xs))
    first = result if isinstance(result, torch.Tensor) else result[0]
    if not first.requires_grad:
        raise RuntimeError("no gradient")
    return torch.autograd.grad(first, xs, upstream(first))
