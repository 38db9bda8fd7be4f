"""The table's functions: exact values, symmetries and recurrences."""

from fractions import Fraction
from math import ceil, factorial, floor

from quod.prove.algebra.core import Algebra
from quod.prove.algebra.factoring import cancelled
from quod.prove.algebra.polynomial import (
    UNIT,
    Poly,
    Undefined,
    constant,
    constant_value,
    minus,
    scaled,
    terms,
    to_node,
)
from quod.prove.algebra.powers import absolute, exponential, logarithm
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.build import add, apply, divide, mul, sub
from quod.tree.node import Node

_LONGEST_RECURRENCE = 2000
_ROOT_TWO, _ROOT_THREE = build.power(2, build.HALF), build.power(3, build.HALF)
# The cosines of these fractions of π.
_COSINES = {
    Fraction(0): build.ONE,
    Fraction(1, 6): divide(_ROOT_THREE, 2),
    Fraction(1, 4): divide(_ROOT_TWO, 2),
    Fraction(1, 3): build.HALF,
    Fraction(1, 2): build.ZERO,
}
_PI = (((build.PI, 1),), ())


def function(algebra: Algebra, node: Node) -> Poly:
    """A function of numbers."""
    entry = FUNCTIONS[node.name]
    if node.name in ("max", "min", "abs") and (choice := _evident_choice(algebra, node)):
        return algebra.of(choice)
    if entry.meaning:
        return algebra.of(entry.meaning(*node.args))
    if node.name == "binomial":
        return _binomial(algebra, *node.args)
    argument = cancelled(algebra, algebra.of(node.args[0]))
    if law := {"exp": exponential, "log": logarithm, "abs": absolute}.get(node.name):
        return law(algebra, argument)
    if node.name == "sign":
        for op, sign in (("gt", 1), ("lt", -1)):
            if algebra.evidently(op, node.args[0]) or algebra.evidently(op, argument):
                return constant(sign)
    if entry.reflection and argument and terms(argument)[0][1] < 0:
        return algebra.of(entry.reflection(apply(node.name, to_node(scaled(argument, -1)))))
    rule = _RULES.get(node.name)
    simpler = rule(algebra, node.name, argument) if rule else None
    if simpler is not None:
        algebra.scope.cite(f"values and identities of {node.name}")
        return algebra.of(simpler)
    return algebra.atom(apply(node.name, to_node(argument)))


def _evident_choice(algebra: Algebra, node: Node) -> Node | None:
    first, second = node.args if node.name != "abs" else (node.args[0], build.neg(node.args[0]))
    gap = (first, build.ZERO) if node.name == "abs" else node.args
    for op, larger, smaller in (("ge", first, second), ("le", second, first)):
        if algebra.scope.evident(build.relation(op, *gap)):
            return smaller if node.name == "min" else larger
    return None


def _gamma(algebra: Algebra, name: str, argument: Poly) -> Node | None:
    """The recurrence brings the argument's constant term into (0, 1]."""
    x, value = to_node(argument), constant_value(argument)
    if value is not None and value.denominator == 1 and value <= 0:
        raise Undefined
    if name == "gamma" and value in (1, Fraction(1, 2)):
        return build.ONE if value == 1 else build.power(build.PI, build.HALF)
    shift = ceil(argument.get(UNIT, 0)) - 1
    if abs(shift) > _LONGEST_RECURRENCE:
        return None
    while shift > 0 and not algebra.evidently("gt", minus(argument, constant(shift))):
        shift -= 1
    if not shift:
        return None
    crossed = [add(x, step) for step in (range(-shift, 0) if shift > 0 else range(-shift))]
    sign, shifted = (1 if shift > 0 else -1), apply(name, sub(x, shift))
    if name == "gamma":
        return mul(shifted, *(build.power(step, sign) for step in crossed))
    return add(shifted, *(divide(sign, step) for step in crossed))


