"""Convergence of integrals and series that have no closed form."""

from quod.prove.calculus.asymptotics import Expander
from quod.prove.calculus.expansions import NoExpansion, power_of_w
from quod.prove.calculus.regularity import continuous
from quod.prove.calculus.terms import between, shown
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import INFINITY, relation
from quod.tree.node import Node
from quod.tree.walk import instance


def converges(node: Node, scope: Scope) -> bool:
    """Absolutely, by comparison with a power at each end. The terms of a series are defined."""
    if node.shape or node.op not in ("sum", "integral"):
        return False
    low, high = node.args[1:3]
    free, x = scope.fresh(integer=node.op == "sum")
    body = instance(node, x)
    if node.op == "sum":
        return (
            high == INFINITY
            and not is_infinite(low)
            and _small(body, x, high, -1, scope, between(free, x, low, high))
        )
    if not is_infinite(low) and not is_infinite(high):
        closed = free.assuming(relation("ge", x, low), relation("le", x, high))
        if continuous(body, x, closed if shown(scope, "le", low, high) else free):
            return True
        if not shown(scope, "lt", low, high):
            return False
    elif low == INFINITY or (is_infinite(high) and high != INFINITY):
        return False
    inside = between(free, x, low, high)
    return continuous(body, x, inside) and all(
        _small(body, x, end, side, scope, inside) for end, side in ((low, 1), (high, -1))
    )


def _small(body: Node, x: Node, end: Node, side: int, scope: Scope, near: Scope) -> bool:
    """With w = x at an infinite end, the body is O(w^p) for a p < -1; with w = 1 / |x - end|, for a p < 1."""
    expander = Expander(scope, near, x, end, side, 3)
    try:
        size = expander.expand(body).size
        return size is None or expander.compare(size, power_of_w(-1 if is_infinite(end) else 1, -2)) <= 0
    except NoExpansion:
        return False
