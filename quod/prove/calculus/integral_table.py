"""Standard integrals of one term: polynomial times exponential or Gaussian, and Euler's Gamma and Beta."""

from math import comb

from quod.prove.calculus.terms import (
    Product,
    between,
    is_call,
    linear,
    minus,
    monomials,
    natural,
    plus,
    polynomial,
    shown,
    sign_of,
    summands,
    whole,
)
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import (
    HALF,
    INFINITY,
    ONE,
    PI,
    ZERO,
    add,
    apply,
    derivative,
    divide,
    mul,
    neg,
    power,
    relation,
    sub,
)
from quod.tree.node import Node
from quod.tree.walk import substitute, subtrees


def _exp(u: Node) -> Node:
    return apply("exp", u)


def _gamma(u: Node) -> Node:
    return apply("gamma", u)


def exponential_integral(term: Node, x: Node, low: Node, high: Node, scope: Scope) -> Node | None:
    """Of x^n exp(a + b x + c x^2). Finite ends may be in either order."""
    product = Product.of(term, x, scope)
    if product is None:
        return None
    degree, coefficients = natural(product.powers.pop(x, ZERO)), polynomial(product.exponent, x, scope)
    if degree is None or coefficients is None or len(coefficients) > 3:
        return None
    if len(coefficients) == 3:
        value = _gaussian(degree, coefficients, product.powers, x, (low, high), scope)
    elif product.powers:
        return None
    elif len(coefficients) == 2:
        value = _exponential(degree, coefficients[1], (low, high), scope)
    elif is_infinite(low) or is_infinite(high):
        return None
    else:
        scope.cite("power rule for integrals")
        value = divide(sub(power(high, degree + 1), power(low, degree + 1)), degree + 1)
    return value and mul(product.constant, _exp(coefficients[0]), value)


def _exponential(degree: int, rate: Node, ends: tuple[Node, Node], scope: Scope) -> Node | None:
    needs = ("lt" if end == INFINITY else "gt" if is_infinite(end) else "ne" for end in ends)
    if not all(shown(scope, op, rate) for op in needs):
        return None

    def primitive(end: Node) -> Node:
        factor = divide(1, rate)
        for n in range(1, degree + 1):
            factor = divide(sub(power(end, n), mul(n, factor)), rate)
        return mul(factor, _exp(mul(rate, end)))

    scope.cite("integration by parts")
    return sub(*(ZERO if is_infinite(end) else primitive(end) for end in reversed(ends)))


def _gaussian(
    degree: int,
    exponent: list[Node],
    others: dict[Node, Node],
    x: Node,
    ends: tuple[Node, Node],
    scope: Scope,
) -> Node | None:
    if not shown(scope, "lt", exponent[2]):
        return None
    variance = scope.simplify(divide(-1, mul(2, exponent[2])))
    mean, deviation = scope.simplify(mul(exponent[1], variance)), scope.simplify(power(variance, HALF))
    if others:
        whole_line = all(map(is_infinite, ends)) and degree == 0
        average = _smoothed(others, x, mean, variance, scope) if whole_line else None
    else:
        standard = [end if is_infinite(end) else divide(sub(end, mean), deviation) for end in ends]
        average = add(
            *(
                mul(
                    comb(degree, k),
                    power(mean, degree - k),
                    power(deviation, k),
                    _partial_moment(k, *standard),
                )
                for k in range(degree + 1)
            )
        )
    scope.cite("the Gaussian integral")
    return average and mul(power(mul(2, PI), HALF), deviation, _exp(mul(HALF, exponent[1], mean)), average)


def _partial_moment(order: int, low: Node, high: Node) -> Node:
    """Of the standard normal density between two ends."""
    if order == 0:
        return sub(
            *(ONE if z == INFINITY else ZERO if is_infinite(z) else apply("Phi", z) for z in (high, low))
        )
    edges = (
        ZERO if is_infinite(z) else mul(power(z, order - 1), _exp(mul(-1, HALF, power(z, 2))))
        for z in (low, high)
    )
    boundary = divide(sub(*edges), power(mul(2, PI), HALF))
    return add(boundary, mul(order - 1, _partial_moment(order - 2, low, high))) if order > 1 else boundary


def _smoothed(powers: dict[Node, Node], x: Node, mean: Node, variance: Node, scope: Scope) -> Node | None:
    """The mean of one sine, cosine or normal CDF of a linear function of a normal variable."""
    (function, exponent), *others = powers.items()
    if others or exponent != ONE or not is_call(function, "sin", "cos", "Phi"):
        return None
    line = linear(function.args[0], x, scope)
    if line is None:
        return None
    centre, spread = add(line[0], mul(line[1], mean)), mul(power(line[1], 2), variance)
    if function.name == "Phi":
        return apply("Phi", divide(centre, power(add(1, spread), HALF)))
    return mul(apply(function.name, centre), _exp(mul(-1, HALF, spread)))


