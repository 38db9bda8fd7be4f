"""Which procedure serves which operator, and which goal."""

from functools import partial

from quod.prove.calculus.comparison import by_comparison, by_integral_test, by_normal_tails
from quod.prove.calculus.induction import by_induction
from quod.prove.calculus.integrals import integrate
from quod.prove.calculus.limits import limit_value
from quod.prove.calculus.sums import closed_product, closed_sum
from quod.prove.order.effort import attempted
from quod.prove.scope import Scope, is_infinite
from quod.tree.node import Node

_METHODS = (by_normal_tails, by_comparison, by_integral_test, by_induction)
_WORK = 100_000
_VALUES = {"integral": integrate, "limit": limit_value, "sum": closed_sum, "product": closed_product}


def finite_value(node: Node, scope: Scope) -> Node | None:
    value = scope.remember(("value", node), lambda: _VALUES[node.op](node, scope), None)
    return None if value is None or is_infinite(value) else value


def decided(goal: Node, scope: Scope) -> bool:
    left, right = goal.args
    if is_infinite(right) or is_infinite(left):
        limit, end = (left, right) if is_infinite(right) else (right, left)
        return goal.op == "eq" and limit.op == "limit" and limit_value(limit, scope) == end
    if left.shape:
        return by_induction(goal, scope)
    return any(attempted(scope, partial(method, goal, scope), _WORK) for method in _METHODS)
