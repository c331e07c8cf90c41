"""From a directive's text to its view."""

import inspect
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import msgspec
from jinja2 import nodes

from asrun.errors import AsrunError, unknown
from asrun.page import claim, output, parity, source, tables, value
from asrun.page.claim import Reading
from asrun.page.evidence import Evidence
from asrun.page.expression import UNKNOWN, Evaluator, brief, parse
from asrun.page.view import View

# Each takes the evidence first. The page's arguments are checked against its signature.
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "output": output.output,
    "code": source.code,
    "quote": source.quote,
    "value": value.value,
    "version": value.version,
    "provenance": tables.provenance,
    "matrix": tables.matrix,
    "parity": parity.parity,
    "verdict": parity.verdict,
    "support": parity.support,
    "outcome": value.outcome,
    "same": value.same,
    "close": claim.close,
    "isnan": claim.isnan,
}
# Arguments that hold prose, and so differ between a page and its translation.
TRANSLATED = {"title", "notes", "labels"}
_signature = cache(inspect.signature)


def evaluate(evidence: Evidence, directive: str) -> View:
    readings: list[Reading] = []

    def operand(name: str, args: list[Any], named: dict[str, Any]) -> Any:
        result = _call(evidence, name, args, named)
        if not isinstance(result, View):
            return result
        given = [*map(repr, args), *(f"{key}={item!r}" for key, item in named.items())]
        readings.append(Reading(f"{name}({', '.join(given)})", result, result.operand()))
        return readings[-1].found

    evaluator = Evaluator(operand)
    match node := parse(directive):
        case nodes.Call(node=nodes.Name(name="claim")):
            args, named = evaluator.arguments(node)
            if len(args) != 1 or named:
                raise AsrunError("claim takes one expression.")
            inner = re.sub(r"^\{\{\s*claim\s*\(\s*|\s*\)\s*\}\}$", "", directive)
            return claim.claim(re.sub(r"\s*\n\s*", " ", inner), args[0], readings)
        case nodes.Call(node=nodes.Name(name=name)):
            view = _call(evidence, name, *evaluator.arguments(node))
            if not isinstance(view, View) or not view.template:
                raise AsrunError(f"{name} has a meaning only inside claim(...).")
            return view
    result = evaluator.evaluate(node)  # arithmetic on values
    if isinstance(result, bool):
        raise AsrunError("this is true or false. Put it inside claim(...).")
    statuses = [status for reading in readings for status in reading.view.statuses]
    return value.Value(statuses, result, None if result is UNKNOWN else str(result))


@lru_cache(maxsize=20_000)
def identity(directive: str) -> str:
    """What a directive shows or claims, whatever its spacing, quotes and prose."""

    def plain(node: object) -> object:
        if isinstance(node, list):
            named = [n for n in node if isinstance(n, nodes.Keyword) and n.key not in TRANSLATED]
            others = [n for n in node if not isinstance(n, nodes.Keyword)]
            return [*map(plain, others), *map(plain, sorted(named, key=lambda n: n.key))]
        if isinstance(node, nodes.Node):
            return type(node).__name__, [plain(field) for _, field in node.iter_fields()]
        return node

    return repr(plain(parse(directive)))


def _call(evidence: Evidence, name: str, args: list[Any], named: dict[str, Any]) -> Any:
    if name == "claim":
        raise AsrunError("a claim cannot stand inside an expression.")
    if name not in FUNCTIONS:
        raise unknown("directive", name, [*FUNCTIONS, "claim"])
    signature = _signature(FUNCTIONS[name])
    parameters = dict(list(signature.parameters.items())[1:])
    for key in named.keys() - parameters.keys():
        raise AsrunError(f"{name} has an {unknown('argument', key, parameters)}")
    try:
        bound = signature.bind(evidence, *args, **named)
    except TypeError as error:
        raise AsrunError(f"in {name}(...): {error}.") from None
    for key, given in list(bound.arguments.items())[1:]:
        several = parameters[key].kind is inspect.Parameter.VAR_POSITIONAL
        for item in given if several else [given]:
            try:
                msgspec.convert(item, parameters[key].annotation)
            except msgspec.ValidationError as error:
                raise AsrunError(f"in {name}(...), {key}={brief(item)}: {error}.") from None
    try:
        return FUNCTIONS[name](*bound.args, **bound.kwargs)
    except OverflowError as error:  # of a number to compare, or a count in a pattern
        raise AsrunError(f"in {name}(...): {error}.") from None
