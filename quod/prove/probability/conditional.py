"""Expectations given an event, or given random quantities."""

from quod.prove.calculus.regularity import continuous
from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import evident, factors, partition, summands
from quod.prove.probability.averaging import average, in_terms_of
from quod.prove.probability.events import indicator_of, with_plain_events
from quod.prove.probability.existence import MayNotExist, moderate
from quod.prove.probability.laws import Law, law_of
from quod.prove.probability.linearity import Linear
from quod.prove.probability.model import Draw, Model, draw_of, draws_in, with_members
from quod.prove.probability.posterior import posterior_mean
from quod.prove.probability.products import expect
from quod.prove.probability.rewriting import by_interpolation
from quod.prove.probability.stated import stated_value
from quod.prove.probability.tower import conditions_of, is_known
from quod.prove.probability.vectors import regressed_moment
from quod.prove.scope import Scope
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree.build import ONE, ZERO, add, divide, expectation, logic, mul, over, relation
from quod.tree.node import Node
from quod.tree.walk import has_moments, substitute


def expect_given(body: Node, given: Node, scope: Scope) -> Node:
    """Raises `MayNotExist`."""
    quantities, events = partition(conditions_of(given), lambda part: part.is_proposition)
    if events and quantities:
        raise MayNotExist
    return (
        _given_event(body, logic("and", *events), scope) if events else _given_values(body, quantities, scope)
    )


def _given_event(body: Node, event: Node, scope: Scope) -> Node:
    weight = indicator_of(event, scope)
    chance = scope.simplify(expect(weight, scope))
    if chance != ZERO:
        scope.cite("conditional probability")
        return divide(expect(mul(body, weight), scope), chance)
    # The value of a continuous variable: the regression function there.
    if (
        event.op == "eq"
        and not scope.is_random(event.args[1])
        and _within_support(event.args[0], event.args[1], scope)
    ):
        inner, x = scope.fresh()
        regression = scope.simplify(_given_values(body, [event.args[0]], scope))
        curve = in_terms_of(regression, scope.simplify(event.args[0]), x, inner)
        # Only a continuous version has a value at one point.
        if not inner.is_random(curve) and continuous(
            curve, x, inner.assuming(relation("eq", x, event.args[1]))
        ):
            return substitute(curve, {x.name: event.args[1]})
    raise MayNotExist


def _within_support(variable: Node, value: Node, scope: Scope) -> bool:
    draw, derived = draw_of(variable, scope), law_of(scope.simplify(variable), scope)
    law = Model.of(scope).law(draw) if draw else derived and derived.named
    entry = DISTRIBUTIONS[law.name] if law else None
    return bool(law and entry and not entry.discrete and scope.holds(entry.support(value, *law.args)))


def _given_values(body: Node, quantities: list[Node], scope: Scope) -> Node:
    conditions = tuple(sorted({_unscaled(part, scope) for part in quantities}, key=lambda part: part.key))
    if not moderate(body, scope):
        raise MayNotExist

    def varies(node: Node, inner: Scope) -> bool:
        return not is_known(node, conditions, inner)

    def of_product(parts: list[Node], inner: Scope) -> Node:
        return _of_product(parts, conditions, inner)

    return Linear(of_product, varies)(with_plain_events(body, scope), scope)


def _unscaled(quantity: Node, scope: Scope) -> Node:
    """A number tells no more than its multiples and translates do."""
    quantity = scope.simplify(quantity)
    if quantity.shape or not scope.is_random(quantity):
        return quantity
    varying = partition(summands(quantity), scope.is_random)[1]
    scale = mul(*partition(factors(varying[0]), scope.is_random)[0])
    return scope.simplify(divide(add(*varying), scale if evident(scope, "ne", scale) else ONE))


def _share(term: Node, given: Node, scope: Scope) -> Node | None:
    """Each of some independent terms with one law has the same mean, given their sum."""
    model, term = Model.of(scope), with_members(term, scope)
    draw, *others = draws_in(term, scope)
    if others or draw.index is None or has_moments(term):
        return None
    if not model.identical_members(draw.name) or not model.independent_members(draw.name, given_parents=True):
        return None
    size = model.size(draw.name)
    inner, i = scope.index(ONE, size)
    member = replaced(term, {model.node(draw): model.node(Draw(draw.name, i))})
    total = scope.simplify(over("sum", i, ONE, size, member))
    if draw in draws_in(member, inner) or _unscaled(total, scope) != given:
        return None
    scope.cite("symmetry of identically distributed variables")
    return divide(total, size)


def _of_product(parts: list[Node], conditions: tuple[Node, ...], scope: Scope) -> Node:
    model = Model.of(scope)
    given = conditions[0] if len(conditions) == 1 else Node("tuple", conditions)
    known = list(draws_in(given, scope))

    def apart_from(some: list[Node], others: list[Node]) -> bool:
        return model.independent(draws_in(mul(*some), scope), [*known, *draws_in(mul(*others), scope)])

    for some, others in [
        (parts, []),
        *(([part], parts[:k] + parts[k + 1 :]) for k, part in enumerate(parts)),
    ]:
        if apart_from(some, others):
            scope.cite("independence")
            return mul(expect(mul(*some), scope), expectation(mul(*others), given))
    term = mul(*parts)
    if len(parts) == 1 and term.op == "expectation" and len(term.args) == 2:
        finer = conditions_of(term.args[1])
        if not any(part.is_proposition for part in finer) and all(
            is_known(c, finer, scope) for c in conditions
        ):
            scope.cite("the tower rule")
            return expectation(term.args[0], given)
    if polynomial := by_interpolation(parts, scope):
        return expectation(polynomial, given)
    value = regressed_moment(parts, {part: part for part in conditions}, scope) or _share(term, given, scope)
    value = value or posterior_mean(term, given, scope) or _integrated(term, given, scope)
    canonical = expectation(scope.simplify(term), given)
    return value or stated_value(canonical, scope) or canonical


def _integrated(term: Node, given: Node, scope: Scope) -> Node | None:
    """Integrate out a draw whose law is not changed by the others, nor by what is known."""
    model, known = Model.of(scope), list(draws_in(given, scope))
    for draw in draws_in(term, scope):
        named = model.law(draw)
        law = named and Law.of(named)
        if not named or not law or draw in known:
            continue
        others = [other for other in draws_in(term, scope) if other != draw]
        if not model.keeps_law(draw, named, known + others):
            continue
        inner, x = scope.fresh()
        body = in_terms_of(term, model.node(draw), x, inner)
        if draw not in draws_in(body, inner) and (value := average(body, x, law, inner)):
            return expectation(value, given)
    return None