def euler_integral(term: Node, x: Node, low: Node, high: Node, scope: Scope) -> Node | None:
    """Of a term that is a Gamma or Beta integrand, once the range is moved to (0, 1) or (0, inf)."""
    if is_infinite(low) and is_infinite(high):
        centre = _centre(term, x, scope)
        left = euler_integral(term, x, low, centre, scope)
        right = left and euler_integral(term, x, centre, high, scope)
        return left and right and add(left, right)
    bounded = not is_infinite(low) and not is_infinite(high)
    width = sub(high, low) if bounded else ONE
    position = sub(high, x) if is_infinite(low) else add(low, mul(width, x))
    inside = between(scope, x, ZERO, ONE if bounded else INFINITY)
    values = []
    for part in summands(inside.simplify(substitute(term, {x.name: position}))):
        product = Product.of(part, x, inside)
        value = _Kernel(product, x, bounded, scope, inside).integral() if product else None
        if value is None:
            return None
        values.append(value)
    return mul(width, add(*values))


def _centre(term: Node, x: Node, scope: Scope) -> Node:
    for part in subtrees(term):
        coefficients = polynomial(part, x, scope) if part.op == "add" and x.name in part.free else None
        if coefficients and len(coefficients) == 3 and shown(scope, "ne", coefficients[2]):
            return scope.simplify(divide(coefficients[1], mul(-2, coefficients[2])))
    return ZERO


class _Kernel:
    """constant * x^(a-1) * (log x)^m, times exp(-c x^p), or (1 + c x^p)^b * log(1 + c x^p)^n."""

    def __init__(self, product: Product, x: Node, bounded: bool, scope: Scope, inside: Scope) -> None:
        self.product, self.x, self.bounded, self.scope, self.inside = product, x, bounded, scope, inside
        self.constants = [product.constant]
        self.a = plus(product.powers.pop(x, ZERO), ONE, scope)
        self.b = ZERO
        self.logs = [natural(product.powers.pop(apply("log", x), ZERO)), 0]
        self.binomial: tuple[Node, Node] | None = None  # c and p

    def integral(self) -> Node | None:
        exponent = monomials(self.product.exponent, self.x, self.inside)
        # The normal form splits a power of 1 - x² into those of its factors.
        bases: dict[tuple[Node, Node | None], list[Node]] = {}
        for base, count in self.product.powers.items():
            bases.setdefault((count, None if base.op == "add" else base), []).append(base)
        if exponent is None or not all(self._absorb(mul(*group), key[0]) for key, group in bases.items()):
            return None
        self.constants.append(_exp(exponent.pop(ZERO, ZERO)))
        scope, a = self.scope.fresh()
        scope, b = scope.fresh()
        found = self._gamma(exponent, a) if exponent else self._beta(a, b)
        if found is None or None in self.logs:
            return None
        formula, positives = found
        values = {a.name: self.a, b.name: self.b}
        if not all(shown(self.scope, "gt", substitute(part, values)) for part in positives):
            return None
        scope = scope.assuming(*(relation("gt", part, 0) for part in positives))
        for variable, order in zip((a, b), self.logs, strict=True):
            for _ in range(order or 0):
                formula = scope.simplify(derivative(variable, formula))
        return mul(*self.constants, substitute(formula, values))

    def _absorb(self, base: Node, exponent: Node) -> bool:
        logarithm = is_call(base, "log")
        parts = monomials(base.args[0] if logarithm else base, self.x, self.inside)
        if parts is None or len(parts) != 2 or ZERO not in parts:
            return False
        lead = parts.pop(ZERO)
        ((degree, slope),) = parts.items()
        sign = sign_of(lead, self.scope)
        if not sign or (sign < 0 and whole(exponent) is None) or (logarithm and lead != ONE):
            return False
        binomial = (self.scope.simplify(divide(slope, lead)), degree)
        if self.binomial not in (None, binomial):
            return False
        self.binomial = binomial
        if logarithm:
            self.logs[1] = natural(exponent)
        else:
            self.constants.append(power(lead, exponent))
            self.b = plus(self.b, exponent, self.scope)
        return True

    def _gamma(self, exponent: dict[Node, Node], a: Node) -> tuple[Node, list[Node]] | None:
        (degree, rate), *others = exponent.items()
        sign = sign_of(degree, self.scope)
        if others or self.bounded or self.binomial or not sign:
            return None
        self.scope.cite("the Gamma integral")
        shape, rate = divide(a, degree), minus(ZERO, rate, self.scope)
        return divide(mul(_gamma(shape), power(rate, neg(shape))), mul(sign, degree)), [shape, rate]

    def _beta(self, a: Node, b: Node) -> tuple[Node, list[Node]] | None:
        slope, degree = self.binomial or (neg(ONE), ONE)
        shape = divide(a, degree)
        if not self.bounded and self.binomial:
            other, factor, positives = sub(neg(b), shape), power(slope, neg(shape)), [slope]
        elif self.bounded and not self.binomial:
            return divide(1, a), [a]
        elif self.bounded and self.scope.simplify(add(slope, 1)) == ZERO:
            other, factor, positives = add(b, 1), ONE, []
        else:
            return None
        self.scope.cite("the Beta integral")
        value = divide(mul(factor, _gamma(shape), _gamma(other)), mul(degree, _gamma(add(shape, other))))
        return value, [degree, shape, other, *positives]
