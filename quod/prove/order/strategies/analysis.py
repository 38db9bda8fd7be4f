"""Inequalities by calculus: a gap that grows away from a point, or that Arb can enclose."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise
from math import inf

from flint import arb

from quod.prove.domains import is_total
from quod.prove.order.domain import confined
from quod.prove.order.effort import attempted, cited
from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.evidence.intervals import Interval, ball
from quod.prove.order.forms import gap_of, is_call, linear, node_of, terms
from quod.prove.order.formulas import cofactors, is_transcendental, leaves, parts, with_values
from quod.prove.order.regularity import is_continuous, slope_of
from quod.prove.order.roots import roots
from quod.prove.order.splitting import in_case, in_every_case
from quod.prove.order.strategies.balls import positive_on_box, value_at
from quod.prove.order.strategies.inequalities import Inequality
from quod.prove.order.strategies.samples import looks_negative, samples
from quod.prove.scope import Scope, is_infinite
from quod.tree import build
from quod.tree.build import INFINITY, add, divide, mul, neg, number, relation, sub
from quod.tree.node import ORDERS, Node
from quod.tree.walk import subtrees

_STEPS = [Fraction(step, 6) for step in range(7)]
_NEAR = arb(2) ** -20  # stands in for an end that is only approached
_GRID = 64


def _variables(gap: Node) -> list[Node]:
    curved = [part for part in parts(gap) if is_transcendental(part)]
    return sorted(leaves(*curved), key=lambda leaf: sum(leaf in parts(part) for part in curved), reverse=True)


def by_subdivision(goal: Inequality) -> bool:
    return positive_on_box(goal.gap, goal.scope) and cited(goal.scope, "interval subdivision (Arb)")


def by_calculus(goal: Inequality) -> bool:
    if not _variables(goal.gap) or looks_negative(goal.gap, goal.scope):
        return False
    growths = (
        _Growth(goal, gap, x, anchor)
        for x in _variables(goal.gap)
        for gap in (*_with_logarithm_alone(goal.gap, x, goal.scope), goal.gap)
        for anchor in _anchors(gap, x, goal.scope)
        if _seems_to_grow(gap, x, anchor, goal.scope)
    )
    shown = any(attempted(goal.scope, growth) for growth in _touching_first(growths))
    return shown and cited(goal.scope, "the sign of the derivative")


def _touching_first(growths: Iterator["_Growth"]) -> Iterator["_Growth"]:
    """An anchor at which the gap vanishes leaves nothing more to prove there."""
    later = []
    for growth in growths:
        if growth.seems_to_touch():
            yield growth
        else:
            later.append(growth)
    yield from later


def _with_logarithm_alone(gap: Node, x: Node, scope: Scope) -> Iterator[Node]:
    """Divided by what multiplies its one logarithm, the gap has a derivative with none."""
    logs = [part for part in parts(gap) if is_call(part, "log", "arctan", "Phi") and x in parts(part)]
    for log in logs[:1] if len(logs) == 1 else ():
        weight = add(*(rest for term in terms(gap) for factor, rest in cofactors(term) if factor == log))
        for sign in (1, -1) if x in parts(weight) else ():
            if scope.evident(relation("gt", mul(sign, weight), 0)):
                yield add(
                    mul(sign, log), divide(scope.simplify(sub(gap, mul(weight, log))), mul(sign, weight))
                )


def _anchors(gap: Node, x: Node, scope: Scope) -> Iterator[Node]:
    """Where the gap may be least: simple numbers, ends, other variables, stationary points."""
    low, high = bounds(x, scope)[:2]
    ends = [neg(INFINITY) if low == -inf else number(low), INFINITY if high == inf else number(high)]
    simple = [number(value) for value in (0, 1, Fraction(1, 2), -1) if low < value < high]
    stated = [linear(gap_of(fact)) for fact in scope.facts if fact.op in ORDERS]
    limits = [sub(x, divide(node_of(form), form[x])) for form in stated if x in form and len(form) > 1]
    found = [*simple, *ends, *map(scope.simplify, limits), *(leaf for leaf in leaves(gap) if leaf != x)]
    yield from (anchor for anchor in dict.fromkeys(found) if x not in parts(anchor))
    inner, z = scope.fresh()
    inner = inner.assuming(*confined(bounds(x, scope).interior(), z))
    if slope := slope_of(with_values(gap, {x: z}), z, inner):
        yield from (root for root in roots(slope, z, inner) if root not in found)


def _seems_to_grow(gap: Node, x: Node, anchor: Node, scope: Scope) -> bool:
    for point in samples(add(gap, *([] if is_infinite(anchor) else [anchor])), scope):
        here = point[x]
        if is_infinite(anchor):
            path = [here + (1 if anchor == INFINITY else -1) * (4**k - 1) for k in range(5, -1, -1)]
        else:
            start = value_at(anchor, point)
            path = [start + (here - start) * (ball(step) if step else _NEAR) for step in _STEPS]
        earlier = arb(-1e-4)
        for place in path:
            scope.spend(len(parts(gap)) // 3)
            if (later := value_at(gap, {**point, x: place})) < earlier:
                return False
            earlier = later
    return True


class _Growth:
    """The gap is not negative at the anchor, and grows along the segment from there to x."""

    def __init__(self, goal: Inequality, gap: Node, x: Node, anchor: Node) -> None:
        self.goal, self.gap, self.x, self.anchor = goal, gap, x, anchor

    def __call__(self) -> bool:
        goal, x, anchor = self.goal, self.x, self.anchor
        if is_infinite(anchor):
            return self._on_side(-1 if anchor == INFINITY else 1, goal.scope)
        if not is_total(anchor, goal.scope):
            return False
        sides = ("gt", 1), ("lt", -1), ("eq", 0)
        return all(
            in_case(relation(op, x, anchor), partial(self._on_side, side), goal.scope) for op, side in sides
        )

    def seems_to_touch(self) -> bool:
        if is_infinite(self.anchor):
            return False
        value = with_values(self.gap, {self.x: self.anchor})
        return not any(value_at(value, point) > _NEAR for point in samples(self.gap, self.goal.scope))

    def _on_side(self, side: int, outer: Scope) -> bool:
        goal, x, anchor = self.goal, self.x, self.anchor
        if not side:
            value = with_values(self.gap, {x: anchor})
            return goal.follows_from(value, goal.scope if is_total(value, goal.scope) else outer)
        scope, z = outer.fresh()
        function = with_values(self.gap, {x: z})
        beyond, short = ("gt", "lt") if side > 0 else ("lt", "gt")
        ends = [relation(short, z, x), *([] if is_infinite(anchor) else [relation(beyond, z, anchor)])]
        reach = (
            Interval(inf, inf)
            if anchor == INFINITY
            else Interval(-inf, -inf)
            if is_infinite(anchor)
            else bounds(anchor, outer)
        )
        between = scope.assuming(*confined(bounds(x, outer).hull(reach).interior(), z), *ends)
        slope = slope_of(function, z, between)
        if slope is None or not is_continuous(self.gap, x, outer):
            return False
        start = self._start(function, z, side, between)
        if start is None:
            return False
        ahead = goal.strict and goal.follows_from(start, outer, cost=goal.depth)
        if not (ahead or goal.follows_from(start, outer, strict=False)):
            return False
        return goal.follows_from(mul(side, slope), between, strict=goal.strict and not ahead)

    def _start(self, function: Node, z: Node, side: int, scope: Scope) -> Node | None:
        """The limit at the anchor, or a number below it."""
        outer = self.goal.scope
        if not is_infinite(self.anchor):
            value = with_values(self.gap, {self.x: self.anchor})
            if is_total(value, scope) and is_continuous(function, z, scope, self.anchor):
                return value
        variable = build.symbol("#z")
        direction = "" if is_infinite(self.anchor) else "+" if side > 0 else "-"
        limit = outer.simplify(
            build.limit(variable, self.anchor, with_values(self.gap, {self.x: variable}), direction)
        )
        return None if any(part.op == "limit" or part == INFINITY for part in subtrees(limit)) else limit


def by_pieces(goal: Inequality) -> bool:
    """Cut out a stretch around each turning point of a function of one variable."""
    names, scope = leaves(goal.gap), goal.scope
    if len(names) != 1 or not _variables(goal.gap) or looks_negative(goal.gap, scope):
        return False
    x = names[0]
    grid = _grid(bounds(x, scope))
    scope.spend(len(grid) * len(parts(goal.gap)) // 3)
    values = [value_at(goal.gap, {x: ball(place)}) for place in grid]
    cuts: list[Fraction] = []
    for k in range(1, len(grid) - 1):
        before, here, after = values[k - 1 : k + 2]
        if here > 1e-9 and not (before < here < after or before > here > after) and here.is_finite():
            cuts += [grid[k - 1], grid[k + 1]]
    if not cuts:
        return False
    ends = sorted(set(cuts))
    cases = [relation("lt", x, ends[0]), relation("gt", x, ends[-1])]
    cases += [build.logic("and", relation("ge", x, a), relation("le", x, b)) for a, b in pairwise(ends)]
    return in_every_case(cases, lambda piece: goal.follows_from(goal.gap, piece), scope)


def _grid(interval: Interval) -> list[Fraction]:
    low, high = interval[:2]
    if low > -inf and high < inf:
        return [low + (high - low) * Fraction(k, _GRID) for k in range(1, _GRID)]
    centre = low if low > -inf else high if high < inf else 0
    offsets = [Fraction(k * k, _GRID) for k in range(1, _GRID)]
    places = (
        [centre - offset for offset in reversed(offsets)] + [centre] + [centre + offset for offset in offsets]
    )
    return [Fraction(place) for place in places if low < place < high]
