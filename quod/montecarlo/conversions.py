"""Between the refuter's exact values and NumPy's."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo.numeric import evaluate
from quod.refute.evaluate import Instance, Scope, Value
from quod.refute.exact.meter import NoValue, OutOfWork, metered
from quod.refute.values import as_python, from_python
from quod.tree import build
from quod.tree.givens import Givens, Symbol
from quod.tree.node import Node
from quod.tree.plain import plain

_WORK = 2_000_000


def shaped(array: Any, like: Node) -> Any:
    """Drops the second axis of a vector, which exact values have and NumPy's do not."""
    return array[..., 0] if build.is_vector(like) else array


def to_numpy(value: Value, like: Node) -> Any:
    if isinstance(value, Instance):
        return _callable(value, like)
    return shaped(np.array(as_python(value), float), like)[()]


def _callable(function: Instance, like: Node) -> Callable[..., Any]:
    names = [parameter.name for parameter in function.parameters]
    givens = Givens({parameter.name: Symbol(parameter) for parameter in function.parameters})
    offset = to_numpy(function.offset, like)

    def call(*arguments: Any) -> Any:
        return evaluate(function.body, givens, dict(zip(names, arguments, strict=True))) + offset

    call.__name__ = f"{', '.join(names)} ↦ {plain(function.body)} + {np.round(offset, 4).tolist()}"
    return call


def as_argument(value: Any, givens: Givens, like: Node) -> Any:
    """As a user's function expects it: whole symbols are integers, and an array is its own copy."""
    if callable(value):
        return value
    array = np.array(value, int if like.op == "symbol" and givens.symbols[like.name].integer else float)
    return array if array.ndim else array.item()


def closed_form(node: Node, givens: Givens, values: Mapping[str, Any]) -> Any:
    """In floating point; but integrals, series, limits and optima by the refuter's exact methods."""
    try:
        return evaluate(node, givens, values)
    except QuodError as error:
        scope = Scope(to_exact(values))
        try:
            with metered(_WORK) as meter:
                value = to_numpy(scope(node), node)
        except (NoValue, OutOfWork):
            raise error from None
        if meter.estimated:
            raise
        return value


def to_exact(values: Mapping[str, Any]) -> dict[str, Value]:
    """Of all but the functions."""
    return {
        name: tuple(map(from_python, x)) if np.ndim(x) == 3 else from_python(np.asarray(x).tolist())
        for name, x in values.items()
        if not callable(x)
    }
