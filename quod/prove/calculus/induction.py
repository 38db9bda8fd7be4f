"""Induction on a whole number that ends a sum or a product, or stands in an exponent or a factorial."""

from functools import partial

from quod.prove.calculus.sums import is_formula
from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import evident, is_call, natural
from quod.prove.defined import is_defined
from quod.prove.order.effort import attempted
from quod.prove.scope import Scope
from quod.tree.build import add, mul, number, relation, sub
from quod.tree.node import BOUND_FROM, DERIVATIVES, ORDERS, Node
from quod.tree.walk import instance, subtrees

_ACCUMULATIONS = ("sum", "product")
_WORK = 40_000
_BINDING = DERIVATIVES.union(BOUND_FROM)


def by_induction(goal: Node, scope: Scope) -> bool:
    # Fresh symbols mark side conditions and the induction's own steps.
    if any(name.startswith("#") for name in goal.free):
        return False
    return any(_on(n, goal, scope) for n in _counters(goal, scope))


def _counters(goal: Node, scope: Scope) -> list[Node]:
    places = []
    for part in subtrees(goal):
        if part.op in _ACCUMULATIONS and is_formula(part):
            places.append(part.args[2])
        elif part.op == "matrix_power":
            places.append(part.args[1])
        elif goal.op in ORDERS and (part.op == "power" or is_call(part, "factorial")):
            places.append(part.args[-1])
    names = dict.fromkeys(name for place in places for name in sorted(place.free))
    symbols = (scope.symbols[name] for name in names if name in scope.symbols)
    return [
        symbol.node for symbol in symbols if symbol.integer and not symbol.random and not symbol.node.shape
    ]


def _least(n: Node, scope: Scope) -> Node | None:
    bounds = [fact.args for fact in scope.facts if fact.op in ORDERS and n in fact.args]
    candidates = {
        side for sides in bounds for side in sides if n.name not in side.free and not scope.is_random(side)
    }
    candidates |= {number(side.value + 1) for side in candidates if side.op == "number"}
    best = None
    for candidate in sorted(candidates, key=lambda side: side.key):
        fits = scope.evident(Node("integer", (candidate,))) and evident(scope, "ge", n, candidate)
        if fits and (best is None or evident(scope, "ge", candidate, best)):
            best = candidate
    return best


def _on(n: Node, goal: Node, scope: Scope) -> bool:
    least = _least(n, scope)
    if least is None or any(part.args[:1] == (n,) and part.op in _BINDING for part in subtrees(goal)):
        return False
    inside, m = scope.index(least, sub(n, 1))
    base, current = replaced(goal, {n: least}), replaced(goal, {n: m})
    following = _advanced(current, m, inside)
    if not (is_defined(base, scope) and is_defined(current, inside) and is_defined(following, inside)):
        return False
    if not scope.holds(base):
        return False
    scope.cite("induction")
    growth = relation({"lt": "le", "gt": "ge"}.get(goal.op, goal.op), *map(sub, following.args, current.args))
    steps = ((inside, growth), (inside.assuming(current), following))
    return any(attempted(scope, partial(inner.holds, step), _WORK) for inner, step in steps)


def _advanced(node: Node, m: Node, scope: Scope) -> Node:
    """At m + 1, with the new terms of each sum or product written out."""
    if m.name not in node.free or not node.args:
        return add(m, 1) if node == m else node
    moved = node.with_args(*(_advanced(arg, m, scope) for arg in node.args))
    if not node.free <= scope.symbols.keys():
        return moved
    if node.op == "matrix_power" and m.name not in node.args[0].free:
        count = natural(scope.simplify(sub(moved.args[1], node.args[1])))
        return mul(node, *[node.args[0]] * count) if count and evident(scope, "ge", node.args[1]) else moved
    if node.op not in _ACCUMULATIONS:
        return moved
    index, low, high, body = moved.args
    count = natural(scope.simplify(sub(high, node.args[2]))) if m.name in high.free else None
    if not count or not evident(scope, "ge", add(node.args[2], 1), low):
        return moved
    terms = (instance(moved, add(node.args[2], step + 1)) for step in range(count))
    return (add if node.op == "sum" else mul)(node.with_args(index, low, node.args[2], body), *terms)
