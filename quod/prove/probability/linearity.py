"""Linearity of expectation, through sums, traces and matrix products, down to products of random numbers."""

from collections.abc import Callable
from dataclasses import dataclass

from quod.prove.calculus.terms import as_power, factors, natural, partition, summands
from quod.prove.probability.model import Draw, Model, draws_in
from quod.prove.scope import Scope, is_infinite
from quod.tree import build
from quod.tree.build import ONE, add, dimensions, entry, mul, over
from quod.tree.node import Node

Varies = Callable[[Node, Scope], bool]


def is_random(node: Node, scope: Scope) -> bool:
    return scope.is_random(node)


@dataclass(frozen=True)
class Linear:
    """An operator that is linear over whatever does not vary."""

    of_product: Callable[[list[Node], Scope], Node]  # of factors that vary, none of them a sum
    varies: Varies = is_random

    def __call__(self, body: Node, scope: Scope) -> Node:
        if not self.varies(body, scope):
            return body
        if body.shape:
            return entrywise(body.shape, scope, lambda inner, *indices: self(entry(body, *indices), inner))
        return add(*(self._term(factors(term), scope, True) for term in summands(scope.simplify(body))))

    def _term(self, parts: list[Node], scope: Scope, simplified: bool) -> Node:
        scope.spend(10)
        constants, varying = partition(parts, lambda part: self.varies(part, scope))
        if not varying:
            return mul(*constants)
        for place, factor in enumerate(varying):
            base, exponent = as_power(factor)
            count = natural(exponent)
            if count and (opened := as_sum(base, scope, self.varies)):
                inner, index, low, high, body = opened
                rest = [*varying[:place], *factors(body), *[base] * (count - 1), *varying[place + 1 :]]
                return mul(*constants, over("sum", index, low, high, self._term(rest, inner, False)))
        return mul(*constants, self.of_product(varying, scope) if simplified else self(mul(*varying), scope))


def entrywise(shape: tuple[Node, ...], scope: Scope, value: Callable[..., Node]) -> Node:
    """The array with `value(scope, i, j)` as its entries."""
    rows, columns = shape
    inner, i = scope.index(ONE, rows) if rows != ONE else (scope, ONE)
    if columns == ONE:
        return build.tabulate(i, rows, value(inner, i))
    inner, j = inner.index(ONE, columns)
    line = build.tabulate(j, columns, value(inner, i, j))
    return build.transpose(line) if rows == ONE else build.tabulate(i, rows, line)


def as_sum(
    node: Node, scope: Scope, varies: Varies = is_random
) -> tuple[Scope, Node, Node, Node, Node] | None:
    """A number as a finite sum: the scope of its terms, the index, the two ends, and the term."""
    if node.op == "sum":
        low, high = node.args[1:3]
        if any(is_infinite(end) or scope.is_random(end) for end in (low, high)):
            return None
        inner, index, body = scope.inside(node)
        return inner, index, low, high, body
    if node.op == "trace":
        array = node.args[0]
        inner, index = scope.index(ONE, array.shape[0])
        return inner, index, ONE, array.shape[0], _entry(array, index, index)
    word, i, j = (
        (node.args[0], node.args[1], (*node.args, ONE)[2]) if node.op == "entry" else (node, ONE, ONE)
    )
    if word.op == "matrix_power" and (count := natural(word.args[1])):
        word = mul(*[word.args[0]] * count)
    if word.op != "mul" or len(word.args) < 2 or not all(part.shape for part in word.args):
        return None
    cut = max(1, next((place for place, part in enumerate(word.args) if varies(part, scope)), 1))
    left, right = mul(*word.args[:cut]), mul(*word.args[cut:])
    size = dimensions(left)[1]
    if size == ONE or not right.shape:
        return None
    inner, k = scope.index(ONE, size)
    return inner, k, ONE, size, mul(_entry(left, i, k), _entry(right, k, j))


def _entry(array: Node, i: Node, j: Node) -> Node:
    return _entry(array.args[0], j, i) if array.op == "transpose" else entry(array, i, j)


@dataclass(frozen=True)
class IndependentTerms:
    """One term for each index from `low` to `high`, the terms mutually independent."""

    scope: Scope
    index: Node
    low: Node
    high: Node
    term: Node

    def over(self, op: str, body: Node) -> Node:
        return over(op, self.index, self.low, self.high, body)

    @property
    def count(self) -> Node:
        return add(self.high, build.neg(self.low), 1)

    def checked(self) -> "IndependentTerms | None":
        draws, model = draws_in(self.term, self.scope), Model.of(self.scope)
        own = all(draw.index == self.index and model.independent_members(draw.name) for draw in draws)
        families = [Draw(draw.name) for draw in draws]
        return self if draws and own and model.mutually_independent(families) else None


def independent_terms(binder: Node, scope: Scope) -> IndependentTerms | None:
    """Of a product or an extreme over a range."""
    inner, index, body = scope.inside(binder)
    if binder.args[3].op == "only" or any(
        is_infinite(end) or scope.is_random(end) for end in binder.args[1:3]
    ):
        return None
    return IndependentTerms(inner, index, binder.args[1], binder.args[2], body).checked()


def independent_sum(node: Node, scope: Scope) -> tuple[Node, IndependentTerms] | None:
    """A number as a constant plus a sum of independent terms."""
    constants, varying = partition(summands(scope.simplify(node)), scope.is_random)
    first, terms = None, []
    for summand in varying:
        scale, parts = partition(factors(summand), scope.is_random)
        opened = as_sum(parts[0], scope) if len(parts) == 1 else None
        first = first or opened
        if not opened or not first or opened[1:4] != first[1:4]:
            return None
        terms.append(mul(*scale, opened[4]))
    found = first and IndependentTerms(*first[:4], first[0].simplify(add(*terms))).checked()
    return (add(*constants), found) if found else None
