"""Between the refuter's exact values and NumPy's."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from quod.errors import QuodError
from quod.montecarlo.numeric import evaluate
from quod.refute.evaluate import Instance, Scope, Value
from quod.refute.exact.matrices import Matrix
from quod.refute.exact.meter import NoValue, OutOfWork, metered
from quod.refute.values import as_python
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
        scope = Scope({name: to_exact(x) for name, x in values.items() if not callable(x)})
        try:
            with metered(_WORK) as meter:
                value = to_numpy(scope(node), node)
        except (NoValue, OutOfWork):
            raise error from None
        if meter.estimated:
            raise
        return value


def to_exact(value: Any) -> Value:
    """A float counts as the decimal that it prints as."""
    array = np.asarray(value, float)
    if array.ndim == 3:
        return tuple(map(to_exact, array))
    if array.ndim:
        return Matrix([list(map(to_exact, row)) for row in array.reshape(len(array), -1)])
    return fmpq(*Fraction(repr(float(array))).as_integer_ratio())
