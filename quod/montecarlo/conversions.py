"""Between the refuter's exact values and NumPy's."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq

from quod.montecarlo.numeric import evaluate
from quod.refute.evaluate import Instance, Value
from quod.refute.exact.matrices import Matrix
from quod.refute.values import as_python
from quod.tree import build
from quod.tree.givens import Givens, Symbol
from quod.tree.node import Node
from quod.tree.plain import plain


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


def to_exact(value: Any) -> Value:
    """A float counts as the decimal that it prints as."""
    array = np.asarray(value, float)
    if array.ndim == 3:
        return tuple(map(to_exact, array))
    if array.ndim:
        return Matrix([list(map(to_exact, row)) for row in array.reshape(len(array), -1)])
    return fmpq(*Fraction(repr(float(array))).as_integer_ratio())
