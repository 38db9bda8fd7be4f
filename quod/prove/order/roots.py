"""Candidates for where a formula vanishes. Whoever uses one checks it."""

from collections.abc import Iterator

from quod.prove.algebra import factors
from quod.prove.order.forms import as_power, by_dependence, is_call, product_parts
from quod.prove.scope import Scope
from quod.tree.build import HALF, ONE, ZERO, add, apply, divide, mul, neg, power, sub
from quod.tree.node import Node


def roots(formula: Node, z: Node, scope: Scope) -> Iterator[Node]:
    for factor, exponent in factors(formula, scope)[1]:
        if exponent > 0 and z.name in factor.free:
            yield from map(scope.simplify, _solutions(factor, z, scope))


def _solutions(zero: Node, z: Node, scope: Scope) -> Iterator[Node]:
    weights = by_dependence(scope.simplify(zero), z)
    constant = weights.pop(ONE, ZERO)
    if weights.keys() == {z, power(z, 2)}:
        a, b = weights[power(z, 2)], weights[z]
        root = power(sub(power(b, 2), mul(4, a, constant)), HALF)
        yield from (divide(sub(signed, b), mul(2, a)) for signed in (root, neg(root)))
    elif len(weights) == 1:
        ((moving, weight),) = weights.items()
        yield from _inverted(moving, neg(divide(constant, weight)), z, scope)
    elif len(weights) == 2 and all(is_call(moving, "log") for moving in weights):
        (first, a), (second, b) = weights.items()
        if scope.simplify(add(a, b)) == ZERO:
            ratio = apply("exp", neg(divide(constant, a)))
            yield from _solutions(sub(first.args[0], mul(ratio, second.args[0])), z, scope)


def _inverted(moving: Node, value: Node, z: Node, scope: Scope) -> Iterator[Node]:
    base, exponent = as_power(moving)
    if moving == z:
        yield value
    elif is_call(moving, "exp", "log"):
        yield from _solutions(
            sub(moving.args[0], apply("log" if moving.name == "exp" else "exp", value)), z, scope
        )
    elif (degree := _degree(moving, z)) and degree.free:
        yield power(value, divide(1, degree))
    elif exponent != 1:
        root = power(value, 1 / exponent)
        for signed in (root, neg(root)) if exponent % 2 == 0 else (root,):
            yield from _solutions(sub(base, signed), z, scope)


def _degree(monomial: Node, z: Node) -> Node | None:
    """Of a product of powers of z."""
    powers = [part.args if part.op == "power" else (part, ONE) for part in product_parts(monomial)[1]]
    return (
        add(*(k for _, k in powers))
        if all(base == z and z.name not in k.free for base, k in powers)
        else None
    )
