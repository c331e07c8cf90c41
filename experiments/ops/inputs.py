"""Reads the inputs of the table from `crates/shared/inputs.txt`, which describes its form."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

import torch

FILE = Path(__file__).parents[2] / "crates/shared/inputs.txt"
_TEXT = FILE.read_text("utf-8").replace("\n ", " ")
_NAMED = dict(re.findall(r"(?m)^(\w+) = (.*)", _TEXT))
_LINES = re.findall(r"(?m)^([^\s#@]+)@(\S+): (\S+) (.*)", _TEXT)

# The sets that a row may name.
ONCE, ALL, FLOAT, UNIT, FILLED, WHOLE = "ONCE ALL FLOAT UNIT FILLED WHOLE".split()
LOGITS, FINITE, KINKED, CURVE, DISCRETE = "LOGITS FINITE KINKED CURVE DISCRETE".split()
TEST, ROWS, RANKS, STATS, NORM, STEP = "TEST ROWS RANKS STATS NORM STEP".split()
PLAIN, SQUARE, HEADS = "PLAIN SQUARE HEADS".split()
SEQUENCE, BATCH, IMAGE, CHANNELS, VOLUME = "SEQUENCE BATCH IMAGE CHANNELS VOLUME".split()


@dataclass(frozen=True)
class Operand:
    shape: tuple[int, ...]
    values: tuple[float, ...]

    def __str__(self) -> str:
        return f"{list(self.shape)} {list(self.values)}"


@dataclass(frozen=True)
class Input:
    """One way to feed an operation. Each gives a key of its own."""

    name: str
    mode: str
    operands: tuple[Operand, ...]

    def __str__(self) -> str:
        """As the file has it after `OWNER@`."""
        return f"{self.name}: {self.mode} {' ; '.join(map(str, self.operands))}"

    def tensor(self, which: int) -> torch.Tensor:
        """The first operand (0) or the second (1)."""
        operand = self.operands[which]
        x = torch.tensor(operand.values).reshape(operand.shape)
        match self.mode:
            case "float":
                return x
            case "int":
                return x.long()
            case "view":
                return x.mT.contiguous().mT
            case "grad":
                return x.requires_grad_()
        raise SystemExit(f"{FILE.name}: the input {self.name} has the unknown mode {self.mode}")


def inputs_of(owner: str) -> list[Input]:
    """Those of a set, or a row's own."""
    return [Input(name, mode, operands(text)) for of, name, mode, text in _LINES if of == owner]


def operands(text: str) -> tuple[Operand, ...]:
    """Written out, or by name."""
    written = text if text.startswith("[") else _NAMED[text.strip()]
    lists = [items.replace(",", " ").split() for items in re.findall(r"\[(.*?)\]", written)]
    return tuple(
        Operand(tuple(map(int, shape)), tuple(map(float, values)))
        for shape, values in zip(lists[::2], lists[1::2], strict=True)
    )


def wave(*shape: int) -> torch.Tensor:
    """Fixed weights."""
    return _repeated("wave", shape)


def upstream(like: torch.Tensor) -> torch.Tensor:
    """The gradient that flows into a result."""
    return _repeated("upstream", like.shape)


def _repeated(name: str, shape: tuple[int, ...]) -> torch.Tensor:
    values = torch.tensor(operands(name)[0].values)
    return values[torch.arange(math.prod(shape)) % len(values)].reshape(shape)
