"""SymPy relations that stay as written. SymPy's own would turn `Eq(x, x)` or `x**2 >= 0` into `True`."""

from collections.abc import Callable
from typing import Any

from quod.errors import QuodError


def _unevaluated(name: str, sign: str) -> Callable[[Any, Any], Any]:
    def relation(left: Any, right: Any) -> Any:
        import sympy

        try:
            # Strictly, since SymPy would run a string as Python.
            sides = [sympy.sympify(side, strict=True) for side in (left, right)]
        except sympy.SympifyError:
            raise QuodError(
                f"quod.{name} takes SymPy expressions; write LaTeX as one string: 'a {sign} b'"
            ) from None
        return sympy.Basic.__new__(getattr(sympy, name), *sides)

    relation.__name__ = relation.__qualname__ = name
    relation.__doc__ = f"The claim `left {sign} right`, left for quod to decide."
    return relation


Eq = _unevaluated("Eq", "=")
Ne = _unevaluated("Ne", r"\ne")
Lt = _unevaluated("Lt", "<")
Le = _unevaluated("Le", r"\le")
Gt = _unevaluated("Gt", ">")
Ge = _unevaluated("Ge", r"\ge")
