"""A few points that seem to satisfy the facts. They only steer the search, and prove nothing."""

from math import inf
from random import Random
from typing import Any

from flint import arb

from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.evidence.intervals import Interval
from quod.prove.order.evidence.wholeness import is_integer
from quod.prove.order.formulas import leaves, parts
from quod.prove.order.solver.relevance import linked, normal, usable_facts
from quod.prove.order.strategies.balls import Point, truth_at, value_at
from quod.prove.scope import Scope
from quod.tree.node import Node

_WANTED, _DRAWS = 16, 120


def _draw(interval: Interval, whole: bool, random: Random) -> Any:
    low, high = float(interval.low), float(interval.high)
    reach = 10 ** (random.uniform(-1.5, 1.3) if random.random() < 0.85 else random.uniform(-3, 4))
    if low > -inf and high < inf:
        value = low + (high - low) * random.betavariate(0.6, 0.6)
    else:
        value = low + reach if low > -inf else high - reach if high < inf else random.choice((-1, 1)) * reach
    return arb(round(value) if whole else value)


def samples(gap: Node, scope: Scope) -> list[Point]:
    """Values for the leaves of the gap, and of the facts about them."""

    def draw() -> list[Point]:
        # An equation that the algebra has solved is met by any point.
        facts = linked(
            [gap], [f for f in usable_facts([gap], scope) if f.op != "eq" or leaves(normal(f, scope))]
        )
        names = [leaf for leaf in leaves(gap, *facts) if not leaf.is_proposition]
        ranges = {leaf: (bounds(leaf, scope), is_integer(leaf, scope)) for leaf in names}
        random = Random(0)
        found: list[Point] = []
        for _ in range(_DRAWS):
            scope.spend(len(names) + len(facts))
            point = {leaf: _draw(*ranges[leaf], random) for leaf in names}
            if all(truth_at(fact, point) is not False for fact in facts):
                found.append(point)
            if len(found) == _WANTED:
                break
        return found

    return scope.remember(("samples", tuple(leaves(gap))), draw, [])


def looks_negative(gap: Node, scope: Scope) -> bool:
    """Whether it is negative somewhere, for all that the facts say of its leaves."""
    scope.spend(2 * len(parts(gap)))
    return any(value_at(gap, point) < 0 for point in samples(gap, scope))


def is_hopeless(gap: Node, scope: Scope) -> bool:
    """Whether it looks negative, and has only leaves about which no lemma could say more."""
    plain = all(leaf.op == "symbol" for leaf in leaves(gap, *linked([gap], usable_facts([gap], scope))))
    return plain and looks_negative(gap, scope)
