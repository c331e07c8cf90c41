"""Generates a row's inputs. Each choice shrinks towards a small tensor of ordinary values."""

import math
from collections.abc import Callable

from hypothesis import strategies as st

from explore.libraries import reference
from ops.inputs import Input, Operand, inputs_of, operands
from ops.row import Row

WAVE = operands("wave")[0].values
FILLS: dict[str, Callable[[float], float]] = {
    "signed": lambda v: v,
    "fractions": lambda v: (v + 2.25) / 8,
    "ties": lambda v: float(round(v)),
    "zeros": lambda v: 0.0,
    "wide": lambda v: v * 16,
    "small": lambda v: v / 1024,
}
# Corners, halves, and where an exponential overflows.
CORNERS = [0.0, 1.0, -1.0, 0.5, -0.5, 2.0, 3.0, -3.0, 6.0, 20.0, -20.0, 89.0, -89.0, 1e3, -1e3]
# Their squares underflow or overflow.
EXTREMES = [1e-8, 1e-30, -1e-30, 1e20, -1e20, math.inf, -math.inf, math.nan]


def inputs(row: Row) -> st.SearchStrategy[Input]:
    """The row's set tells which modes and values make sense for it."""
    given = inputs_of(row.set)
    modes = list(dict.fromkeys(["float", "view", *(input.mode for input in given)]))
    takes_nan = any(input.name == "nan" for input in given)
    plain = given[0].operands[0].shape
    largest = 9 if len(plain) == 2 else 6
    sizes = [
        st.integers(1, largest if axis >= len(plain) - 2 else 2 * size + 1)
        if _is_free(row, plain, axis)
        else st.just(size)
        for axis, size in enumerate(plain)
    ]

    @st.composite
    def draw_input(draw: st.DrawFn) -> Input:
        mode = draw(st.sampled_from(modes))
        shapes = [draw(st.tuples(*sizes))] * len(row.parameters)
        if len(shapes) == 2 and draw(st.integers(0, 3)) == 3:
            which, axis = draw(st.integers(0, 1)), draw(st.integers(0, len(plain) - 1))
            shapes[which] = _resized(shapes[which], axis, 1)  # to be broadcast
        # No library promises a gradient at NaN, or where it overflows.
        wild = takes_nan and mode in ("float", "view")
        special = CORNERS + EXTREMES * 2 if wild else CORNERS
        return Input("found", mode, tuple(_operand(draw, s, mode, special) for s in shapes))

    return draw_input()


def _operand(draw: st.DrawFn, shape: tuple[int, ...], mode: str, special: list[float]) -> Operand:
    fill, start = FILLS[draw(st.sampled_from(list(FILLS)))], draw(st.integers(0, len(WAVE) - 1))
    values = [fill(value) for value in _ordinary(shape, start).values]
    edits = st.tuples(st.integers(0, len(values) - 1), st.sampled_from(special))
    for place, value in draw(st.lists(edits, max_size=4)):
        values[place] = value
    return Operand(shape, tuple(map(round, values) if mode == "int" else values))


def _is_free(row: Row, shape: tuple[int, ...], axis: int) -> bool:
    """Whether PyTorch takes a longer axis. Weights or indices in the call may fix its size."""
    return _takes(row, shape) and _takes(row, _resized(shape, axis, 2 * shape[axis]))


def _takes(row: Row, shape: tuple[int, ...]) -> bool:
    x = Operand(shape, tuple(map(FILLS["fractions"], _ordinary(shape, 0).values)))
    return bool(reference(row, Input("found", "float", (x, x))).results)


def _ordinary(shape: tuple[int, ...], start: int) -> Operand:
    return Operand(shape, tuple(WAVE[(start + i) % len(WAVE)] for i in range(math.prod(shape))))


def _resized(shape: tuple[int, ...], axis: int, size: int) -> tuple[int, ...]:
    return (*shape[:axis], size, *shape[axis + 1 :])
