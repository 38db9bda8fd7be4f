"""Terms in floating point, on NumPy arrays. What is computed here proposes or estimates, and no more."""

from collections.abc import Mapping
from functools import reduce
from operator import add, mul
from typing import Any

from quod.refute.exact.meter import Unknown, meter
from quod.refute.exact.reals import to_float
from quod.refute.exact.terms import Scalar, interpret
from quod.tables.functions import FUNCTIONS

_WORTH_IMPORTING = 150_000  # a smaller budget, such as the quick search's, does without NumPy and SciPy


def require_budget(reason: str) -> None:
    if meter().left < _WORTH_IMPORTING:
        raise Unknown(reason)


def evaluate(term: Scalar, values: Mapping[Any, Any], doubt: float = 0.0) -> Any:
    """A condition is NaN where its argument is within `doubt` of zero."""
    import numpy as np

    def operation(op: str, *args: Any) -> Any:
        match op:
            case "number":
                return np.float64(to_float(args[0]))
            case "add" | "mul":
                return reduce(add if op == "add" else mul, args)
            case "power":
                return np.power(*args)
            case "positive" | "zero":
                clear = np.isfinite(args[0]) & (abs(args[0]) >= doubt)
                return np.where(clear, args[0] > 0 if op == "positive" else args[0] == 0, np.nan)
            case "select":
                return np.where(args[0] == 1, args[1](), np.where(args[0] == 0, args[2](), np.nan))
            case "table":
                return np.select([args[0] == k for k in range(len(args) - 1)], args[1:], np.nan)
            case "flat" | "undefined" | "pi":
                return {"flat": 0.0, "undefined": np.nan, "pi": np.pi}[op]
        if op not in FUNCTIONS:
            raise Unknown(f"{op} has no floating-point value")
        if hasattr(np, FUNCTIONS[op].array):
            return getattr(np, FUNCTIONS[op].array)(*args)
        from scipy import special

        return getattr(special, FUNCTIONS[op].array)(*args)

    with np.errstate(all="ignore"):
        return interpret(term, values, operation)
