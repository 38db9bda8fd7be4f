"""Bayes' rule: the mean of a function of a parameter, given draws from a law that depends on it."""

from quod.prove.probability.model import Draw, Model, draws_in
from quod.prove.probability.products import expect
from quod.prove.scope import Scope
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree.build import ONE, divide, entry, mul, over
from quod.tree.node import Node
from quod.tree.walk import conjuncts, has_moments, substitute


def posterior_mean(term: Node, data: Node, scope: Scope) -> Node | None:
    """`data` is one random number, or a whole family of them. Raises `MayNotExist`."""
    model = Model.of(scope)
    if data.op != "symbol" or not (parents := model.parents(data.name)):
        return None
    if not {draw.name for draw in draws_in(term, scope)} <= parents or (
        has_moments(term) and scope.is_random(term)
    ):
        return None
    inner, x = scope.fresh(data, integer=scope.symbols[data.name].integer)
    if data.shape:
        member = (
            model.member_law(data.name) if model.independent_members(data.name, given_parents=True) else None
        )
        law, point = (member[2], entry(x, member[1])) if member else (None, x)
    else:
        member, law, point = None, model.stated_law(Draw(data.name)), x
    distribution = law and DISTRIBUTIONS[law.name]
    if not law or not distribution or law.shape or distribution.density is None:
        return None
    support = list(conjuncts(distribution.support(point, *law.args)))
    if any(map(scope.is_random, support)):
        return None
    # The mass of a Bernoulli trial is also a product of powers, as conjugate priors need.
    likelihood = (
        DISTRIBUTIONS["binomial"].density(point, ONE, *law.args)
        if law.name == "bernoulli"
        else distribution.density(point, *law.args)
    )
    if member:
        likelihood = over("product", member[1], ONE, data.shape[0], likelihood)
        support = [over("forall", member[1], ONE, data.shape[0], fact) for fact in support]
    inner = inner.assuming(*support)
    weighted, evidence = (inner.simplify(expect(body, inner)) for body in (mul(term, likelihood), likelihood))
    ratio = inner.simplify(divide(weighted, evidence))
    if any(has_moments(part) for part in (weighted, evidence)):
        return None
    scope.cite("Bayes' rule")
    return substitute(ratio, {x.name: data})
