"""The standard changes of variable in a definite integral, each monotone on the range."""

from collections.abc import Iterator
from dataclasses import dataclass

from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import is_call, linear, shown, sign_of
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import HALF, INFINITY, ONE, PI, ZERO, apply, divide, mul, neg, power, sub
from quod.tree.node import Node
from quod.tree.walk import substitute, subtrees


@dataclass(frozen=True)
class Change:
    """The same integral, with the old letter for the new variable."""

    body: Node
    low: Node
    high: Node


def changes_of_variable(body: Node, x: Node, low: Node, high: Node, scope: Scope) -> Iterator[Change]:
    """The ends are in order."""
    calls = [part for part in subtrees(body) if part.op == "apply" and x.name in part.free]
    if apply("log", x) in calls and not is_infinite(low) and (low == ZERO or shown(scope, "gt", low)):
        start = neg(INFINITY) if low == ZERO else scope.simplify(apply("log", low))
        end = high if high == INFINITY else scope.simplify(apply("log", high))
        yield Change(mul(substitute(body, {x.name: apply("exp", x)}), apply("exp", x)), start, end)
    for call in calls:
        line = linear(call.args[0], x, scope) if is_call(call, "exp") else None
        if line and (sign := sign_of(line[1], scope)):
            yield from _exponential(body, x, scope.simplify(mul(sign, line[1])), low, high)
            break
    quarter = low == ZERO and high != INFINITY and scope.simplify(divide(high, PI)) == HALF
    if quarter and any(is_call(call, "sin", "cos") for call in calls):
        u = scope.fresh()[1]
        cosine = power(sub(1, power(u, 2)), HALF)
        plain = replaced(body, {apply("sin", x): u, apply("cos", x): cosine})
        if x.name not in plain.free:
            yield Change(substitute(divide(plain, cosine), {u.name: x}), ZERO, ONE)


def _exponential(body: Node, x: Node, rate: Node, low: Node, high: Node) -> Iterator[Change]:
    """With u = exp(rate x), or its reciprocal where that puts the range at 0 to 1."""
    if is_infinite(low) and high in (ZERO, INFINITY):
        position, end = divide(apply("log", x), rate), ONE if high == ZERO else INFINITY
    elif low == ZERO and high == INFINITY:
        position, end = neg(divide(apply("log", x), rate)), ONE
    else:
        return
    yield Change(divide(substitute(body, {x.name: position}), mul(rate, x)), ZERO, end)
