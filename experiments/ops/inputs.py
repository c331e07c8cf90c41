"""The inputs of the operation table.

`crates/shared/inputs.rs` holds the same, and says what each variant is for.
"""

import math
from dataclasses import dataclass

import torch

Pair = tuple[list[float], list[float]]

SIGNED = (
    [-2.5, 0.7, 3.5, -1.2, 2.5, -0.3, 0.5, 1.8],
    [1.5, -2.0, 0.8, -0.5, 3.0, 0.4, -1.6, 1.1],
)
FRACTIONS = (
    [0.1, 0.7, 0.35, 0.9, 0.25, 0.6, 0.05, 0.8],
    [0.4, 0.2, 0.3, 0.1, 0.15, 0.5, 0.25, 0.1],
)
TIES = (
    [0.0, 1.0, 1.0, -1.0, 2.0, 0.0, 2.0, 0.0],
    [0.0, 1.0, -1.0, 2.0, 2.0, 3.0, 1.0, -2.0],
)
LARGE = [-100.0, -20.0, 20.0, 100.0, 30.0, -1000.0, 1000.0, 90.0]
INTS = ([-7, 2, 3, 0, 5, -1, 4, 9], [2, 2, -2, 3, 3, 4, -3, 1])


@dataclass(frozen=True)
class Inputs:
    """The variants that apply, the plain values of the two operands, and a shape."""

    variants: str
    plain: Pair | None = SIGNED
    shape: tuple[int, ...] = (2, 4)
    empty_axis: int = 0

    def operand(self, variant: str, which: int) -> torch.Tensor:
        """The first operand (0) or the second (1)."""
        x = self.values(variant, which).reshape(self.shape)
        if variant == "empty":
            return x.narrow(self.empty_axis, 0, 0).clone()
        return x.mT.contiguous().mT if variant == "view" else x

    def values(self, variant: str, which: int) -> torch.Tensor:
        if self.plain:
            x = torch.tensor(self.plain[which])
        else:
            x = wave(math.prod(self.shape), start=5 * which)
        match variant, which:
            case "ties" | "kink", _:
                return torch.tensor(TIES[which])
            case "int", _:
                return torch.tensor(INTS[which])
            case "large", 0:
                return torch.tensor(LARGE)
            case "offset", 0:
                return 4096 + (x * 2).floor() / 8
            case "nan", 0:
                x[[1, 4, 5, 6]] = torch.tensor([math.nan, math.inf, -math.inf, 0])
            case "nan", 1:
                x[[2, 4, 7]] = torch.tensor([math.nan, math.inf, 0])
        return x


ONCE = Inputs("plain")
ALL = Inputs("plain view nan empty grad int")
FLOAT = Inputs("plain view nan empty grad")
UNIT = Inputs("plain view nan empty grad kink", FRACTIONS)
FILLED = Inputs("plain view nan grad int")
WHOLE = Inputs("plain view nan grad")
LOGITS = Inputs("plain view nan large grad kink")
FINITE = Inputs("plain view empty")
KINKED = Inputs("plain view nan empty grad kink int")
CURVE = Inputs("plain view nan empty large grad kink")
DISCRETE = Inputs("plain view nan empty ties int")
TEST = Inputs("plain view nan empty ties")
ROWS = Inputs("plain view nan empty grad kink int", empty_axis=1)
RANKS = Inputs("plain view nan empty ties int", empty_axis=1)
STATS = Inputs("plain view nan empty large grad", empty_axis=1)
NORM = Inputs("plain view nan empty offset grad")
STEP = Inputs("plain nan ties")
SEQUENCE = Inputs(FLOAT.variants, None, (2, 2, 4))
BATCH = Inputs(WHOLE.variants, None, SEQUENCE.shape)
IMAGE = Inputs(FLOAT.variants, None, (1, 2, 4, 4))
CHANNELS = Inputs(FLOAT.variants, None, (1, 4, 2, 2))
VOLUME = Inputs(FLOAT.variants, None, (1, 1, 2, 3, 3))


def wave(*shape: int, start: int = 3) -> torch.Tensor:
    """Fixed weights: none of them zero, and repeating only after 37."""
    i = torch.arange(start, start + math.prod(shape))
    return ((i * 14 % 37 - 17.5) / 8).reshape(shape)


def upstream(like: torch.Tensor) -> torch.Tensor:
    """The gradient that flows into a result. All ones would hide a wrong order."""
    return ((torch.arange(like.numel()) % 5 + 2) / 4).reshape(like.shape)
