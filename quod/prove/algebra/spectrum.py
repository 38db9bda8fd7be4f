"""The spectral theorem and the singular value decomposition, as equations that a scope may assume."""

from collections.abc import Iterator
from itertools import permutations

from quod.prove.algebra.core import Algebra
from quod.prove.algebra.normal import algebra_of
from quod.prove.algebra.polynomial import by_word, minus, to_node, upright
from quod.prove.algebra.relations import add_rule
from quod.prove.algebra.words import oriented
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import ONE, mul, relation, transpose
from quod.tree.node import Node
from quod.tree.walk import subtrees

_SPECTRAL, _SINGULAR = "the spectral theorem", "the singular value decomposition"


def decomposed(node: Node, scope: Scope, undeclared: bool) -> Scope | None:
    """A scope that decomposes the node's matrices, with their declared values or else with new ones."""
    inner = scope.assuming(*_matched_spectra(node, scope))
    for fact in scope.facts:
        split = {"eigenvalues": _by_eigenvalues, "singular_values": _by_singular_values}.get(fact.op)
        if split and _has_arrays_of(node, fact.args[1]) and not scope.is_random(fact.args[1]):
            inner = split(inner, *fact.args) or inner
    if inner is scope and undeclared and (matrix := _symmetric_part(node, scope)):
        inner, values = scope.fresh(build.ones(matrix.shape[0]))
        return _by_eigenvalues(inner, values, matrix)
    return None if inner is scope else inner


def _matched_spectra(node: Node, scope: Scope) -> Iterator[Node]:
    """The eigenvalues of a M + b I, for a ≥ 0, are those of M moved likewise: both lists fall."""
    algebra = algebra_of(scope)
    facts = [
        f for f in scope.facts if f.op in ("eigenvalues", "singular_values") and f.args[0].name in node.free
    ]
    for first, second in permutations(facts, 2):
        (values, matrix), (others, base) = first.args, second.args
        if first.op != "eigenvalues" or values.shape != others.shape or not values.shape:
            continue
        if second.op == "singular_values":
            others = build.hadamard(others, others)
            base = (
                mul(transpose(base), base) if base.shape[1] == values.shape[0] else mul(base, transpose(base))
            )
        groups = by_word(algebra.of(base))
        word = next(iter(groups), ())
        if word and base.shape == matrix.shape and algebra.is_nonzero(groups[word]):
            scale = build.divide(to_node(by_word(algebra.of(matrix)).get(word, {})), to_node(groups[word]))
            rest = by_word(algebra.of(build.sub(matrix, mul(scale, base))))
            if set(rest) <= {()} and algebra.evidently("ge", scale):
                scope.cite(_SPECTRAL)
                shift = mul(to_node(rest.get((), {})), build.ones(values.shape[0]))
                yield relation("eq", values, build.add(mul(scale, others), shift))


def _has_arrays_of(node: Node, matrix: Node) -> bool:
    return any(part.op == "symbol" and part.shape and part.name in node.free for part in subtrees(matrix))


def _symmetric_part(node: Node, scope: Scope) -> Node | None:
    """A symmetric symbol, or else the Gram matrix of a symbol."""
    symbols = [
        part
        for part in subtrees(node)
        if part.op == "symbol"
        and part.shape
        and ONE not in part.shape
        and not scope.is_random(part)
        and part.name in scope.symbols
        and scope.symbols[part.name].node == part
    ]
    squares = (
        m for m in symbols if m.shape[0] == m.shape[1] and scope.evident(build.has_property("symmetric", m))
    )
    return next(squares, None) or next((mul(transpose(m), m) for m in symbols), None)


def _with_frame(scope: Scope, rows: Node, columns: Node) -> tuple[Scope, Node]:
    """A new matrix with orthonormal columns."""
    scope, frame = scope.fresh(build.zeros((rows, columns)))
    if rows == columns:
        return scope.assuming(build.has_property("orthogonal", frame)), frame
    return scope.assuming(relation("eq", mul(transpose(frame), frame), build.identity(columns))), frame


def _with_sign(scope: Scope, values: Node, op: str) -> Scope:
    index = scope.fresh()[1]
    return scope.assuming(
        build.over("forall", index, ONE, values.shape[0], relation(op, build.entry(values, index), 0))
    )


def _by_eigenvalues(scope: Scope, values: Node, matrix: Node) -> Scope | None:
    if (
        not matrix.shape
        or values.shape[:1] != matrix.shape[:1]
        or not scope.holds(build.has_property("symmetric", matrix))
    ):
        return None
    signs = (("gt", "positive definite"), ("ge", "positive semidefinite"), ("ne", "invertible"))
    sign = next((op for op, name in signs if scope.evident(build.has_property(name, matrix))), "")
    scope, frame = _with_frame(_with_sign(scope, values, sign) if sign else scope, *matrix.shape)
    return _replacing(algebra_of(scope), matrix, mul(frame, build.diag(values), transpose(frame)), _SPECTRAL)


def _by_singular_values(scope: Scope, values: Node, matrix: Node) -> Scope | None:
    if not matrix.shape or not values.shape:
        return None
    (rows, columns), count = matrix.shape, values.shape[0]
    if count not in (rows, columns) or not all(
        scope.evident(relation("le", count, size)) for size in matrix.shape
    ):
        return None
    full = build.has_property("full column rank" if count == columns else "full row rank", matrix)
    scope, left = _with_frame(_with_sign(scope, values, "gt" if scope.evident(full) else "ge"), rows, count)
    scope, right = _with_frame(scope, columns, count)
    return _replacing(algebra_of(scope), matrix, mul(left, build.diag(values), transpose(right)), _SINGULAR)


def _replacing(algebra: Algebra, matrix: Node, factors: Node, name: str) -> Scope | None:
    old = algebra.of(matrix)
    word = next(iter(by_word(old)), ())
    if any(upright(letter).op != "symbol" for letter in word):
        return None
    rule = oriented(algebra, minus(old, algebra.of(factors)), name, word) if word else None
    if not rule:
        return None
    add_rule(algebra, rule)
    return algebra.scope
