"""Jensen's inequality as an author writes it: one formula at several points, and at their weighted mean."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from quod.prove.order.aggregates import Range, ranges_of
from quod.prove.order.domain import within
from quod.prove.order.effort import cited
from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.evidence.intervals import Interval
from quod.prove.order.strategies.inequalities import Inequality
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import ONE, add, mul, relation, sub
from quod.tree.node import Node
from quod.tree.walk import instance, replaced, substitute, subtrees

_CURVED = ("apply", "power", "norm", "call", "divide", "det", "inverse")
_MIXTURES = ("add", "mul", "divide", "sum")
_MOST_PATTERNS = 12


class _Use(NamedTuple):
    weight: Node
    point: Node
    over: Range | None = None  # if there is one use for each index

    def summed(self, node: Node) -> Node:
        return self.over.total(node) if self.over else node


def _summands(node: Node) -> Iterator[Node]:
    yield node
    if node.op in ("add", "neg", "mul", "divide"):
        yield from (part for arg in node.args if not arg.shape for part in _summands(arg))


def _patterns(written: Node) -> Iterator[tuple[Node, Node]]:
    """A part of the gap, and a mixture in it that may be the mean."""
    for part in dict.fromkeys(_summands(written)):
        curved = (inner for inner in subtrees(part) if inner.op in _CURVED)
        means = (
            mean for inner in curved for arg in inner.args for mean in subtrees(arg) if mean.op in _MIXTURES
        )
        yield from ((part, mean) for mean in dict.fromkeys(means) if len(mean.free) > 1 and mean != part)


def _argument(pattern: Node, z: Node, node: Node) -> Node | None:
    """What the pattern is applied to, if the node is an instance of it."""
    here, there = pattern, node
    while here != z:
        if (here.op, len(here.args)) != (there.op, len(there.args)) or not here.args:
            return None
        here, there = next(pair for pair in zip(here.args, there.args, strict=True) if z.name in pair[0].free)
    return there if there.shape == z.shape and substitute(pattern, {z.name: there}) == node else None


def _uses(node: Node, pattern: Node, z: Node, scope: Scope, may_sum: bool = True) -> list[_Use]:
    if point := _argument(pattern, z, node):
        return [_Use(ONE, point)]
    if node.op == "sum" and may_sum and ranges_of(node):
        over = Range(node.args[1], node.args[2], scope)
        return [
            use._replace(over=over) for use in _uses(instance(node, over.index), pattern, z, scope, False)
        ]
    if node.op not in ("add", "neg", "mul", "divide") or any(arg.shape for arg in node.args):
        return []
    found = [
        _uses(arg, pattern, z, scope, may_sum) for arg in node.args[: 1 if node.op == "divide" else None]
    ]
    if node.op == "add":
        return [use for uses in found for use in uses]
    place = next((k for k, uses in enumerate(found) if uses), 0)
    factor = node.with_args(*node.args[:place], ONE, *node.args[place + 1 :])
    return [use._replace(weight=mul(factor, use.weight)) for use in found[place]]


def by_chords(goal: Inequality) -> bool:
    tried = 0
    for part, mean in _patterns(goal.written):
        goal.scope.spend(10)
        hole = build.symbol("#hole", mean.shape)
        pattern = replaced(part, {mean: hole})
        uses = _uses(goal.written, pattern, hole, goal.scope)
        centre = [use for use in uses if use.point == mean and not use.over]
        others = [use for use in uses if use not in centre]
        # A random point inside a moment is averaged over, and is no value of a variable.
        if any(goal.scope.is_random(use.point) for use in uses):
            continue
        if len(centre) == 1 and (len(others) > 1 or any(use.over for use in others)):
            tried += 1
            if tried <= _MOST_PATTERNS and _is_jensen(goal, pattern, hole, centre[0], others):
                return cited(goal.scope, "Jensen's inequality")
    return False


def _is_jensen(goal: Inequality, pattern: Node, hole: Node, centre: _Use, others: list[_Use]) -> bool:
    scope, uses = goal.scope, [centre, *others]
    totals = (add(*(use.summed(mul(use.weight, *[use.point] * k)) for use in uses)) for k in (0, 1))
    if not all(scope.holds(relation("eq", total, build.zeros(total.shape))) for total in totals):
        return False
    sign = 1 if scope.evident(relation("le", centre.weight, 0)) else -1

    def weights_are(op: str) -> bool:
        return all(
            (use.over.inner if use.over else scope).holds(relation(op, mul(sign, use.weight), 0))
            for use in others
        )

    if not weights_are("ge"):
        return False
    if hole.shape:
        inner, z = scope.fresh(hole)
        definite = (build.has_property("positive definite", use.point) for use in others)
        if (
            hole.shape[0] == hole.shape[1]
            and not any(use.over for use in others)
            and all(map(scope.evident, definite))
        ):
            inner = inner.assuming(build.has_property("positive definite", z))
    else:
        inner, z = within(
            reduce(Interval.hull, (bounds(u.point, u.over.inner if u.over else scope) for u in others)), scope
        )
    function = mul(sign, substitute(pattern, {hole.name: z}))
    values = add(*(use.summed(mul(use.weight, substitute(pattern, {hole.name: use.point}))) for use in uses))
    rest = sub(goal.written, values)
    if goal.follows_from(rest, cost=goal.depth):
        return inner.holds(build.behaves("convex", z, function))
    pairs = combinations((use.point for use in others if not use.over), 2)
    return (
        goal.strict
        and any(scope.evident(relation("ne", *pair)) for pair in pairs)
        and weights_are("gt")
        and goal.follows_from(rest, strict=False, cost=goal.depth)
        and inner.holds(build.behaves("strictly convex", z, function))
    )
