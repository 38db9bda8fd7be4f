"""Instances of the triangle inequality, and of the other rules that every norm obeys."""

from collections.abc import Iterator
from itertools import combinations, product

from quod.prove.order.aggregates import Range, ranges_of
from quod.prove.order.forms import bare_letters, is_zero, product_parts
from quod.prove.order.solver.function_lemmas import Lemma
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import HALF, ONE, add, apply, mul, norm, power, relation
from quod.tree.node import Node
from quod.tree.walk import instance

_TRIANGLE = "the triangle inequality"
_MOST_NORMS = 6


def norm_lemmas(written: list[Node], scope: Scope) -> Iterator[Lemma]:
    norms = [leaf for leaf in written if leaf.op == "norm"][:_MOST_NORMS]
    for leaf in norms:
        array = leaf.args[0]
        for bound in dict.fromkeys(_spread(array, leaf.name, scope, depth) for depth in (1, 3)):
            if bound != leaf:
                yield _TRIANGLE, relation("le", leaf, bound)
        yield from _of_product(leaf)
        if leaf.name == "spectral":
            yield from _of_operator_norm(leaf, scope)
    for triple in combinations(norms, 3):
        if len({(leaf.name, leaf.args[0].shape) for leaf in triple}) == 1:
            u, v, w = (leaf.args[0] for leaf in triple)
            if any(
                is_zero(scope.simplify(add(u, mul(a, v), mul(b, w)))) for a, b in product((1, -1), repeat=2)
            ):
                yield from ((_TRIANGLE, relation("le", mul(2, leaf), add(*triple))) for leaf in triple)


def _spread(array: Node, kind: str, scope: Scope, depth: int) -> Node:
    """An upper bound on the norm, with the norm taken inside sums and past numbers."""
    if array.op == "add" and depth:
        return add(*(_spread(term, kind, scope, depth - 1) for term in array.args))
    if array.op == "sum" and depth and ranges_of(array):
        over = Range(array.args[1], array.args[2], scope)
        return over.total(_spread(instance(array, over.index), kind, over.inner, depth - 1))
    coefficient, numbers, letters = product_parts(array)
    if not letters or bare_letters(array):
        return norm(array, kind)
    return mul(apply("abs", mul(coefficient, *numbers)), _spread(mul(*letters), kind, scope, depth))


def _of_product(leaf: Node) -> Iterator[Lemma]:
    """The other norms of a vector go through the Euclidean one."""
    letters = bare_letters(leaf.args[0])
    scale = power(leaf.args[0].shape[0], HALF) if leaf.name == "1" else ONE
    kind = "2" if leaf.name in ("1", "inf") else leaf.name
    for cut, outer in product(range(1, len(letters)), ("spectral", "F")):
        bound = mul(scale, norm(mul(*letters[:cut]), outer), norm(mul(*letters[cut:]), kind))
        yield "the operator norm", relation("le", leaf, bound)


def _of_operator_norm(leaf: Node, scope: Scope) -> Iterator[Lemma]:
    matrix = leaf.args[0]
    whole = power(norm(matrix, "F"), 2)
    yield "the operator norm", relation("le", power(leaf, 2), whole)
    for size in (*matrix.shape, build.rank(matrix)):
        yield "the operator norm", relation("le", whole, mul(size, power(leaf, 2)))
    for fact in scope.facts:
        if fact.op in ("eigenvalues", "singular_values") and fact.args[1] == matrix:
            family = fact.args[0]
            ends = (apply("abs", build.entry(family, place)) for place in (1, build.dimensions(family)[0]))
            yield "the operator norm", relation("eq", leaf, apply("max", *ends))
