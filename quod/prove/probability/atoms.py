"""The canonical form of an expectation that no law settles, and its value if the givens state it."""

from itertools import product

from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import partition, repeated_factors
from quod.prove.probability.events import canonical_indicator
from quod.prove.probability.model import PICKS, Model, draws_in, with_members
from quod.prove.probability.stated import stated_value
from quod.prove.scope import Scope
from quod.tree.build import ONE, add, covariance, entry, expectation, mul, row
from quod.tree.node import MOMENTS, Node
from quod.tree.walk import subtrees


def atom(parts: list[Node], scope: Scope) -> Node:
    parts = _at_first_member(parts, scope)
    terms = []
    for choice in product(*(canonical_indicator(part, scope) for part in parts)):
        kept = sorted(dict.fromkeys(p for _, p in choice if p.op == "indicator"), key=lambda p: p.key)
        kept += [part for _, part in choice if part.op != "indicator" and part != ONE]
        terms.append(
            mul(*(sign for sign, _ in choice if sign != 1), *([_moment(kept, scope)] if kept else []))
        )
    return add(*terms)


def _at_first_member(parts: list[Node], scope: Scope) -> list[Node]:
    """Identically distributed members all stand for the first."""
    (draw, *others), model = draws_in(mul(*parts), scope), Model.of(scope)
    if others or draw.index in (None, ONE) or not model.identical_members(draw.name):
        return parts
    if any(part.op in MOMENTS and scope.is_random(part) for part in subtrees(mul(*parts))):
        return parts
    family, parts = scope.symbols[draw.name].node, [with_members(part, scope) for part in parts]
    picks = (node for node in subtrees(mul(*parts)) if node.op in PICKS and node.args[0] == family)
    first = {pick: pick.with_args(family, ONE, *pick.args[2:]) for pick in picks}
    scope.cite("identical distributions")
    return [scope.simplify(replaced(part, first, MOMENTS)) for part in parts]


def _place(node: Node, scope: Scope) -> tuple[Node, tuple[Node, ...]] | None:
    """An entry as the array that it is in, and its indices there. A family of numbers is no such array."""
    if node.op != "entry" or any(map(scope.is_random, node.args[1:])):
        return None
    array, indices = node.args[0], node.args[1:]
    if array.op != "symbol" or scope.symbols[array.name].count is None:
        return array, indices
    return (row(array, indices[0]), indices[1:]) if indices[1:] else None


def _moment(parts: list[Node], scope: Scope) -> Node:
    """Low moments of arrays are entries of means and covariances, which sums contract to matrix products."""
    others, entries = partition(repeated_factors(mul(*parts)), lambda part: _place(part, scope) is not None)
    places = sorted(
        filter(None, (_place(part, scope) for part in entries)),
        key=lambda place: (place[0].key, str(place[1])),
    )
    if len(places) == 1 and not any(index.free & other.free for index in places[0][1] for other in others):
        array, indices = places[0]
        return _known(expectation(scope.simplify(mul(*others, array)) if others else array), indices, scope)
    if len(places) == 2 and not others and all(len(indices) == 1 for _, indices in places):
        (first, i), (second, j) = places
        means = (expectation(entry(array, *indices)) for array, indices in places)
        return add(_known(covariance(first, second), i + j, scope), mul(*means))
    plain = len(parts) == 1 or any(part.op == "indicator" for part in parts)
    return _known(expectation(mul(*parts) if plain else scope.simplify(mul(*parts))), (), scope)


def _known(moment: Node, indices: tuple[Node, ...], scope: Scope) -> Node:
    if not indices:
        return stated_value(moment, scope) or moment
    if value := stated_value(moment, scope):
        return entry(value, *indices)
    return stated_value(entry(moment, *indices), scope) or entry(moment, *indices)
