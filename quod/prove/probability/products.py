"""The expectation of a product of random numbers: factorised by independence, then from each factor's law."""

from collections.abc import Callable
from itertools import combinations

from quod.prove.calculus.switches import joined_cases, replaced
from quod.prove.calculus.terms import (
    as_power,
    evident,
    natural,
    partition,
    raised,
    shown,
    summands,
)
from quod.prove.defined import is_defined
from quod.prove.probability.atoms import atom
from quod.prove.probability.averaging import average, in_terms_of, quantities
from quod.prove.probability.events import with_plain_events, without_implied
from quod.prove.probability.existence import MayNotExist, absolutely, moderate, oscillates
from quod.prove.probability.laws import Law, law_of
from quod.prove.probability.linearity import IndependentTerms, Linear, independent_sum
from quod.prove.probability.model import Model, apart, draws_in
from quod.prove.probability.rewriting import (
    by_interpolation,
    by_point_events,
    by_symmetry,
    defined_at,
    stands_alone,
)
from quod.prove.probability.stated import speaks_of_members
from quod.prove.probability.tower import by_stated_conditional, by_tower
from quod.prove.probability.vectors import (
    degree,
    jointly_normal,
    regressed_moment,
    tilted_moment,
    vector_moment,
)
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import (
    ONE,
    TRUE,
    ZERO,
    E,
    add,
    apply,
    cases,
    expectation,
    mul,
    relation,
    variance,
)
from quod.tree.node import Node
from quod.tree.walk import instance, substitute

Rule = Callable[[list[Node], Scope], Node | None]


def expect(body: Node, scope: Scope) -> Node:
    """With the expectations that are left in their canonical forms. Raises `MayNotExist`."""
    return _EXPECTATION(with_plain_events(body, scope), scope)


def _of_product(parts: list[Node], scope: Scope) -> Node:
    value = scope.remember(("expect", *parts), lambda: _factorised(parts, scope), None)
    if value is None:
        raise MayNotExist
    return value


_EXPECTATION = Linear(_of_product)


def _factorised(parts: list[Node], scope: Scope) -> Node:
    kept = without_implied([piece for part in parts for piece in _separated(part, scope)], scope)
    if kept is None:
        return ZERO
    constants, rest = partition(kept, scope.is_random)
    values = []
    while rest:
        block, rest = independent_block(rest, scope)
        if rest:
            scope.cite("independence")
        values.append(_of_block(block, scope))
    return mul(*constants, *values)


def _separated(factor: Node, scope: Scope) -> list[Node]:
    base, exponent = as_power(factor)
    if (
        not scope.is_random(exponent)
        or scope.is_random(base)
        or not (base == E or evident(scope, "gt", base))
    ):
        return [factor]
    logarithm = exponent if base == E else mul(exponent, apply("log", base))
    return [raised(E, term) for term in summands(scope.simplify(logarithm))]


def independent_block(parts: list[Node], scope: Scope) -> tuple[list[Node], list[Node]]:
    """Some of the factors, and the others, of which they are independent."""
    model = Model.of(scope)
    draws = {part: list(draws_in(part, scope)) for part in parts}
    for seed in parts if len(parts) > 1 else ():
        block = [seed]
        for member in block:
            block += [
                part
                for part in draws
                if part not in block and not model.independent(draws[member], draws[part])
            ]
        rest, inside = partition(parts, block.__contains__)
        if not rest:
            break
        ours, theirs = ([draw for part in side for draw in draws[part]] for side in (inside, rest))
        if model.independent(ours, theirs):
            return inside, rest
    return parts, []


def _of_block(parts: list[Node], scope: Scope) -> Node:
    for rule in _RULES:
        if value := rule(parts, scope):
            return value
    if not moderate(mul(*parts), scope):
        raise MayNotExist
    return atom(parts, scope)


def _by_equal_indices(parts: list[Node], scope: Scope) -> Node | None:
    """Two members of a family are the same one, or they are different."""
    model, term = Model.of(scope), mul(*parts)
    for first, second in combinations(draws_in(term, scope), 2):
        i, j = first.index, second.index
        if first.name != second.name or i is None or j is None or apart(i, j, scope):
            continue
        if not (
            model.independent_members(first.name, given_parents=True) or speaks_of_members(first.name, scope)
        ):
            continue
        i, j = sorted((i, j), key=lambda index: (index.op == "symbol", len(index.key), index.key))
        if j.op != "symbol" or j.name in i.free:
            continue
        same, different = relation("eq", i, j), relation("ne", i, j)
        merged = _EXPECTATION(replaced(term, {j: i}), scope)
        distinct = _of_product(parts, scope.assuming(different, relation("ne", j, i)))
        return cases((same, merged), (TRUE, distinct))
    return None


def _exponent_and_rest(parts: list[Node]) -> tuple[Node, list[Node]]:
    rest, exponentials = partition(parts, lambda part: as_power(part)[0] == E)
    return add(*(as_power(part)[1] for part in exponentials)), rest


