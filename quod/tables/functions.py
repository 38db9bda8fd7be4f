"""The built-in functions. Each fact holds on the function's whole domain."""

from collections.abc import Callable
from dataclasses import dataclass

from quod.tree.build import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    ZERO,
    add,
    apply,
    divide,
    logic,
    mul,
    neg,
    power,
    relation,
    sub,
)
from quod.tree.node import Node


@dataclass(frozen=True)
class Function:
    name: str
    sympy: str  # its name there; empty where SymPy has none
    array: str  # the ufunc, in `numpy` or `scipy.special`
    arity: int = 1
    domain: Callable[..., Node] = lambda *_: TRUE
    derivative: Callable[[Node], Node] | None = None
    smooth: Callable[[Node], Node] = lambda _: TRUE  # where in the domain the derivative exists
    meaning: Callable[..., Node] | None = None  # in more basic functions
    low: Node | None = None
    high: Node | None = None
    attains: bool = True  # whether it takes the values `low` and `high`
    direction: str = ""  # increasing, decreasing or nondecreasing, in every argument
    curvature: str = ""  # a behaviour of `tree.node`
    reflection: Callable[[Node], Node] | None = None  # f(-x), from f(x)


def _positive(x: Node) -> Node:
    return relation("gt", x, 0)


def _nonzero(x: Node) -> Node:
    return relation("ne", x, 0)


def _fractional(x: Node) -> Node:
    return logic("not", Node("integer", (x,)))


def _off_poles(x: Node) -> Node:
    return logic("or", _positive(x), _fractional(x))


def _in_unit_range(x: Node) -> Node:
    return logic("and", relation("ge", x, -1), relation("le", x, 1))


def _inside_unit_range(x: Node) -> Node:
    return logic("and", relation("gt", x, -1), relation("lt", x, 1))


def _even(value: Node) -> Node:
    return value


def _exp(x: Node) -> Node:
    return apply("exp", x)


def _arcsin_slope(x: Node) -> Node:
    return power(sub(1, power(x, 2)), neg(HALF))


def _normal_density(x: Node) -> Node:
    return divide(_exp(neg(divide(power(x, 2), 2))), power(mul(2, PI), HALF))


_QUARTER_TURN = divide(PI, 2)


