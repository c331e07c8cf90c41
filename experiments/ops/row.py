"""A row: one operation, and its inputs."""

import importlib
from collections.abc import Callable
from dataclasses import dataclass

import torch

from keyed import Result
from ops.inputs import Input, inputs_of, upstream

GROUPS = """creation shape indexing pointwise comparison reduction linalg activations losses conv
    normalization sequence optimizers""".split()


@dataclass(frozen=True)
class Row:
    name: str
    set: str
    call: Callable[..., Result]

    @property
    def group(self) -> str:
        return self.call.__module__.removeprefix("ops.")

    @property
    def parameters(self) -> tuple[str, ...]:
        """One or two. A call that needs no operand names it `_`."""
        code = self.call.__code__
        return code.co_varnames[: code.co_argcount]

    @property
    def inputs(self) -> list[Input]:
        return inputs_of(self.set) + inputs_of(self.name)

    def key(self, input: Input) -> str:
        return self.name if input.name == "plain" else f"{self.name}@{input.name}"

    def operands(self, input: Input) -> list[torch.Tensor]:
        return [input.tensor(which) for which in range(len(self.parameters))]

    def first(self, xs: list[torch.Tensor]) -> torch.Tensor:
        """The result that a gradient flows back from."""
        result = self.call(*xs)
        return result if isinstance(result, torch.Tensor) else result[0]

    def run(self, input: Input) -> Result:
        xs = self.operands(input)
        if input.mode != "grad":
            return self.call(*xs)
        first = self.first(xs)
        return torch.autograd.grad(first, xs, upstream(first))


_ROWS: list[Row] = []


def op(name: str, set: str, call: Callable[..., Result]) -> None:
    _ROWS.append(Row(name, set, call))


def rows(*groups: str) -> list[Row]:
    for group in groups:
        importlib.import_module(f"ops.{group}")
    return [row for row in _ROWS if row.group in groups]