def _binomial(algebra: Algebra, top: Node, bottom: Node) -> Poly:
    n, k = algebra.simplified(top), algebra.simplified(bottom)
    rest = algebra.simplified(sub(n, k))
    natural = algebra.is_integer(algebra.of(n)) and algebra.evidently("ge", n)
    if algebra.evidently("lt", k) or (natural and algebra.evidently("lt", rest)):
        return {}
    for count in (k, rest) if natural else (k,):
        if count.op == "number" and 0 <= count.value <= _LONGEST_RECURRENCE:
            falling = mul(*(sub(n, step) for step in range(int(count.value))))
            return algebra.of(divide(falling, factorial(int(count.value))))
    if algebra.evidently("ge", k) and algebra.evidently("ge", rest):
        return algebra.of(divide(apply("factorial", n), mul(apply("factorial", k), apply("factorial", rest))))
    if algebra.of(n).get(UNIT, 0) in range(1, 5):
        algebra.scope.cite("Pascal's rule")
        return algebra.of(add(apply("binomial", sub(n, 1), k), apply("binomial", sub(n, 1), sub(k, 1))))
    return algebra.atom(apply("binomial", n, k))


def _trigonometric(algebra: Algebra, name: str, argument: Poly) -> Node | None:
    if not argument:
        return build.ZERO if name == "sin" else build.ONE
    (monomial, multiple), *others = terms(argument)
    angle = to_node(argument)
    if not others and monomial == _PI:
        turns = (Fraction(1, 2) - multiple if name == "sin" else multiple) % 2
        turns = min(turns, 2 - turns)
        cosine = _COSINES.get(Fraction(min(turns, 1 - turns)))
        return cosine and mul(1 if 2 * turns <= 1 else -1, cosine)
    half_turns = algebra.of(divide(angle, build.PI))
    if not others and algebra.is_integer(half_turns):
        return build.ZERO if name == "sin" else build.power(-1, to_node(half_turns))
    if angle.op == "apply" and angle.name == "arctan":
        slope = angle.args[0]
        return divide(slope if name == "sin" else 1, build.power(add(1, build.power(slope, 2)), build.HALF))
    if angle.op == "apply" and angle.name == "arccos":
        return (
            angle.args[0] if name == "cos" else build.power(sub(1, build.power(angle.args[0], 2)), build.HALF)
        )
    if not others and (multiple not in range(2, 9) or monomial == UNIT):
        return None
    first = to_node({monomial: multiple if others else 1})
    return of_angle_sum(name, first, sub(angle, first))


def of_angle_sum(name: str, first: Node, second: Node) -> Node:
    sin_a, cos_a, sin_b, cos_b = (apply(f, x) for x in (first, second) for f in ("sin", "cos"))
    return (
        add(mul(sin_a, cos_b), mul(cos_a, sin_b))
        if name == "sin"
        else sub(mul(cos_a, cos_b), mul(sin_a, sin_b))
    )


def _arccos(algebra: Algebra, _: str, argument: Poly) -> Node | None:
    turns = (turn for turn, cosine in _COSINES.items() if algebra.of(cosine) == argument)
    return next((mul(turn, build.PI) for turn in turns), None)


def _arctan(algebra: Algebra, _: str, argument: Poly) -> Node | None:
    angles = (mul(turn, build.PI) for turn in _COSINES if 2 * turn < 1)
    return next((angle for angle in angles if algebra.of(apply("tan", angle)) == argument), None)


def _floor(algebra: Algebra, _: str, argument: Poly) -> Node | None:
    whole = {m: floor(c) for m, c in argument.items() if floor(c) and algebra.is_integer({m: 1})}
    if whole:
        return add(to_node(dict(whole)), apply("floor", to_node(minus(argument, dict(whole)))))
    return build.ZERO if algebra.evidently("ge", argument) and algebra.evidently("lt", argument, 1) else None


def _at_zero(_: Algebra, name: str, argument: Poly) -> Node | None:
    return None if argument else {"sign": build.ZERO, "Phi": build.HALF}[name]


_RULES = {
    "gamma": _gamma,
    "digamma": _gamma,
    "sin": _trigonometric,
    "cos": _trigonometric,
    "arccos": _arccos,
    "arctan": _arctan,
    "floor": _floor,
    "sign": _at_zero,
    "Phi": _at_zero,
}
