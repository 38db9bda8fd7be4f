"""Equations: by the normal form, and then by moves that keep a difference zero or not zero."""

from collections.abc import Callable

from quod.prove.algebra import indices
from quod.prove.algebra.blocks import partition_at, pieces
from quod.prove.algebra.completion import completions, words_in
from quod.prove.algebra.core import Algebra
from quod.prove.algebra.factoring import cleared, vanishes
from quod.prove.algebra.inverses import multiplied_out
from quod.prove.algebra.normal import algebra_of
from quod.prove.algebra.polynomial import Poly, Undefined, atoms, to_node, upright
from quod.prove.algebra.restating import (
    angles_divided,
    case_splits,
    exponents_merged,
    inverses_restated,
    products_aligned,
)
from quod.prove.algebra.spectrum import decomposed
from quod.prove.algebra.words import as_sum, written_size
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import ONE, relation
from quod.tree.node import Node, Shape
from quod.tree.walk import has_moments, negation, substitute, subtrees

_DEPTH = 5
_MOST_WRITTEN_ENTRIES = 20


def decide(goal: Node, scope: Scope) -> bool:
    difference = build.sub(*goal.args)
    arrays = any(part.shape for part in subtrees(difference))
    try:
        if _is_zero(algebra_of(scope), difference, _DEPTH):
            scope.cite("matrix algebra" if arrays and difference.shape else "algebra")
            return True
    except Undefined:
        pass
    return False


def _is_zero(algebra: Algebra, node: Node, depth: int) -> bool:
    return _vanishes(algebra, algebra.of(node), node.shape, depth)


