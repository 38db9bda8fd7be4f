"""Series of u^n / n^s or u^n / n!, over all n, the even or the odd ones: log, arctan, zeta, sin, cos."""

from fractions import Fraction
from math import factorial

from quod.prove.calculus.summands import Summand, splits
from quod.prove.calculus.terms import natural, raised, shown
from quod.prove.scope import Scope
from quod.tree.build import HALF, MINUS_ONE, ONE, PI, add, apply, divide, mul, neg, number, power, sub
from quod.tree.node import Node

_ZETA = {2: Fraction(1, 6), 4: Fraction(1, 90), 6: Fraction(1, 945)}  # over the same power of pi


def taylor_series(summand: Summand, low: Node, scope: Scope) -> Node | None:
    lines = summand.poles or summand.below
    if summand.numerator or summand.above or len(set(summand.poles)) + len(summand.below) != 1:
        return None
    intercept, slope = lines[0]
    first = scope.simplify(add(intercept, mul(slope, low), -1 if summand.below else 0))
    if slope.op != "number" or first.op != "number":
        return None
    # The terms run over n = start, start + step, ...; the pole is `scale` times n.
    step = (first.value / slope.value).denominator if summand.poles else 2
    scale = slope.value / step
    start = natural(number(first.value / scale))
    if step > 2 or start is None:
        return None
    found = _argument(summand, low, start, step, scope)
    if found is None:
        return None
    constant, u, sign = found
    order, least = len(summand.poles), start % step if summand.below else 1
    total = _reciprocals(u, order, step, sign, scope) if order else _factorials(u, least, sign, scope)
    head = (
        mul(Fraction(sign**place, n**order if order else factorial(n)), power(u, n))
        for place, n in enumerate(range(least, start, step))
    )
    turns = (start - least) // step
    return total and mul(constant, sign**turns / scale**order, sub(total, add(*head)))


def _argument(
    summand: Summand, low: Node, start: int, step: int, scope: Scope
) -> tuple[Node, Node, int] | None:
    """The powers, as constant * u^n * sign^(terms so far)."""
    constants, roots, sign = list(summand.constants), [], 1
    for base, (intercept, slope) in summand.powers:
        at_low = scope.simplify(add(intercept, mul(slope, low)))
        if base.op == "number" and base.value < 0 and step == 2 and (turns := natural(slope)) is not None:
            constants.append(power(-1, at_low))
            base, sign = number(-base.value), sign * (-1) ** turns
        share = scope.simplify(divide(slope, step))
        rest = scope.simplify(sub(at_low, mul(share, start)))
        if not splits(base, (rest, share), scope):
            return None
        constants.append(raised(base, rest))
        roots.append(raised(base, share))
    return mul(*constants), scope.simplify(mul(*roots)), sign


def _factorials(u: Node, parity: int, sign: int, scope: Scope) -> Node:
    scope.cite("the series of the sine and the cosine")
    return apply(("cos", "sin")[parity] + ("h" if sign > 0 else ""), u)


def _reciprocals(u: Node, order: int, step: int, sign: int, scope: Scope) -> Node | None:
    if order in _ZETA and sign > 0 and (u == ONE or (u == MINUS_ONE and step == 1)):
        scope.cite("values of the zeta function")
        even = Fraction(1, 2**order)
        share = 1 - even if step == 2 else 1 if u == ONE else 2 * even - 1
        return mul(share * _ZETA[order], power(PI, order))
    below, above = ("ge", "lt") if step == 1 else ("ge", "le") if sign < 0 else ("gt", "lt")
    if order != 1 or not (shown(scope, below, u, -1) and shown(scope, above, u, 1)):
        return None
    scope.cite("the series of the logarithm and the arctangent")
    if step == 1:
        return neg(apply("log", sub(1, u)))
    return (
        apply("arctan", u) if sign < 0 else mul(HALF, sub(apply("log", add(1, u)), apply("log", sub(1, u))))
    )
