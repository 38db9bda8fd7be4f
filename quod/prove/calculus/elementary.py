"""Antiderivatives of single terms, as a table lists them. The caller differentiates them back."""

from quod.prove.calculus.terms import Product, is_call, linear, natural, polynomial, shown
from quod.prove.scope import Scope
from quod.tree.build import HALF, MINUS_ONE, ONE, ZERO, add, apply, divide, mul, neg, number, power, sub
from quod.tree.node import Node


def elementary_primitive(term: Node, x: Node, scope: Scope) -> Node | None:
    product = Product.of(term, x, scope)
    growth = product and linear(product.exponent, x, scope)
    if not product or not growth:
        return None
    degree = product.powers.pop(x, ZERO)
    if not product.powers:
        if growth[1] == ZERO:
            return _of_power(x, degree, scope)
        return divide(term, growth[1]) if degree == ZERO else None
    (base, exponent), *others = product.powers.items()
    if others:
        return None
    if is_call(base, "sin", "cos") and degree == ZERO:
        return _of_wave(base, exponent, product.exponent, x, scope)
    coefficients = polynomial(base, x, scope) or []
    if growth[1] != ZERO or len(coefficients) != 3 or degree not in (ZERO, ONE):
        return None
    c, b, a = coefficients
    shift = divide(b, mul(2, a))
    plain = _of_quadratic(
        add(x, shift), a, scope.simplify(sub(c, mul(a, power(shift, 2)))), base, exponent, scope
    )
    if degree == ZERO or plain is None:
        return plain
    raised = _of_power(base, exponent, scope)
    return raised and sub(divide(raised, mul(2, a)), mul(shift, plain))


def _of_power(u: Node, degree: Node, scope: Scope) -> Node | None:
    if degree == MINUS_ONE:
        return apply("log", u if shown(scope, "gt", u) else neg(u))
    return divide(power(u, add(degree, 1)), add(degree, 1)) if shown(scope, "ne", degree, -1) else None


def _of_wave(wave: Node, exponent: Node, damping: Node, x: Node, scope: Scope) -> Node | None:
    """Of exp(damping) wave^exponent, by parts twice."""
    angle, growth, n = linear(wave.args[0], x, scope), linear(damping, x, scope), natural(exponent)
    if angle is None or growth is None or n is None:
        return None
    a, b = growth[1], angle[1]
    if n == 0:
        return x if a == ZERO else divide(apply("exp", damping), a)
    slope = apply("cos", *wave.args) if wave.name == "sin" else neg(apply("sin", *wave.args))
    boundary = mul(apply("exp", damping), power(wave, n - 1), sub(mul(a, wave), mul(n, b, slope)))
    lower = _of_wave(wave, number(n - 2), damping, x, scope) if n > 1 else ZERO
    return lower and divide(
        add(boundary, mul(n * (n - 1), power(b, 2), lower)), add(power(a, 2), power(mul(n, b), 2))
    )


def _of_quadratic(u: Node, a: Node, c: Node, base: Node, exponent: Node, scope: Scope) -> Node | None:
    """Of a power of base = a u² + c, brought by the reduction formula to -1 or -1/2."""
    k = exponent.value
    if (
        exponent.op != "number"
        or k.denominator > 2
        or abs(k) > 6
        or c == ZERO
        or (k.denominator == 1 and k >= 0)
    ):
        return None
    if k < -1:
        higher = _of_quadratic(u, a, c, base, number(k + 1), scope)
        return higher and divide(sub(mul(2 * k + 3, higher), mul(u, power(base, k + 1))), mul(2 * k + 2, c))
    if k > 0:
        lower = _of_quadratic(u, a, c, base, number(k - 1), scope)
        return lower and divide(add(mul(u, power(base, k)), mul(2 * k, c, lower)), 2 * k + 1)
    if k == -1:
        if not shown(scope, "gt", divide(a, c)):
            return None
        scale = power(divide(a, c), HALF)
        return divide(apply("arctan", mul(scale, u)), mul(scale, c))
    if shown(scope, "gt", a):
        return divide(apply("log", add(mul(power(a, HALF), u), power(base, HALF))), power(a, HALF))
    return divide(apply("arcsin", mul(u, power(divide(neg(a), c), HALF))), power(neg(a), HALF))