def _vanishes(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool:
    poly = cleared(algebra, poly)[0]
    if not poly or not depth:
        return not poly
    rules = algebra.scope.attempt.rules
    start = len(rules)
    for move in _MOVES:
        verdict = move(algebra, poly, shape, depth - 1)
        if verdict:
            return True
        del rules[start:]
        if verdict is not None:
            return False
    return False


def _by_blocks(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    rows, columns = (partition_at(poly, shape[end], end) if shape else None for end in (0, -1))
    if not (rows or columns):
        return None
    rows, columns = rows or shape[:1], columns or shape[1:]
    return all(
        _vanishes(algebra, piece, build.shape_of(height, width), depth)
        for height, row in zip(rows, pieces(algebra, poly, rows, columns), strict=True)
        for width, piece in zip(columns, row, strict=True)
    )


def _by_clearing_inverses(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    """A matrix is zero if its product with an invertible one is."""
    pending, tried = [poly], 0
    while pending and tried < 12:
        current = pending.pop(0)
        for end in (0, -1):
            for letter in dict.fromkeys(word[end] for _, word in current if word):
                if upright(letter).op == "inverse":
                    tried += 1
                    product = cleared(algebra, multiplied_out(algebra, current, letter, end))[0]
                    if not product:
                        algebra.scope.cite("multiplying by an invertible matrix")
                        return True
                    pending.append(product)
        pending.sort(key=len)
    return None


def _by_restating(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    for restate in (inverses_restated, products_aligned, angles_divided) if depth >= _DEPTH - 1 else ():
        if (other := restate(algebra, poly, shape)) and _is_zero(algebra, other, depth):
            return True
    return None


def _by_exponents(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    merged = exponents_merged(algebra, poly, lambda gap: _vanishes(algebra, gap, (), min(depth, 2)))
    return vanishes(algebra, merged) or None


def _by_completion(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    node = to_node(poly, shape)
    return any(vanishes(wiser, wiser.of(node)) for wiser in completions(algebra, poly)) or None


def _by_spectrum(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    node = to_node(poly, shape)
    roots = any(part.op == "matrix_power" for part in subtrees(node))
    scope = decomposed(node, algebra.scope, undeclared=roots) if depth >= _DEPTH - 2 else None
    return (scope and _is_zero(algebra.within(scope), node, _DEPTH - 2)) or None


def _by_entries(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    if not shape:
        return None
    letters = [letter for word in words_in(algebra, poly) for letter in word]
    indexed = any(as_sum(x) or upright(x).op in ("column", "cases", "ones") for x in letters)
    if not (
        indexed or all(map(written_size, shape)) or any(fact.op == "forall" for fact in algebra.scope.facts)
    ):
        return None
    inner, places = algebra, []
    for size in (size for size in shape if size != ONE):
        inner, index = inner.index(ONE, size)
        places.append(index)
    algebra.scope.cite("entry by entry")
    return _is_zero(inner, build.entry(to_node(poly, shape), *places), depth) or None


def _by_writing_out(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    """Arrays of a small known size, as tables of their entries."""
    node, scope = to_node(poly, shape), algebra.scope
    whole = {part.name: part for word in words_in(algebra, poly) for x in word for part in subtrees(x)}
    whole |= {part.name: part for atom in atoms(poly) if atom.op == "det" for part in subtrees(atom)}
    tables = {}
    for name, symbol in whole.items():
        if symbol.op == "symbol" and symbol.shape and name in scope.symbols and not name.endswith("_"):
            rows, columns = map(written_size, symbol.shape)
            if 0 < rows * columns <= _MOST_WRITTEN_ENTRIES:
                tables[name] = build.block(
                    [[build.entry(symbol, i + 1, j + 1) for j in range(columns)] for i in range(rows)]
                )
    if not tables or depth < _DEPTH - 2:
        return None
    equations = (substitute(fact, tables) for fact in scope.facts if fact.op == "eq" and fact.args[0].shape)
    inner = algebra.within(scope.assuming(*equations))
    written = inner.of(substitute(node, tables))
    return (written != poly and _vanishes(inner, written, shape, min(depth, _DEPTH - 3))) or None


def _by_cases(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    node, scope = to_node(poly, shape), algebra.scope
    for options in case_splits(algebra, poly):
        if not (scope.is_random(options[0]) and has_moments(node)):
            scope.cite("cases")
            possible = (option for option in options if not scope.evident(negation(option)))
            return (
                all(_is_zero(algebra.within(scope.assuming(case)), node, depth) for case in possible) or None
            )
    return None


def _by_indices(algebra: Algebra, poly: Poly, shape: Shape, depth: int) -> bool | None:
    if shape or not any(indices.opened(algebra, atom) for atom in atoms(poly)):
        return None
    has_sums = any(part.op in ("sum", "tabulate") for atom in atoms(poly) for part in subtrees(atom))
    if not has_sums and not any(fact.op in ("forall", "or") for fact in algebra.scope.facts):
        return None
    sums = indices.multiple_sums(algebra, poly)
    return (sums is not None and all(_sum_vanishes(algebra, *pair) for pair in sums)) or None


def _sum_vanishes(algebra: Algebra, scope: Scope, term: indices.Term) -> bool:
    scope.cite("comparing sums term by term")
    inner = algebra.within(scope)
    body = inner.of(term.body)
    if vanishes(inner, body):
        return True
    if not term.indices:
        return False
    if any(atom.op == "indicator" for atom in atoms(body)):
        again = indices.Term(term.indices, to_node(inner.of(indices.one_way(inner, to_node(body)))))
        if vanishes(algebra, algebra.of(again.summed())):
            return True
    # A sum left in the body would only bring the same question back.
    if any(k > 0 and indices.opened(inner, atom) for factors, _ in body for atom, k in factors):
        return False
    return scope.holds(relation("eq", to_node(body), 0))


# Each gives True if it shows zero, False if no later move can, and otherwise None.
_MOVES: tuple[Callable[[Algebra, Poly, Shape, int], bool | None], ...] = (
    _by_blocks,
    _by_clearing_inverses,
    _by_exponents,
    _by_restating,
    _by_spectrum,
    _by_completion,
    _by_cases,
    _by_writing_out,
    _by_entries,
    _by_indices,
)