_ENTRIES = (
    Function(
        "exp",
        "exp",
        "exp",
        derivative=_exp,
        low=ZERO,
        attains=False,
        direction="increasing",
        curvature="strictly convex",
    ),
    Function(
        "log",
        "log",
        "log",
        domain=_positive,
        derivative=lambda x: divide(1, x),
        direction="increasing",
        curvature="strictly concave",
    ),
    Function(
        "sin", "sin", "sin", derivative=lambda x: apply("cos", x), low=MINUS_ONE, high=ONE, reflection=neg
    ),
    Function(
        "cos",
        "cos",
        "cos",
        derivative=lambda x: neg(apply("sin", x)),
        low=MINUS_ONE,
        high=ONE,
        reflection=_even,
    ),
    Function(
        "tan",
        "tan",
        "tan",
        domain=lambda x: _nonzero(apply("cos", x)),
        derivative=lambda x: power(apply("cos", x), -2),
        reflection=neg,
        meaning=lambda x: divide(apply("sin", x), apply("cos", x)),
    ),
    Function(
        "arcsin",
        "asin",
        "arcsin",
        domain=_in_unit_range,
        derivative=_arcsin_slope,
        smooth=_inside_unit_range,
        low=neg(_QUARTER_TURN),
        high=_QUARTER_TURN,
        direction="increasing",
        reflection=neg,
        meaning=lambda x: sub(_QUARTER_TURN, apply("arccos", x)),
    ),
    Function(
        "arccos",
        "acos",
        "arccos",
        domain=_in_unit_range,
        derivative=lambda x: neg(_arcsin_slope(x)),
        smooth=_inside_unit_range,
        low=ZERO,
        high=PI,
        direction="decreasing",
        reflection=lambda value: sub(PI, value),
    ),
    Function(
        "arctan",
        "atan",
        "arctan",
        derivative=lambda x: divide(1, add(1, power(x, 2))),
        low=neg(_QUARTER_TURN),
        high=_QUARTER_TURN,
        attains=False,
        direction="increasing",
        reflection=neg,
    ),
    Function(
        "sinh",
        "sinh",
        "sinh",
        derivative=lambda x: apply("cosh", x),
        direction="increasing",
        reflection=neg,
        meaning=lambda x: divide(sub(_exp(x), _exp(neg(x))), 2),
    ),
    Function(
        "cosh",
        "cosh",
        "cosh",
        derivative=lambda x: apply("sinh", x),
        low=ONE,
        curvature="strictly convex",
        reflection=_even,
        meaning=lambda x: divide(add(_exp(x), _exp(neg(x))), 2),
    ),
    Function(
        "tanh",
        "tanh",
        "tanh",
        derivative=lambda x: sub(1, power(apply("tanh", x), 2)),
        low=MINUS_ONE,
        high=ONE,
        attains=False,
        direction="increasing",
        reflection=neg,
        meaning=lambda x: divide(sub(_exp(mul(2, x)), 1), add(_exp(mul(2, x)), 1)),
    ),
    Function(
        "abs",
        "Abs",
        "abs",
        derivative=lambda x: apply("sign", x),
        smooth=_nonzero,
        low=ZERO,
        curvature="convex",
        reflection=_even,
    ),
    Function(
        "sign",
        "sign",
        "sign",
        derivative=lambda _: ZERO,
        smooth=_nonzero,
        low=MINUS_ONE,
        high=ONE,
        direction="nondecreasing",
        reflection=neg,
    ),
    Function(
        "max",
        "Max",
        "maximum",
        arity=2,
        direction="nondecreasing",
        curvature="convex",
        meaning=lambda a, b: divide(add(a, b, apply("abs", sub(a, b))), 2),
    ),
    Function(
        "min",
        "Min",
        "minimum",
        arity=2,
        direction="nondecreasing",
        curvature="concave",
        meaning=lambda a, b: divide(sub(add(a, b), apply("abs", sub(a, b))), 2),
    ),
    Function(
        "floor", "floor", "floor", derivative=lambda _: ZERO, smooth=_fractional, direction="nondecreasing"
    ),
    Function(
        "ceil",
        "ceiling",
        "ceil",
        derivative=lambda _: ZERO,
        smooth=_fractional,
        direction="nondecreasing",
        meaning=lambda x: neg(apply("floor", neg(x))),
    ),
    Function(
        "gamma",
        "gamma",
        "gamma",
        domain=_off_poles,
        derivative=lambda x: mul(apply("gamma", x), apply("digamma", x)),
    ),
    Function("digamma", "digamma", "digamma", domain=_off_poles),
    Function(
        "factorial",
        "factorial",
        "factorial",
        domain=lambda x: _off_poles(add(x, 1)),
        meaning=lambda x: apply("gamma", add(x, 1)),
    ),
    # For a whole k, n (n - 1) ... (n - k + 1) / k!, and 0 when k < 0.
    Function("binomial", "binomial", "binom", arity=2, domain=lambda _, k: Node("integer", (k,))),
    Function(
        "Phi",
        "",
        "ndtr",
        derivative=_normal_density,
        low=ZERO,
        high=ONE,
        attains=False,
        direction="increasing",
        reflection=lambda value: sub(1, value),
    ),
    Function(
        "erf",
        "erf",
        "erf",
        low=MINUS_ONE,
        high=ONE,
        attains=False,
        direction="increasing",
        reflection=neg,
        meaning=lambda x: sub(mul(2, apply("Phi", mul(power(2, HALF), x))), 1),
    ),
)


FUNCTIONS = {function.name: function for function in _ENTRIES}
