"""The one list of directives, and the way from a directive's text to its view."""

import inspect
import re
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import msgspec
from jinja2 import nodes

from asrun.base.errors import AsrunError, require_known, unknown
from asrun.model import AXES, Choice, Selector
from asrun.page.directives import affected, claim, figure, output, same, source, tables, value
from asrun.page.directives.claim import Reading
from asrun.page.evidence import Evidence
from asrun.page.expression import Evaluator, parse
from asrun.page.operand import UNKNOWN, brief
from asrun.page.parity import differences
from asrun.page.parity import directive as parity
from asrun.page.view import View


class Directive(NamedTuple):
    """The function takes the evidence first. A page's arguments must fit its signature, where a
    parameter `where` stands for one argument on each axis."""

    function: Callable[..., Any]
    shows: bool = True  # otherwise it has a meaning only inside a claim
    reads: str = "runs"  # the records that it is rewritten by: of runs, of quotes, or none


DIRECTIVES = {
    "output": Directive(output.output),
    "figure": Directive(figure.figure),
    "code": Directive(source.code, reads=""),
    "quote": Directive(source.quote, reads="quotes"),
    "value": Directive(value.value),
    "version": Directive(value.version, reads=""),
    "provenance": Directive(tables.provenance, reads=""),
    "matrix": Directive(tables.matrix, reads=""),
    "parity": Directive(parity.parity),
    "differences": Directive(differences.differences),
    "claim": Directive(claim.claim),
    "affected": Directive(affected.affected),
    "verdict": Directive(parity.verdict, shows=False),
    "support": Directive(parity.support, shows=False),
    "outcome": Directive(value.outcome, shows=False),
    "same": Directive(same.same, shows=False),
    "close": Directive(claim.close, shows=False),
    "isnan": Directive(claim.isnan, shows=False),
}
_signature = cache(inspect.signature)


def _reader(evidence: Evidence) -> tuple[Evaluator, list[Reading]]:
    """With the list of what it will have read."""
    readings: list[Reading] = []

    def operand(name: str, args: list[Any], named: dict[str, Any]) -> Any:
        result = _call(evidence, name, args, named)
        if not isinstance(result, View):
            return result
        given = [*map(repr, args), *(f"{key}={item!r}" for key, item in named.items())]
        readings.append(Reading(f"{name}({', '.join(given)})", result, result.operand()))
        return readings[-1].found

    return Evaluator(operand), readings


def _tested(node: nodes.Node, evidence: Evidence) -> tuple[Any, list[Reading]]:
    evaluator, readings = _reader(evidence)
    return evaluator.evaluate(node), readings


def evaluate(evidence: Evidence, directive: str) -> View:
    evaluator, readings = _reader(evidence)
    match node := parse(directive):
        case nodes.Call(node=nodes.Name(name="claim")):
            args, named = evaluator.arguments(node)
            if len(args) != 1 or named:
                raise AsrunError("claim takes one expression.")
            inner = re.sub(r"^\{\{\s*claim\s*\(\s*|\s*\)\s*\}\}$", "", directive)
            return claim.claim(re.sub(r"\s*\n\s*", " ", inner), args[0], readings)
        case nodes.Call(node=nodes.Name(name="affected")):
            match node.args, node.kwargs or node.dyn_args or node.dyn_kwargs:
                case [nodes.Const(value=str(package)), condition], None:
                    return affected.affected(evidence, package, partial(_tested, condition))
            raise AsrunError("affected takes a package's name in quotes, and then a condition.")
        case nodes.Call(node=nodes.Name(name=name)):
            view: View = _call(evidence, name, *evaluator.arguments(node))
            if not DIRECTIVES[name].shows:
                raise AsrunError(f"{name} has a meaning only inside claim(...).")
            return view
    result = evaluator.evaluate(node)  # arithmetic on values
    if isinstance(result, bool):
        raise AsrunError("this is true or false. Put it inside claim(...).")
    statuses = [status for reading in readings for status in reading.view.statuses]
    measured = [name for reading in readings for name in reading.view.measured]
    text = None if result is UNKNOWN else str(result)
    return value.Value(statuses, result, text, measured=tuple(dict.fromkeys(measured)))


def _call(evidence: Evidence, name: str, args: list[Any], named: dict[str, Any]) -> Any:
    if name == "claim":
        raise AsrunError("a claim cannot stand inside an expression.")
    if name == "affected":
        raise AsrunError("affected cannot stand inside an expression.")
    require_known("directive", [name], DIRECTIVES)
    function = DIRECTIVES[name].function
    _, *parameters = _signature(function).parameters.values()
    types = {parameter.name: parameter.annotation for parameter in parameters}
    axes = dict.fromkeys(AXES, Choice) if types.pop("where", None) else {}
    for key in named.keys() - types.keys() - axes.keys():
        raise AsrunError(f"{name} has an {unknown('argument', key, types | axes)}")
    chosen = {axis: named[axis] for axis in axes if axis in named}
    try:
        others = {key: item for key, item in named.items() if key not in chosen}
        bound = _signature(function).bind(evidence, *args, **others)
    except TypeError as error:
        raise AsrunError(f"in {name}(...): {error}.") from None
    for key, given in [*list(bound.arguments.items())[1:], *chosen.items()]:
        for item in given if isinstance(given, tuple) else [given]:  # a page has no tuples
            try:
                msgspec.convert(item, (types | axes)[key])
            except msgspec.ValidationError as error:
                raise AsrunError(f"in {name}(...), {key}={brief(item)}: {error}.") from None
    try:
        return function(
            *bound.args, **bound.kwargs, **{"where": Selector.of(chosen)} if axes else {}
        )
    except OverflowError as error:  # of a number to compare, or a count in a pattern
        raise AsrunError(f"in {name}(...): {error}.") from None
