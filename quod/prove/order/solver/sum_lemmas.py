"""Instances of the classical inequalities between sums, products and extremes over one range."""

from collections.abc import Iterator
from itertools import combinations, combinations_with_replacement, permutations
from math import inf

from quod.prove.algebra import factors
from quod.prove.domains import is_total
from quod.prove.order.aggregates import Range, ranges_in
from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.forms import product_parts
from quod.prove.order.formulas import cofactors, leaves
from quod.prove.order.solver.function_lemmas import Lemma
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import HALF, ONE, TRUE, add, apply, divide, mul, neg, power, relation, sub
from quod.tree.node import Node
from quod.tree.walk import instance, substitute

_MOST_TERMS = 9
_LONGEST_DENOMINATOR = 1000


def sum_lemmas(written: list[Node], known: list[Node], scope: Scope) -> Iterator[Lemma]:
    """`written` are the leaves as the author has them, and `known` those of the normal forms."""
    for over in ranges_in(known + written, scope):
        terms: dict[Node, Node] = {}
        for term in _terms(written + known, over):
            # A square shows its sign only as it was written.
            normal = over.inner.simplify(term)
            terms.setdefault(normal, term if normal.op == "add" else normal)
        yield from _between_sums(over, list(terms.values())[:_MOST_TERMS], set(known))
    for leaf in known + written:
        if leaf.op == "product" and not any(map(is_infinite, leaf.args[1:3])):
            yield from _of_product(leaf, Range(leaf.args[1], leaf.args[2], scope))
    for leaf in known:
        if leaf.op in ("max_over", "min_over"):
            yield from _of_extreme(leaf, known, Range(leaf.args[1], leaf.args[2], scope))


def _of_extreme(extreme: Node, known: list[Node], over: Range) -> Iterator[Lemma]:
    rule, op = "an extreme bounds its terms", "ge" if extreme.op == "max_over" else "le"
    ends = [end for end in (over.low, over.high) if not is_infinite(end)]
    for index in (*over.members(), *ends):
        body = instance(extreme, index)
        condition, value = body.args if body.op == "only" else (TRUE, body)
        if over.outer.evident(condition):
            yield rule, relation(op, extreme, value)
    if len(ends) == 2 and extreme.args[3].op != "only":
        total = over.total(instance(extreme, over.index))
        if all(leaf in known for leaf in leaves(over.outer.simplify(total))):
            yield rule, relation(op, over.total(extreme), total)


def _terms(found: list[Node], over: Range) -> Iterator[Node]:
    """Without their constant factors, which may be sums themselves."""
    for term in filter(None, map(over.term_of, found)):
        numbers = product_parts(term)[1]
        yield mul(*filter(over.varies, numbers))
        yield from _terms([x for x in numbers if not over.varies(x) and is_total(x, over.outer)], over)


def _of_product(product: Node, over: Range) -> Iterator[Lemma]:
    factor = instance(product, over.index)
    size = bounds(factor, over.inner)
    if size.low < 0:
        return
    excess, count = over.total(sub(factor, 1)), over.total(ONE)
    yield "exp(x) ≥ 1 + x", relation("le", product, apply("exp", excess))
    if size.high <= 1 or size.low >= 1:
        yield "Weierstrass's product inequality", relation("ge", product, add(1, excess))
    if over.outer.evident(relation("le", over.low, over.high)):
        mean, root = divide(over.total(factor), count), divide(1, count)
        yield "the AM–GM inequality", relation("le", product, power(mean, count))
        yield "the AM–GM inequality", relation("le", power(product, root), mean)


def _between_sums(over: Range, terms: list[Node], known: set[Node]) -> Iterator[Lemma]:
    def is_known(term: Node) -> bool:
        return all(
            leaf in known or leaf.op == "symbol" for leaf in leaves(over.outer.simplify(over.total(term)))
        )

    def without(index: Node, term: Node) -> Node:
        return sub(over.total(term), substitute(term, {over.index.name: index}))

    members = [index for index in over.members() if any(index.name in leaf.free for leaf in known)]
    nonnegative = [term for term in terms if over.inner.evident(relation("ge", term, 0))]
    for term in terms:
        for factor, weight in ((term, ONE), *cofactors(term)):
            if weight == ONE or (over.varies(weight) and over.inner.evident(relation("ge", weight, 0))):
                for op, end in zip(("ge", "le"), bounds(factor, over.inner)[:2], strict=True):
                    if abs(end) != inf and end.denominator < _LONGEST_DENOMINATOR:
                        yield (
                            "comparison term by term",
                            relation(op, over.total(term), over.total(mul(end, weight))),
                        )
    for term in nonnegative:
        for index in members:
            yield "a term is at most the sum", relation("ge", without(index, term), 0)
    for first, second in permutations(terms, 2):
        for smaller in (second, neg(second)):
            if _dominates(first, smaller, over.inner):
                yield "comparison term by term", relation("ge", over.total(first), over.total(smaller))
    for first, second in combinations_with_replacement(nonnegative, 2):
        if is_known(mul(first, second)):
            product = mul(over.total(first), over.total(second))
            yield "a term is at most the sum", relation("le", over.total(mul(first, second)), product)
    squares = (over.inner.simplify(power(term, 2)) for term in terms)
    for first, second in combinations(dict.fromkeys((ONE, *nonnegative, *filter(is_known, squares))), 2):
        for root in filter(is_known, _square_roots(mul(first, second), over.inner)):
            yield _cauchy_schwarz(*map(over.total, (root, first, second)))
            for index in members:
                yield _cauchy_schwarz(*(without(index, term) for term in (root, first, second)))


def _dominates(first: Node, second: Node, scope: Scope) -> bool:
    if not scope.evident(relation("ge", first, 0)):
        return False
    size, other = (scope.simplify(apply("abs", term)) for term in (first, second))
    if size == other:
        return True
    if not set(leaves(first)) & set(leaves(second)):
        return scope.evident(relation("ge", first, second))
    coefficient, parts = factors(sub(size, other), scope)
    return scope.evident(relation("ge", mul(coefficient, *(power(*part) for part in parts)), 0))


def _square_roots(square: Node, scope: Scope) -> list[Node]:
    """The root that is not negative, and the one with no absolute values."""
    coefficient, parts = factors(square, scope)
    size = scope.simplify(power(square, HALF))
    if coefficient <= 0 or not all(k % 2 == 0 or scope.evident(relation("ge", base, 0)) for base, k in parts):
        return [size]
    signed = mul(power(coefficient, HALF), *(power(base, HALF.value * k) for base, k in parts))
    return list(dict.fromkeys((size, scope.simplify(signed))))


def _cauchy_schwarz(mixed: Node, first: Node, second: Node) -> Lemma:
    return "the Cauchy–Schwarz inequality", relation("le", power(mixed, 2), mul(first, second))
