"""Random numbers whose exponential moments are at most those of a normal or a Poisson variable."""

from quod.prove.calculus.terms import evident, factors, partition, summands
from quod.prove.probability.laws import law_of
from quod.prove.probability.linearity import independent_sum
from quod.prove.probability.ranges import interval_of
from quod.prove.scope import Scope
from quod.tree.build import (
    HALF,
    ZERO,
    add,
    divide,
    mul,
    power,
    sub,
)
from quod.tree.node import Node


def variance_proxy(s: Node, scope: Scope) -> tuple[str, Node] | None:
    """A v with E exp(r (s - E s)) <= exp(v r^2 / 2) for every r."""
    law = law_of(scope.simplify(s), scope)
    if law and law.named and law.named.name == "normal":
        return "the Chernoff bound", law.named.args[1]
    found = independent_sum(s, scope)
    term, inner = (found[1].term, found[1].scope) if found else (s, scope)
    width = _width(term, inner)
    if width is None:
        return None
    each = divide(power(width, 2), 4)
    return "Hoeffding's inequality", scope.simplify(found[1].over("sum", each) if found else each)


def count_scale(s: Node, scope: Scope) -> Node | None:
    """A c such that s / c is Poisson, or a sum of independent terms from 0 to 1."""
    scale, parts = partition(factors(scope.simplify(s)), scope.is_random)
    if len(parts) != 1 or not evident(scope, "ne", mul(*scale)):
        return None
    if (law := law_of(parts[0], scope)) and law.named and law.named.name in ("binomial", "poisson"):
        return mul(*scale)
    found = independent_sum(parts[0], scope)
    if not found or found[0] != ZERO:
        return None
    inner, term = found[1].scope, found[1].term
    return mul(*scale) if evident(inner, "ge", term) and evident(inner, "le", term, 1) else None


def _width(term: Node, scope: Scope) -> Node | None:
    """Up to its sign, the length of an interval that holds the term."""
    varying = partition(summands(scope.simplify(term)), scope.is_random)[1]
    scale, parts = partition(factors(add(*varying)), scope.is_random)
    low, high = interval_of(mul(*parts), scope)
    if low is None or high is None:
        return None
    # A binomial count is a sum of its trials.
    law = law_of(mul(*parts), scope)
    if law and law.named and law.named.name == "binomial":
        return mul(*scale, power(law.named.args[0], HALF))
    return mul(*scale, sub(high, low))
