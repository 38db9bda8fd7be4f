"""Every moment and probability in terms of expectations."""

from quod.prove.calculus.terms import summands
from quod.prove.probability.conditional import expect_given
from quod.prove.probability.existence import MayNotExist, moderate
from quod.prove.probability.linearity import entrywise
from quod.prove.probability.medians import median
from quod.prove.probability.products import expect
from quod.prove.probability.stated import stated_value
from quod.prove.scope import Scope
from quod.tree.build import ONE, add, covariance, entry, expectation, indicator, mul, sub
from quod.tree.node import Node
from quod.tree.walk import subtrees


def moment_value(node: Node, scope: Scope) -> Node | None:
    """None for an expectation that is in its canonical form, or may not exist."""
    try:
        return _value(node, scope)
    except MayNotExist:
        return None


def is_finite(node: Node, scope: Scope) -> bool:
    if node.op == "median":
        return _value(node, scope) is not None
    count = 1 + (node.op == "covariance")
    at_a_value = any(given.op == "eq" for given in node.args[count:])
    if not at_a_value and all(part.is_proposition or moderate(part, scope) for part in node.args[:count]):
        return True
    try:
        _value(node, scope)
    except MayNotExist:
        return False
    return True


def _value(node: Node, scope: Scope) -> Node | None:
    if node.op == "median":
        quantity = scope.simplify(node.args[0])
        return median(quantity, scope) if scope.is_random(quantity) else quantity
    value = stated_value(node, scope) if node.shape or scope.is_random(node) else None
    if value is None:
        value = _array(node, scope) if node.shape else _number(node, scope)
    return None if value == node else value


def _number(node: Node, scope: Scope) -> Node:
    count = 2 if node.op == "covariance" else 1
    first, second, given = node.args[0], node.args[count - 1], node.args[count:]

    def mean(body: Node) -> Node:
        return expect_given(body, given[0], scope) if given else expect(body, scope)

    if node.op == "expectation":
        scope.cite("linearity of expectation")
        return mean(first)
    if node.op == "probability":
        return mean(indicator(first))
    scope.cite("Cov(X, Y) = E[XY] - E[X] E[Y]")
    first, second = (_varying_part(part, scope) for part in (first, second))
    return sub(mean(mul(first, second)), mul(mean(first), mean(second)))


def _varying_part(node: Node, scope: Scope) -> Node:
    return add(*filter(scope.is_random, summands(scope.simplify(node))))


def _array(node: Node, scope: Scope) -> Node | None:
    def at(inner: Scope, *indices: Node) -> Node:
        if node.op == "covariance":
            picks = (entry(part, index) for part, index in zip(node.args[:2], (*indices, ONE), strict=False))
            return _number(covariance(*picks, *node.args[2:]), inner)
        return _number(expectation(entry(node.args[0], *indices), *node.args[1:]), inner)

    value = entrywise(node.shape, scope, at)
    return None if node in subtrees(value) else value
