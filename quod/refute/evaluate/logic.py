"""Relations and connectives."""

from collections.abc import Callable

from flint import fmpq

from quod.refute.evaluate.scope import Scope, Value
from quod.refute.exact import matrices, terms
from quod.refute.exact.matrices import Matrix, entrywise
from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import HALF, ONE, ZERO, is_exactly
from quod.refute.exact.terms import Scalar, apply, greater
from quod.tree.node import Node


def _all(conditions: list[Callable[[], Scalar]]) -> Scalar:
    """From the left, so that one condition can guard the next."""
    values = []
    for condition in conditions:
        values.append(condition())
        if is_exactly(values[-1], ZERO):
            return ZERO
    return terms.product(values)


def _and(scope: Scope, _: Node, *parts: Node) -> Scalar:
    return _all([lambda part=part: scope(part) for part in parts])  # type: ignore[misc]


def _or(scope: Scope, _: Node, *parts: Node) -> Scalar:
    return ONE - _all([lambda part=part: ONE - scope(part) for part in parts])  # type: ignore[misc]


def _iff(scope: Scope, _: Node, first: Node, second: Node) -> Scalar:
    a, b = scope(first), scope(second)
    return a * b + (ONE - a) * (ONE - b)


def _approx(scope: Scope, node: Node, exact: Node, rounded: Node) -> Scalar:
    return ONE - greater(apply("abs", scope(exact) - scope(rounded)), HALF * fmpq(10) ** -int(node.value))


def _matrix_order(scope: Scope, node: Node, left: Node, right: Node) -> Scalar:
    name = "positive definite" if node.op == "succ" else "positive semidefinite"
    return matrices.has_property(name, scope.matrix(left) - scope.matrix(right))


def spectrum(scope: Scope, fact: Node) -> Matrix:
    """The eigenvalues or singular values that the fact speaks of."""
    family, matrix = fact.args[0], scope.matrix(fact.args[1])
    count = scope.sizes(family.shape)[0]
    values = (
        matrices.eigenvalues(matrix) if fact.op == "eigenvalues" else matrices.singular_values(matrix, count)
    )
    if len(values) != count:
        raise Unknown("the number of eigenvalues is not the size of the matrix")
    return Matrix.column(values)


OPERATORS: dict[str, Callable[..., Value]] = {
    "eq": lambda scope, _, a, b: matrices.same(scope(a), scope(b)),
    "ne": lambda scope, _, a, b: ONE - matrices.same(scope(a), scope(b)),
    "lt": lambda scope, _, a, b: greater(scope(b), scope(a)),
    "gt": lambda scope, _, a, b: greater(scope(a), scope(b)),
    "le": lambda scope, _, a, b: ONE - greater(scope(a), scope(b)),
    "ge": lambda scope, _, a, b: ONE - greater(scope(b), scope(a)),
    **dict.fromkeys(("succ", "succeq"), _matrix_order),
    "approx": _approx,
    "true": lambda scope, _: ONE,
    "integer": lambda scope, _, a: matrices.same(entrywise(lambda x: apply("floor", x), scope(a)), scope(a)),
    **dict.fromkeys(("and", "chain"), _and),
    "or": _or,
    "not": lambda scope, _, a: ONE - scope(a),
    "implies": lambda scope, _, a, b: ONE - _all([lambda: scope(a), lambda: ONE - scope(b)]),
    "iff": _iff,
    "property": lambda scope, node, a: matrices.has_property(node.name, scope.matrix(a)),
    **dict.fromkeys(
        ("eigenvalues", "singular_values"),
        lambda scope, node, family, _: matrices.same(scope.matrix(family), spectrum(scope, node)),
    ),
}
