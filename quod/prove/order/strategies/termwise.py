"""Sums compared term by term."""

from collections.abc import Iterator

from quod.prove.algebra import symmetric_terms
from quod.prove.order.aggregates import Range, ranges_in, ranges_of
from quod.prove.order.effort import cited
from quod.prove.order.evidence.structure import is_nonzero
from quod.prove.order.forms import as_power, is_call, is_word, is_zero, linear, node_of, terms
from quod.prove.order.formulas import cofactors, leaves
from quod.prove.order.strategies.inequalities import Inequality
from quod.prove.scope import Scope
from quod.tree.build import ONE, add, apply, divide, mul, neg, relation, sub
from quod.tree.node import Node
from quod.tree.walk import instance, substitute, subtrees


def _term_of(factor: Node, over: Range) -> Node | None:
    base, exponent = as_power(factor)
    return over.term_of(base) if exponent == (2 if base.op == "norm" and base.name == "2" else 1) else None


def gathered(gap: Node, over: Range) -> list[tuple[Node, Node]]:
    """Ways to write the gap as the sum of a term, and a rest."""
    ways = []
    for choice in (0, -1, None):
        inside, rest = [], []
        for term in terms(node_of(linear(gap))):
            found = [
                mul(weight, each) for factor, weight in cofactors(term) if (each := _term_of(factor, over))
            ]
            if len(found) == 1 or (found and choice is not None):
                inside.append(found[choice or 0])
            else:
                rest.append(term)
        ways += [(add(*inside), over.outer.simplify(add(*rest)))] if inside else []
    return list(dict.fromkeys(ways))


def _shares(over: Range, term: Node) -> Iterator[Node]:
    """Terms whose sum is 1: equal ones, those of each given total, and the mean of those."""
    scope, given = over.outer, []
    if scope.evident(relation("le", over.low, over.high)):
        yield divide(1, add(sub(over.high, over.low), 1))
    for fact in scope.facts_for(term):
        for leaf in leaves(fact) if fact.op == "eq" else ():
            if share := over.term_of(leaf):
                total = scope.simplify(over.total(share))
                if scope.evident(relation("ne", total, 0)):
                    given.append(divide(share, total))
    yield from given
    if len(given) > 1:
        yield divide(add(*given), len(given))


def by_terms(goal: Inequality) -> bool:
    """The sums as written come first, since a given total may have cancelled a part of their terms."""
    return any(
        _compared(goal, over, term, rest)
        for gap in dict.fromkeys((goal.written, goal.gap))
        for over in ranges_in(leaves(gap), goal.scope)
        for term, rest in gathered(gap, over)
    ) and cited(goal.scope, "comparison term by term")


def _compared(goal: Inequality, over: Range, term: Node, rest: Node) -> bool:
    scope, inner = goal.scope, over.inner
    strict = goal.strict and not scope.evident(relation("gt", rest, 0))
    if goal.follows_from(rest, strict=False, cost=goal.depth):
        inhabited = scope.evident(relation("le", over.low, over.high))
        if (inhabited or not strict) and goal.follows_from(term, inner, strict):
            return True
        if strict and _positive_once(inner.simplify(term), over, goal):
            return True
    for index in over.members():
        if index.name in rest.free or strict:
            one = substitute(term, {over.index.name: index})
            if goal.follows_from(add(one, rest)) and goal.follows_from(term, inner, False):
                return True
    return not is_zero(rest) and any(
        goal.follows_from(add(term, mul(rest, share)), inner) for share in _shares(over, term)
    )


def _positive_once(term: Node, over: Range, goal: Inequality) -> bool:
    """No term is negative, and that at an entry where some vector is not zero is positive."""
    entries = (leaf for leaf in leaves(term) if leaf.op == "entry" and leaf.args[1:] == (over.index,))
    return goal.follows_from(term, over.inner, False) and any(
        not over.varies(leaf.args[0])
        and (over.low, over.high) == (ONE, leaf.args[0].shape[0])
        and is_nonzero(leaf.args[0], over.outer)
        and goal.follows_from(term, over.inner.assuming(relation("ne", leaf, 0)))
        for leaf in entries
    )


def vanishes_by_terms(gap: Node, scope: Scope) -> bool:
    for over in ranges_in(leaves(gap), scope):
        for term, rest in gathered(gap, over):
            for share in (ONE,) if is_zero(rest) else _shares(over, term):
                if over.inner.holds(relation("eq", add(term, mul(rest, share)), 0)):
                    return cited(scope, "comparison term by term")
    return False


def _enlarged(node: Node, scope: Scope) -> Node:
    """At least the node: absolute values go inside their sums, wherever that can only add."""
    if node.op == "add":
        return add(*(_enlarged(arg, scope) for arg in node.args))
    if node.op == "sum" and ranges_of(node):
        over = Range(node.args[1], node.args[2], scope)
        return over.total(_enlarged(instance(node, over.index), over.inner))
    if is_call(node, "abs"):
        for over in ranges_in([node.args[0]], scope):
            if term := _term_of(node.args[0], over):
                return over.total(apply("abs", term))
    for factor, weight in cofactors(node) if node.op == "mul" and not is_word(node) else ():
        if scope.evident(relation("ge", weight, 0)) and (is_call(factor, "abs") or factor.op == "sum"):
            return mul(weight, _enlarged(factor, scope))
    return node


def by_triangle(goal: Inequality) -> bool:
    scope = goal.scope
    if not any(is_call(part, "abs") and ranges_of(part.args[0]) for part in subtrees(goal.gap)):
        return False
    smaller = scope.simplify(neg(_enlarged(scope.simplify(neg(goal.gap)), scope)))
    return (
        smaller != goal.gap and goal.follows_from(smaller, cost=0) and cited(scope, "the triangle inequality")
    )


def by_symmetry(goal: Inequality) -> bool:
    """Multiple sums, with each term averaged over the orders of its indices."""
    found = (
        None
        if goal.strict or not any(map(ranges_of, leaves(goal.gap)))
        else symmetric_terms(goal.gap, goal.scope)
    )
    shown = found is not None and all(
        goal.follows_from(term, inner, cost=goal.depth) for inner, term in found
    )
    return shown and cited(goal.scope, "symmetrising a double sum")
