"""Instances of the standard inequalities between moments, for the random quantities of a claim."""

from collections.abc import Collection, Iterator
from itertools import combinations

from quod.prove.calculus.regularity import smooth
from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import as_power, factors, holds_cheaply, is_call, partition
from quod.prove.defined import is_defined
from quod.prove.probability.existence import moderate
from quod.prove.probability.light_tails import variance_proxy
from quod.prove.probability.model import Model, draws_in
from quod.prove.probability.ranges import bounds_of, in_range_of, interval_of
from quod.prove.probability.stated import moments_in
from quod.prove.scope import Scope
from quod.tree.build import (
    ZERO,
    add,
    apply,
    behaves,
    covariance,
    derivative,
    divide,
    expectation,
    indicator,
    mul,
    number,
    power,
    relation,
    sub,
    variance,
)
from quod.tree.node import MOMENTS, Node
from quod.tree.walk import substitute, subtrees

_MOST_QUANTITIES = 7

Lemma = tuple[str, Node]  # the rule's name, and what it says


def standard_inequalities(sources: list[Node], known: Collection[Node], scope: Scope) -> Iterator[Lemma]:
    """Those with no canonical moment but the `known` ones, which the claim has shown to exist."""
    for rule, lemma in _instances(sources, known, scope):
        difference = scope.simplify(sub(*lemma.args))
        if difference.op != "number" and _only(known, difference):
            yield rule, lemma.with_args(difference, ZERO)


def _only(known: Collection[Node], node: Node) -> bool:
    return all(moment in known for moment in moments_in(node))


def _instances(sources: list[Node], known: Collection[Node], scope: Scope) -> Iterator[Lemma]:
    moments = [
        part
        for part in dict.fromkeys(part for source in sources for part in subtrees(source))
        if part.op in MOMENTS and part.op != "median" and part.free <= scope.symbols.keys()
    ]
    integrands: dict[Node, None] = {}
    for moment in moments:
        count = 1 + (moment.op == "covariance")
        given = moment.args[count:]
        own = [indicator(arg) if arg.is_proposition else arg for arg in moment.args[:count]]
        for body in (body for body in own if not body.shape):
            integrands[body] = None
            yield from _bounds(body, given, scope)
            yield from _jensen(body, given, known, scope) if moment.op == "expectation" else ()
            if moment == expectation(body):
                yield from _stein(body, scope)
                yield from _hoeffding(body, scope)
    candidates = _quantities(list(integrands), scope)
    quantities = [u for u in candidates if _only(known, scope.simplify(expectation(power(u, 2))))]
    quantities = quantities[:_MOST_QUANTITIES]
    for u in quantities:
        yield "a variance is not negative", relation("ge", variance(u), 0)
    margins = [margin for u in candidates[:_MOST_QUANTITIES] for margin in _margins(u, scope)]
    for pair in combinations(margins[:_MOST_QUANTITIES], 2):
        yield "monotonicity of expectation", relation("ge", expectation(mul(*pair)), 0)
    for u, v in combinations(quantities, 2):
        raw = (expectation(mul(u, v)), expectation(power(u, 2)), expectation(power(v, 2)))
        for mixed, first, second in (raw, (covariance(u, v), variance(u), variance(v))):
            yield "the Cauchy-Schwarz inequality", relation("le", power(mixed, 2), mul(first, second))


def _bounds(body: Node, given: tuple[Node, ...], scope: Scope) -> Iterator[Lemma]:
    for op, end in bounds_of(body, scope):
        yield "monotonicity of expectation", relation(op, expectation(body, *given), end)


def _margins(u: Node, scope: Scope) -> list[Node]:
    """The distances of a bounded quantity from its two bounds."""
    low, high = interval_of(u, scope)
    return [sub(u, low), sub(high, u)] if low and high else []


def _hoeffding(body: Node, scope: Scope) -> Iterator[Lemma]:
    if is_call(body, "exp") and (proxy := variance_proxy(body.args[0], scope)):
        bound = apply("exp", add(expectation(body.args[0]), divide(proxy[1], 2)))
        yield "Hoeffding's lemma", relation("le", expectation(body), bound)


def _quantities(integrands: list[Node], scope: Scope) -> list[Node]:
    """The integrands, and what they are products or squares of."""
    found = []
    for body in integrands:
        parts = partition(factors(body), scope.is_random)[1]
        halves = [power(base, number(k.value / 2)) for base, k in map(as_power, parts) if k.op == "number"]
        if len(halves) == len(parts) and is_defined(mul(*halves), scope):
            found.append(mul(*halves))
        found += [*parts, mul(*parts)]
        if body.op == "apply" and body.name == "abs":
            found += [apply("abs", part) for part in factors(body.args[0])]
    normal = dict.fromkeys(scope.simplify(part) for part in found if moderate(part, scope))
    return sorted(filter(scope.is_random, normal), key=lambda part: len(part.key))


def _jensen(body: Node, given: tuple[Node, ...], known: Collection[Node], scope: Scope) -> Iterator[Lemma]:
    found = False
    for u in subtrees(body):
        if u == body or u.is_proposition or not scope.is_random(u) or not u.free <= scope.symbols.keys():
            continue
        if found and u.shape:
            break
        inner, x = in_range_of(u, scope)
        function = replaced(body, {u: x}, MOMENTS)
        if inner.is_random(function) or not moderate(u, scope) or not is_defined(function, inner):
            continue
        if not _only(known, scope.simplify(expectation(u, *given))):
            continue
        at_mean = substitute(function, {x.name: expectation(u, *given)})
        for shape, op in (("convex", "le"), ("concave", "ge")):
            if holds_cheaply(behaves(shape, x, function), inner):
                found = True
                yield from () if u.shape else _bounds(u, given, scope)
                yield "Jensen's inequality", relation(op, at_mean, expectation(body, *given))
                break


def _stein(body: Node, scope: Scope) -> Iterator[Lemma]:
    """For a multiple of a normal variable by a declared function of it."""
    model, draws = Model.of(scope), list(draws_in(body, scope))
    for draw in draws if any(part.op == "call" for part in subtrees(body)) else ():
        law, node = model.law(draw), model.node(draw)
        if not law or law.name != "normal" or node.shape or scope.is_random(law):
            continue
        inner, x = scope.fresh()
        function = inner.simplify(divide(replaced(body, {node: x}, MOMENTS), x))
        alone = draw not in draws_in(function, inner) and model.independent(
            [draw], (d for d in draws if d != draw)
        )
        if alone and smooth(function, x, inner, declared=True):
            mean, spread = law.args
            g, slope = (
                substitute(part, {x.name: node})
                for part in (function, inner.simplify(derivative(x, function)))
            )
            yield (
                "Stein's lemma",
                relation("eq", expectation(mul(sub(node, mean), g)), mul(spread, expectation(slope))),
            )
