"""The law of a random number that is built from named ones: sums, linear forms, norms and extremes."""

from collections.abc import Callable
from dataclasses import dataclass

from quod.prove.calculus.terms import as_power, evident, factors, natural, partition, shown
from quod.prove.probability.linearity import IndependentTerms, independent_sum, independent_terms
from quod.prove.probability.model import Model, draw_of, draws_in
from quod.prove.probability.vectors import degree, jointly_normal, squared_vector
from quod.prove.scope import Scope
from quod.tables.distributions import DISTRIBUTIONS, interval
from quod.tree.build import (
    HALF,
    ONE,
    ZERO,
    add,
    divide,
    expectation,
    mul,
    power,
    sub,
    variance,
)
from quod.tree.node import Node

Formula = Callable[[Node], Node]


@dataclass(frozen=True)
class Law:
    low: Node
    high: Node
    discrete: bool
    density: Formula
    cdf: Formula | None
    named: Node | None = None  # its `law` node

    def support(self, x: Node) -> Node:
        return interval(x, self.low, self.high, self.discrete)

    @staticmethod
    def of(named: Node) -> "Law | None":
        entry, parameters = DISTRIBUTIONS[named.name], named.args
        density, cdf = entry.density, entry.cdf
        if density is None or entry.shape(*parameters):
            return None
        return Law(
            *entry.ends(*parameters),
            entry.discrete,
            lambda x: density(x, *parameters),
            cdf and (lambda x: cdf(x, *parameters)),
            named,
        )


def _named(name: str, *parameters: Node) -> Node:
    return Node("law", parameters, name)


def law_of(node: Node, scope: Scope) -> Law | None:
    """Of a simplified number. The parameters are not random."""
    return scope.remember(("law", node), lambda: _law(node, scope), None)


def _law(node: Node, scope: Scope) -> Law | None:
    if node.op in ("min_over", "max_over"):
        terms = independent_terms(node, scope)
        return _extreme(node.op, terms, scope) if terms else None
    base, exponent = as_power(node)
    if (
        exponent in (ONE, HALF)
        and (vector := squared_vector(base, scope))
        and (draw := draw_of(vector, scope))
    ):
        law = Model.of(scope).stated_law(draw)
        if law and law.name == "uniform_ball":
            scope.cite("the volume of a ball")
            return _radius(scope.simplify(divide(law.args[0], mul(2, exponent))))
    if exponent == HALF and (square := law_of(base, scope)) and not square.discrete and square.low == ZERO:
        high = square.high if square.high.op == "constant" else power(square.high, HALF)
        cdf = square.cdf
        return Law(
            ZERO,
            high,
            False,
            lambda r: mul(2, r, square.density(power(r, 2))),
            cdf and (lambda r: cdf(power(r, 2))),
        )
    named = _named_law(node, scope)
    return Law.of(named) if named and not scope.is_random(named) else None


def _radius(d: Node) -> Law:
    return Law(ZERO, ONE, False, lambda r: mul(d, power(r, sub(d, 1))), lambda r: power(r, d))


def _extreme(op: str, terms: IndependentTerms, scope: Scope) -> Law | None:
    law = law_of(terms.scope.simplify(terms.term), terms.scope)
    if law is None or law.discrete or not evident(scope, "ge", terms.high, terms.low):
        return None
    if law.named and law.named.name == "exponential" and op == "min_over":
        return Law.of(_named("exponential", scope.simplify(terms.over("sum", law.named.args[0]))))
    cdf, count = law.cdf, scope.simplify(terms.count)
    if cdf is None or terms.index.name in cdf(ZERO).free | law.low.free | law.high.free:
        return None
    scope.cite("the extreme of independent variables")

    def others(x: Node) -> Node:
        return cdf(x) if op == "max_over" else sub(1, cdf(x))

    return Law(
        law.low,
        law.high,
        False,
        lambda x: mul(count, power(others(x), sub(count, 1)), law.density(x)),
        lambda x: power(others(x), count) if op == "max_over" else sub(1, power(others(x), count)),
    )


def _named_law(node: Node, scope: Scope) -> Node | None:
    model, draws = Model.of(scope), list(draws_in(node, scope))
    if not draws or not all(model.has_law(draw.name) for draw in draws):
        return None
    if draw := draw_of(node, scope):
        return model.law(draw)
    if degree(node, scope) == 1 and jointly_normal(draws, model):
        spread = scope.simplify(variance(node))
        scope.cite("a linear function of normal variables is normal")
        return (
            _named("normal", scope.simplify(expectation(node)), spread)
            if shown(scope, "gt", spread)
            else None
        )
    if square := _square(node, scope):
        return square
    if (found := independent_sum(node, scope)) and found[0] == ZERO:
        return _family_sum(found[1], scope)
    if node.op == "add":
        parts = [draws_in(term, scope) for term in node.args]
        if all(
            model.independent(part, (d for rest in parts[k + 1 :] for d in rest))
            for k, part in enumerate(parts)
        ):
            return _pairwise_sum([_additive(_named_law(term, scope)) for term in node.args], scope)
        return None
    scale, varying = partition(factors(node), scope.is_random)
    law = _additive(_named_law(varying[0], scope)) if scale and len(varying) == 1 else None
    if law and law.name == "gamma" and evident(scope, "gt", mul(*scale)):
        return law.with_args(law.args[0], scope.simplify(divide(law.args[1], mul(*scale))))
    return None


def _square(node: Node, scope: Scope) -> Node | None:
    """Of a centred normal variable."""
    base, exponent = as_power(node)
    law = _named_law(base, scope) if natural(exponent) == 2 else None
    if law is None or law.name != "normal" or scope.simplify(law.args[0]) != ZERO:
        return None
    return _named("gamma", HALF, scope.simplify(divide(HALF, law.args[1])))


def _additive(law: Node | None) -> Node | None:
    """As a law whose first parameter adds up over independent variables that share the others."""
    match law and law.name:
        case "bernoulli" if law:
            return _named("binomial", ONE, *law.args)
        case "exponential" if law:
            return _named("gamma", ONE, *law.args)
        case "chi2" if law:
            return _named("gamma", divide(law.args[0], 2), HALF)
        case "binomial" | "gamma" | "poisson":
            return law
    return None


def _family_sum(terms: IndependentTerms, scope: Scope) -> Node | None:
    law = _additive(_named_law(terms.term, terms.scope))
    if law is None or any(terms.index.name in shared.free for shared in law.args[1:]):
        return None
    if not evident(scope, "ge", terms.high, terms.low):
        return None
    scope.cite("sums of independent variables")
    return law.with_args(scope.simplify(terms.over("sum", law.args[0])), *law.args[1:])


def _pairwise_sum(found: list[Node | None], scope: Scope) -> Node | None:
    laws = [law for law in found if law]
    kinds = {(law.name, *map(scope.simplify, law.args[1:])) for law in laws}
    if len(laws) < len(found) or len(kinds) != 1:
        return None
    scope.cite("sums of independent variables")
    return laws[0].with_args(scope.simplify(add(*(law.args[0] for law in laws))), *laws[0].args[1:])
