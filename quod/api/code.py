"""`quod.check_code`. It runs in the caller's process, where the function lives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from quod.api.checked import Explanation
from quod.api.formulas import read_formula
from quod.errors import QuodError
from quod.montecarlo.code import CodeOutcome, compare_code
from quod.montecarlo.outcome import Agreement


def _shown(value: Any) -> str:
    if isinstance(value, Exception):
        return f"{type(value).__name__}: {value}"
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        return np.array2string(np.asarray(value), separator=", ", formatter={"all": "{:.9g}".format}).replace(
            "\n", ""
        )
    return (
        f"{value:.9g}" if isinstance(value, float) else getattr(value, "__name__", None) or f"{value!r:.200}"
    )


@dataclass(frozen=True, repr=False)
class CheckedCode(CodeOutcome):
    """Whether a function agrees with a formula. It is truthy only if it does."""

    def explain(self) -> Explanation:
        explanation = Explanation(repr(self))
        explanation.markdown = f"```\n{explanation}\n```"
        return explanation

    def __bool__(self) -> bool:
        return self.verdict is Agreement.AGREES

    def __repr__(self) -> str:
        if found := self.counterexample:
            inputs = ", ".join(
                f"{name} = {_shown(value)}" for name, value in (found.others | found.inputs).items()
            )
            verb = "raises " if isinstance(found.returned, Exception) else "returns"
            return (
                f"disagrees{inputs and ' at '}{inputs}\n"
                f"  the function {verb} {_shown(found.returned)}\n"
                f"  the formula gives    {_shown(found.expected)}"
            )
        if not self:
            return f"inconclusive: {self.reason}"
        excused = f"; at {self.excused} more, rounding or overflow hid the value" if self.excused else ""
        return f"agrees at {self.points} admissible input{'s' * (self.points > 1)}{excused}"


def check_code(
    function: Callable[..., Any],
    formula: object,
    given: object = (),
    *,
    arguments: Sequence[str] | None = None,
    seed: int = 0,
    points: int = 200,
    tolerance: float = 1e-6,
) -> CheckedCode:
    r"""Compare a NumPy function with a formula's exact value, at inputs that satisfy the givens.

    Each parameter names a symbol or a definition (`lam` or `lambda_` for `\lambda`, `hat_w` for `\hat{w}`),
    or `arguments` lists what to pass, in order. The tolerance is relative for values above 1. A failing input
    is shrunk, and kept in `.counterexample.inputs`.

    >>> check_code(lambda w: 2 * w, r"\nabla_w w^\top w", given=[r"w \in \mathbb{R}^d"]).verdict
    'agrees'
    """
    if not callable(function):
        raise QuodError("check_code takes the function first, and then the formula")
    if not (points >= 1 and tolerance >= 0):
        raise QuodError("check_code needs points ≥ 1 and tolerance ≥ 0")
    listed = arguments.replace(",", " ").split() if isinstance(arguments, str) else arguments
    outcome = compare_code(function, *read_formula(formula, given), listed, seed, int(points), tolerance)
    return CheckedCode(**vars(outcome))
