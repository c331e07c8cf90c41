"""The keyed line that a program prints for each operation and input."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

PLAIN = "plain"  # the input of a key without `@`
FORMS = "'KEY: TYPE [SHAPE] [VALUES]', 'KEY: error MESSAGE', 'KEY: panic MESSAGE' or 'KEY: absent'"
_LINE = re.compile(r"([^\s@]+)(?:@([^\s@]+))?: +(workaround +)?(.*)")
_FAILURE = re.compile(r"(error|panic)( |$)")
_RESULT = re.compile(r"([^\s\[\]]+) +\[([\d, ]*)\] +\[([^\[\]]*)\]", re.ASCII)
_INTEGER_TYPE = re.compile(r"bool|[iu](\d+|size)|u?int\d*", re.IGNORECASE)


@dataclass(frozen=True)
class Tensor:
    type: str
    shape: tuple[int, ...]
    values: tuple[float, ...]  # an integer type's are ints


NONE = Tensor("none", (), ())  # in place of a result, such as a gradient that never came


@dataclass(frozen=True, eq=False)
class Line:
    name: str
    input: str
    workaround: bool
    text: str  # what follows the key and the word `workaround`
    results: tuple[Tensor, ...]  # none if the call failed or is absent

    @property
    def key(self) -> str:
        return self.name if self.input == PLAIN else f"{self.name}@{self.input}"

    @property
    def absent(self) -> bool:
        return self.text == "absent"


@lru_cache(maxsize=50_000)
def parse(text: str) -> Line:
    """Raises ValueError with what is wrong."""
    if not (line := _LINE.fullmatch(text.strip())):
        raise ValueError("it does not start with a key, a colon and a space")
    name, input, workaround, rest = line.groups()
    if rest == "absent" and (input or workaround):
        raise ValueError("'absent' goes with a bare name, and with no workaround")
    failed = rest == "absent" or _FAILURE.match(rest)
    results = () if failed else tuple(_result(part.strip()) for part in rest.split(";"))
    return Line(name, input or PLAIN, bool(workaround), rest, results)


def _result(text: str) -> Tensor:
    if text == NONE.type:
        return NONE
    if not (result := _RESULT.fullmatch(text)):
        raise ValueError("a result is a type, a shape in brackets and values in brackets")
    type = result[1]
    shape = _numbers(result[2], int, "a size")
    number = int if _INTEGER_TYPE.fullmatch(type) else float
    values = _numbers(result[3], number, f"a value of type {type}")
    if len(values) != math.prod(shape):
        raise ValueError(f"the shape {list(shape)} does not hold {len(values)} values")
    return Tensor(type, tuple(map(int, shape)), values)


def _numbers(text: str, number: type[int] | type[float], what: str) -> tuple[float, ...]:
    found = []
    for item in text.split(",") if text.strip() else ():
        try:
            found.append(number(item))
        except ValueError:
            raise ValueError(f"'{item.strip()[:40]}' is not {what}") from None
    return tuple(found)