def _by_normal_tilt(parts: list[Node], scope: Scope) -> Node | None:
    exponent, rest = _exponent_and_rest(parts)
    return tilted_moment(rest, exponent, scope) if exponent != ZERO else None


def _by_independent_terms(parts: list[Node], scope: Scope) -> Node | None:
    """A product over a family, or the exponential of a sum over it."""
    exponent, rest = _exponent_and_rest(parts)
    ranges = {
        base.ends if base.op == "product" and natural(count) else None for base, count in map(as_power, rest)
    }
    bodies, constant = [], ZERO
    if exponent != ZERO:
        if not (found := independent_sum(exponent, scope)):
            return None
        constant, bodies = found[0], [apply("exp", found[1].term)]
        ranges.add((found[1].low, found[1].high))
    ends = ranges.pop()
    if ranges or ends is None or any(is_infinite(end) or scope.is_random(end) for end in ends):
        return None
    inner, index = scope.index(*ends)
    bodies += [raised(instance(base, index), count) for base, count in map(as_power, rest)]
    terms = IndependentTerms(inner, index, *ends, mul(*bodies)).checked()
    if terms is None:
        return None
    scope.cite("independence")
    return mul(apply("exp", constant), terms.over("product", inner.simplify(expect(terms.term, inner))))


def _by_integrating_out(parts: list[Node], scope: Scope) -> Node | None:
    model, term = Model.of(scope), mul(*parts)
    draws = list(draws_in(term, scope))
    for draw in sorted(draws, key=lambda draw: model.values(draw) is None):
        named, others = model.law(draw), [other for other in draws if other != draw]
        law = named and Law.of(named)
        if not named or not law or not (found := stands_alone(draw, term, scope)):
            continue
        if not model.keeps_law(draw, named, others):
            continue
        inner, x, body = found
        if (values := model.values(draw)) and law.discrete:
            if not defined_at(body, x, values, scope):
                continue
            scope.cite("enumerating the values")
            return expect(add(*(mul(law.density(v), substitute(body, {x.name: v})) for v in values)), scope)
        if absolutely(term, scope) and (value := average(body, x, law, inner)):
            return expect(value, scope)
    return None


def _by_one_quantity(parts: list[Node], scope: Scope) -> Node | None:
    """A function of one random number whose law follows from the givens."""
    term, model = mul(*parts), Model.of(scope)
    if not any(model.has_law(draw.name) for draw in draws_in(term, scope)):
        return None
    for quantity in dict.fromkeys(q for part in reversed(parts) for q in quantities(part, scope)):
        if not (law := law_of(quantity, scope)):
            continue
        inner, x = scope.fresh()
        functions, others = partition(
            (in_terms_of(part, quantity, x, inner) for part in parts), inner.is_random
        )
        if not functions or any(x.name in other.free for other in others):
            continue
        weight = regressed_moment(others, {quantity: x}, inner) if others else ONE
        integrable = moderate(term, scope) or (not others and not oscillates(term, scope))
        if weight and integrable and (value := average(mul(*functions, weight), x, law, inner)):
            return value
    return None


def _by_vanishing_variance(parts: list[Node], scope: Scope) -> Node | None:
    """A linear function of normal variables is normal, or else constant."""
    model = Model.of(scope)
    for quantity in dict.fromkeys(
        q for part in parts if degree(part, scope) is None for q in quantities(part, scope)
    ):
        if degree(quantity, scope) != 1 or not jointly_normal(list(draws_in(quantity, scope)), model):
            continue
        spread = scope.simplify(variance(quantity))
        varies, constant = relation("gt", spread, 0), relation("eq", spread, 0)
        inner, x = scope.fresh()
        fixed = mul(*(in_terms_of(part, quantity, x, inner) for part in parts))
        if shown(scope, "gt", spread) or x.name not in fixed.free or not moderate(mul(*parts), scope):
            continue
        fixed = substitute(fixed, {x.name: scope.simplify(expectation(quantity))})
        if is_defined(fixed, scope):
            branches = ((varies, mul(*parts)), (constant, fixed))
            return joined_cases(
                [(case, expect(body, scope.assuming(case))) for case, body in branches], scope
            )
    return None


def _rewritten(rewrite: Rule) -> Rule:
    def rule(parts: list[Node], scope: Scope) -> Node | None:
        other = rewrite(parts, scope)
        return other and expect(other, scope)

    return rule


_RULES = (
    vector_moment,
    _by_normal_tilt,
    _by_equal_indices,
    _by_independent_terms,
    _rewritten(by_tower),
    _rewritten(by_stated_conditional),
    _by_one_quantity,
    _by_vanishing_variance,
    _by_integrating_out,
    _rewritten(by_interpolation),
    _rewritten(by_point_events),
    _rewritten(by_symmetry),
)
