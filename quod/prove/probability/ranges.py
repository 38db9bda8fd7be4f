"""The interval in which a random number lies."""

from collections.abc import Iterator

from quod.prove.calculus.terms import evident, is_call
from quod.prove.scope import Scope
from quod.tree.build import MINUS_ONE, ONE, ZERO, neg, relation
from quod.tree.node import ORDERS, Node


def bounds_of(quantity: Node, scope: Scope) -> Iterator[tuple[str, Node]]:
    """Each order that the quantity evidently has to 0, 1, -1 or a constant of the givens."""
    facts = [
        part
        for fact in scope.facts_for(quantity)
        if fact.op in ORDERS and scope.is_random(fact) and fact.free & quantity.free
        for part in _without_abs(fact)
    ]
    scope = scope.assuming(*facts)
    ends = (side for fact in facts for side in fact.args if not scope.is_random(side))
    for end in dict.fromkeys([*ends, ZERO, ONE, MINUS_ONE]):
        for ops in (("gt", "ge"), ("lt", "le")):
            if op := next((op for op in ops if evident(scope, op, quantity, end)), None):
                yield op, end


def _without_abs(fact: Node) -> list[Node]:
    small, large = fact.args
    if fact.op not in ("lt", "le") or not is_call(small, "abs"):
        return [fact]
    return [fact, fact.with_args(small.args[0], large), fact.with_args(neg(large), small.args[0])]


def interval_of(quantity: Node, scope: Scope) -> tuple[Node | None, Node | None]:
    """The tightest of those bounds, below and above."""
    best: dict[str, Node] = {}
    for op, end in bounds_of(quantity, scope):
        side = "ge" if op in ("gt", "ge") else "le"
        if side not in best or evident(scope, side, end, best[side]):
            best[side] = end
    return best.get("ge"), best.get("le")


def in_range_of(quantity: Node, scope: Scope) -> tuple[Scope, Node]:
    """A fresh symbol that ranges over a convex set with every value of the quantity in it."""
    inner, x = scope.fresh(quantity)
    bounds = () if quantity.shape else bounds_of(quantity, scope)
    return inner.assuming(*(relation(op, x, end) for op, end in bounds)), x
