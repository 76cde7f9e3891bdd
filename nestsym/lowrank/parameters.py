"""Values for a model's parameters, checked against what the model assumes of them."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import sympy

from nestsym.errors import InputError
from nestsym.lowrank.constants import sign
from nestsym.lowrank.scalars import expression, is_unreal, scalar

NODE_COUNT = sympy.Symbol("n", positive=True, integer=True)


def refuse_unknown(given: Iterable[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            choice = f"the parameters are {', '.join(sorted(known))}" if known else "there are none"
            raise InputError(f"there is no parameter {name}: {choice}")


def matched(parameters: Collection[Any], given: Mapping[str, Any]) -> dict[Any, Any]:
    """Symbols are told apart by name, whatever their SymPy assumptions."""
    by_name = {symbol.name: symbol for symbol in parameters}
    refuse_unknown(given, by_name)
    values = {}
    for name, data in given.items():
        value = expression(scalar(data, name))
        value = value.xreplace({x: by_name.get(x.name, x) for x in value.free_symbols})
        for symbol in parameters:
            if symbol.name == name:
                _check_qualities(symbol, value)
                values[symbol] = value
    return values


def _check_qualities(symbol: Any, value: Any) -> None:
    for quality in ("integer", "positive", "nonnegative", "negative", "nonpositive", "nonzero"):
        if symbol.assumptions0.get(quality) and getattr(value, f"is_{quality}") is False:
            article = "an " if quality == "integer" else ""
            raise InputError(f"{symbol} must be {article}{quality}, not {value}")


def still_assumed(assumed: Iterable[Any], values: Mapping[Any, Any]) -> tuple[Any, ...]:
    """A value may lie on the boundary of an assumption, but not beyond it."""
    kept = [
        value for symbol, value in values.items() if symbol.is_positive and not value.is_positive
    ]
    for quantity in assumed:
        value = sympy.expand(quantity.subs(values, simultaneous=True))
        if value.is_negative or (not value.free_symbols and sign(value) < 0):
            raise InputError(f"no network has these values: {quantity} cannot be negative")
        if value.free_symbols and not value.is_positive:
            kept.append(value)
    return tuple(kept)


def substituted(formula: Any, values: Mapping[Any, Any]) -> Any:
    result = formula.xreplace(values)
    if is_unreal(result):
        shown = ", ".join(f"{symbol} = {value}" for symbol, value in values.items())
        raise InputError(f"the model is not defined at {shown}")
    return result
