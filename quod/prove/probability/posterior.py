"""Bayes' rule: the mean of a function of a parameter, given draws from a law that depends on it."""

from quod.prove.probability.laws import Law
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
    if law is None or law.shape:
        return None
    support = list(conjuncts(DISTRIBUTIONS[law.name].support(point, *law.args)))
    # As a binomial, a Bernoulli trial has a mass that is a product of powers, which conjugate priors need.
    sampling = Law.of(Node("law", (ONE, *law.args), "binomial") if law.name == "bernoulli" else law)
    if sampling is None or any(map(scope.is_random, support)):
        return None
    likelihood = sampling.density(point)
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
