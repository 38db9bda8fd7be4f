"""Values as plain Python data, for those who need numbers rather than verdicts."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from flint import fmpq

from quod.refute.evaluate import Scope, Value
from quod.refute.exact.matrices import Matrix
from quod.refute.exact.meter import NoValue, OutOfWork, metered
from quod.refute.exact.reals import Infinite, finite, to_float
from quod.tree.node import Node
from quod.tree.walk import unfold

_WORK = 2_000_000


def as_python(x: Value) -> Any:
    """A `Fraction` where the number is rational and a float elsewhere; a matrix is a list of rows."""
    if isinstance(x, tuple):
        return list(map(as_python, x))
    if isinstance(x, Matrix):
        return [list(map(as_python, row)) for row in x.rows]
    if type(x) is fmpq:
        return Fraction(int(x.p), int(x.q))
    return to_float(x if isinstance(x, Infinite) else finite(x))


def from_python(x: Any) -> Value:
    """Of a number, a vector or a list of rows. A float is read as the decimal that it prints as."""
    if not isinstance(x, Iterable):
        return fmpq(*Fraction(str(x)).as_integer_ratio())
    return Matrix([list(map(from_python, row if isinstance(row, Iterable) else [row])) for row in x])


def value(node: Node, scope: Scope | None = None) -> Any:
    """Of a tree whose free symbols the scope gives, as by `as_python`; None if none can be certified."""
    try:
        with metered(_WORK) as meter:
            result = as_python((scope.afresh() if scope else Scope({}))(unfold(node)))
    except (NoValue, OutOfWork):
        return None
    return None if meter.estimated or meter.simulated else result
