"""Integrands with the same expectation as a product, and a simpler or more canonical form."""

from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import (
    as_power,
    cancelled,
    evident,
    factors,
    natural,
    summands,
)
from quod.prove.defined import is_defined
from quod.prove.probability.averaging import in_terms_of
from quod.prove.probability.events import event_of, indicator_of
from quod.prove.probability.existence import moderate
from quod.prove.probability.model import Draw, Model, draws_in, with_members
from quod.prove.scope import Scope
from quod.tree.build import (
    add,
    divide,
    indicator,
    mul,
    relation,
    sub,
)
from quod.tree.node import MOMENTS, Node
from quod.tree.walk import substitute, subtrees


def stands_alone(draw: Draw, term: Node, scope: Scope) -> tuple[Scope, Node, Node] | None:
    """The term with a fresh symbol for one draw, if it depends on that draw in no other way."""
    inner, x = scope.fresh()
    node = Model.of(scope).node(draw)
    body = in_terms_of(term, node, x, inner) if not node.shape else term
    return None if draw in draws_in(body, inner) else (inner, x, body)


def defined_at(body: Node, x: Node, values: list[Node], scope: Scope) -> bool:
    """A claim need not be defined at a value that has no probability, but a sum over the values must be."""
    return all(is_defined(substitute(body, {x.name: value}), scope) for value in values)


def by_interpolation(parts: list[Node], scope: Scope) -> Node | None:
    """A function of a number with few values is a polynomial in it, of a lower degree than their count."""
    model, term = Model.of(scope), mul(*parts)
    for draw in draws_in(term, scope):
        values = model.values(draw)
        if not values or not (found := stands_alone(draw, term, scope)):
            continue
        _, x, body = found
        own = [as_power(part) for part in factors(body) if x.name in part.free]
        if len(own) == 1 and own[0][0] == x and 0 < (natural(own[0][1]) or 0) < len(values):
            continue
        if not defined_at(body, x, values, scope):
            continue
        node = model.node(draw)
        terms = (
            mul(
                substitute(body, {x.name: v}),
                *(divide(sub(node, w), v.value - w.value) for w in values if w != v),
            )
            for v in values
        )
        scope.cite("enumerating the values")
        return add(*terms)
    return None


def by_point_events(parts: list[Node], scope: Scope) -> Node | None:
    """On the event X = c, put c for X. Above its least value, X lies wherever it is not at that value."""
    for place, part in enumerate(parts):
        event = event_of(part)
        plain = event and event_of(indicator_of(event, scope))
        if not plain or scope.is_random(plain.args[1]):
            continue
        (quantity, level), others = plain.args, mul(*parts[:place], *parts[place + 1 :])
        if plain.op == "gt" and evident(scope, "ge", quantity, level):
            return mul(sub(1, indicator(relation("eq", quantity, level))), others)
        if plain.op == "eq" and (fixed := replaced(others, {quantity: level}, MOMENTS)) != others:
            return mul(part, fixed) if is_defined(fixed, scope) else None
    return None


def by_symmetry(parts: list[Node], scope: Scope) -> Node | None:
    """Exchanging two independent draws with one law changes no expectation."""
    model, term = Model.of(scope), with_members(mul(*parts), scope)
    draws = list(draws_in(term, scope))
    if len(draws) != 2 or not model.independent(draws[:1], draws[1:]) or not model.identical(*draws):
        return None
    if any(part.op in MOMENTS and scope.is_random(part) for part in subtrees(term)) or not moderate(
        term, scope
    ):
        return None
    first, second = map(model.node, draws)
    if not {first, second} <= set(subtrees(term)) or first.shape:
        return None
    swapped = replaced(term, {first: second, second: first}, MOMENTS)
    total = cancelled(add(term, swapped), scope)
    scope.cite("symmetry of identically distributed variables")
    if not scope.is_random(total):
        return divide(total, 2)
    plain, mirrored = scope.simplify(term), scope.simplify(swapped)
    return mirrored if len(summands(mirrored)) == 1 and mirrored.key < plain.key else None
