"""Automatic differentiation of terms. A derivative taken at a kink or a jump is singular when evaluated."""

from collections.abc import Callable

from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import HALF, ONE, TWO, ZERO, is_exactly
from quod.refute.exact.terms import (
    Deferred,
    Scalar,
    Term,
    Variable,
    apply,
    divide,
    power,
    product,
    select,
    square_root,
    total,
    unknowns_of,
)


def normal_density(x: Scalar) -> Scalar:
    return divide(apply("exp", -HALF * x * x), square_root(TWO * apply("pi")))


def _step(x: Scalar, _: Scalar) -> Scalar:
    return apply("flat", x)


# f'(x), from x and f(x)
_SLOPES: dict[str, Callable[[Scalar, Scalar], Scalar]] = {
    "exp": lambda _, y: y,
    "log": lambda x, _: power(x, -1),
    "sin": lambda x, _: apply("cos", x),
    "cos": lambda x, _: -apply("sin", x),
    "tan": lambda _, y: ONE + power(y, 2),
    "arcsin": lambda x, _: power(ONE - power(x, 2), -HALF),
    "arccos": lambda x, _: -power(ONE - power(x, 2), -HALF),
    "arctan": lambda x, _: power(ONE + power(x, 2), -1),
    "sinh": lambda x, _: apply("cosh", x),
    "cosh": lambda x, _: apply("sinh", x),
    "tanh": lambda _, y: ONE - power(y, 2),
    "abs": lambda x, _: apply("sign", x) + apply("flat", x),
    "floor": lambda x, y: apply("flat", x - y),
    "ceil": lambda x, y: apply("flat", x - y),
    "gamma": lambda x, y: y * apply("digamma", x),
    "factorial": lambda x, y: y * apply("digamma", x + ONE),
    "digamma": lambda x, _: apply("polygamma", ONE, x),
    "Phi": lambda x, _: normal_density(x),
    "erf": lambda x, _: divide(TWO * apply("exp", -x * x), square_root(apply("pi"))),
    **dict.fromkeys(("sign", "positive", "zero", "flat"), _step),
}


def differentiation(variable: Variable) -> Callable[[Scalar], Scalar]:
    """A function that differentiates by the variable, and shares its work between calls."""
    done: dict[Term, Scalar] = {variable: ONE}

    def slope(term: Scalar) -> Scalar:
        if variable not in unknowns_of(term):
            return term if isinstance(term, Term) and term.op == "undefined" else ZERO
        if term not in done:
            if isinstance(term, Deferred) and term.slope:
                done[term] = term.slope(variable)
            else:
                done[term] = _chain_rule(term, [slope(arg) for arg in term.args])
        return done[term]

    return slope


def differentiate(term: Scalar, variable: Variable) -> Scalar:
    return differentiation(variable)(term)


def _chain_rule(term: Term, slopes: list[Scalar]) -> Scalar:
    args = term.args
    match term.op:
        case "add":
            return total(slopes)
        case "mul":
            return total(product((*args[:k], slope, *args[k + 1 :])) for k, slope in enumerate(slopes))
        case "power":
            base, exponent = args
            parts = []
            if not is_exactly(slopes[0], ZERO):
                parts.append(product((exponent, power(base, exponent - ONE), slopes[0])))
            if not is_exactly(slopes[1], ZERO):
                parts.append(product((term, apply("log", base), slopes[1])))
            return total(parts)
        case "select":
            # The condition's slope is zero, or singular where the branch changes.
            return select(args[0], lambda: slopes[1], lambda: slopes[2]) + slopes[0]
        case "max" | "min":
            gap = args[0] - args[1] if term.op == "max" else args[1] - args[0]
            return select(apply("positive", gap), lambda: slopes[0], lambda: slopes[1]) + apply("flat", gap)
        case "table":
            return Term("table", (args[0], *slopes[1:]))
        case "polygamma":
            return apply("polygamma", args[0] + 1, args[1]) * slopes[1]
    if term.op not in _SLOPES:
        raise Unknown("a derivative of this operator cannot be evaluated")
    return _SLOPES[term.op](args[0], term) * slopes[0]
