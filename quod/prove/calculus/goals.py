"""Which procedure serves which operator, and which goal."""

from functools import partial

from quod.prove.calculus.comparison import by_comparison, by_integral_test, by_normal_tails
from quod.prove.calculus.induction import by_induction
from quod.prove.calculus.integrals import integrate
from quod.prove.calculus.limits import limit_value
from quod.prove.calculus.sums import closed_product, closed_sum
from quod.prove.calculus.terms import evident, factors, partition
from quod.prove.defined import is_defined
from quod.prove.order.effort import attempted
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import INFINITY, expectation, indicator, mul
from quod.tree.node import Node
from quod.tree.walk import has_moments, instance

_METHODS = (by_normal_tails, by_comparison, by_integral_test, by_induction)
_WORK = 100_000
_VALUES = {"integral": integrate, "limit": limit_value, "sum": closed_sum, "product": closed_product}


def finite_value(node: Node, scope: Scope) -> Node | None:
    value = scope.remember(
        ("value", node), lambda: _VALUES[node.op](node, scope) or _by_tonelli(node, scope), None
    )
    return None if value is None or is_infinite(value) else value


def _by_tonelli(node: Node, scope: Scope) -> Node | None:
    """An integral or a series of expectations of what is not negative is the expectation of one."""
    if node.shape or node.op not in ("integral", "sum") or node.args[2] != INFINITY:
        return None
    if not has_moments(node.args[3]) or scope.is_random(node):
        return None
    inside, x = scope.index(*node.ends, integer=node.op == "sum")
    weights, means = partition(factors(instance(node, x)), has_moments)
    if len(means) != 1 or means[0].op not in ("expectation", "probability") or len(means[0].args) != 1:
        return None
    inner = means[0].args[0]
    body = mul(*weights, indicator(inner) if inner.is_proposition else inner)
    if not evident(inside, "ge", body) or not is_defined(body, inside):
        return None
    value = _VALUES[node.op](node.with_args(x, *node.ends, body), scope)
    if value is None or not is_defined(expectation(value), scope):
        return None
    scope.cite("Tonelli's theorem")
    return expectation(value)


def decided(goal: Node, scope: Scope) -> bool:
    left, right = goal.args
    if is_infinite(right) or is_infinite(left):
        limit, end = (left, right) if is_infinite(right) else (right, left)
        return goal.op == "eq" and limit.op == "limit" and limit_value(limit, scope) == end
    if left.shape:
        return by_induction(goal, scope)
    return any(attempted(scope, partial(method, goal, scope), _WORK) for method in _METHODS)
