"""The structure of a square matrix in normal form, as inverses, powers and determinants need it."""

from functools import cache

from quod.prove.algebra.blocks import partition_at, pieces
from quod.prove.algebra.core import Algebra
from quod.prove.algebra.polynomial import (
    Poly,
    Word,
    accumulate,
    by_word,
    constant,
    of_word,
    scaled,
    to_node,
    upright,
)
from quod.prove.algebra.powers import whole_power
from quod.prove.algebra.words import (
    flipped,
    of_letters,
    word_key,
)
from quod.tree import build
from quod.tree.build import ONE, add, mul
from quod.tree.node import Node
from quod.tree.walk import instance


def is_invertible(algebra: Algebra, matrix: Node) -> bool:
    if not matrix.shape:
        return algebra.evidently("ne", matrix)
    return algebra.scope.evident(build.has_property("invertible", matrix))


def square_segments(word: Word) -> list[Word]:
    cuts = [k for k, letter in enumerate(word) if letter.shape[0] == word[0].shape[0]]
    return [word[start:end] for start, end in zip(cuts, [*cuts[1:], len(word)], strict=True)]


def is_orthogonal(algebra: Algebra, letter: Node) -> bool:
    square = letter.shape[0] == letter.shape[1]
    return square and of_letters(algebra, (flipped(algebra, letter), letter)) == constant(1)


def as_conjugate(algebra: Algebra, poly: Poly, size: Node) -> tuple[Node, Node] | None:
    """U and M, where the matrix is U M Uᵀ for an orthogonal U."""
    words = [word for _, word in poly if word]
    outer = words[0][0] if words else ONE
    if not words or any(len(w) < 3 or w[0] != outer or w[-1] != flipped(algebra, outer) for w in words):
        return None
    if not is_orthogonal(algebra, outer):
        return None
    return outer, to_node({(f, word[1:-1]): value for (f, word), value in poly.items()}, (size, size))


def diagonal_entry(algebra: Algebra, poly: Poly) -> tuple[Node, Node] | None:
    """Of a diagonal matrix: an index, and the entry there."""
    if any([letter.op for letter in word] not in ([], ["diag"]) for _, word in poly):
        return None
    index = algebra.scope.fresh()[1]
    entries = (
        mul(to_node(c), *(instance(d.args[0], index) for d in word)) for word, c in by_word(poly).items()
    )
    return index, add(*entries)


def through_diagonal(algebra: Algebra, poly: Poly, size: Node, exponent: Node) -> Poly | None:
    if conjugated := as_conjugate(algebra, poly, size):
        outer, inner = conjugated
        return algebra.of(mul(outer, build.power(inner, exponent), build.transpose(outer)))
    if diagonal := diagonal_entry(algebra, poly):
        return algebra.of(build.diag(build.tabulate(diagonal[0], size, build.power(diagonal[1], exponent))))
    return None


def monic(algebra: Algebra, poly: Poly) -> tuple[Poly, Poly]:
    """A number, and what it multiplies: where possible, the greatest word has the coefficient 1."""
    groups = by_word(poly)
    scale = next(iter(groups.values()))
    if len(groups) == 1:
        return scale, of_word(next(iter(groups)))
    if not algebra.is_nonzero(scale):
        return constant(1), poly
    return scale, algebra.times(whole_power(algebra, scale, -1), poly)


def as_blocks(algebra: Algebra, poly: Poly, size: Node) -> list[list[Node]] | None:
    partition = partition_at(poly, size, 0) or partition_at(poly, size, -1)
    if not partition:
        return None
    return [
        [to_node(piece, build.shape_of(height, width)) for piece, width in zip(row, partition, strict=True)]
        for row, height in zip(pieces(algebra, poly, partition, partition), partition, strict=True)
    ]


def orientation(matrix: Node) -> tuple[int, str]:
    return matrix.key.count("transpose"), matrix.key


def turn_key(turn: Word) -> tuple[object, ...]:
    return upright(turn[0]).op != "inverse", turn[0].op != "transpose", word_key(turn)


def laplace(algebra: Algebra, entries: list[list[Node]]) -> Poly:
    @cache
    def minor(columns: tuple[int, ...]) -> Poly:
        total: Poly = {}
        for position, column in enumerate(columns):
            if value := algebra.of(entries[-len(columns)][column]):
                rest = minor(columns[:position] + columns[position + 1 :])
                accumulate(total, algebra.times(value, rest), (-1) ** position)
        return total if columns else constant(1)

    return minor(tuple(range(len(entries))))


def inverse_count(poly: Poly) -> int:
    return len({letter for _, word in poly for letter in word if upright(letter).op == "inverse"})


def outer_term(algebra: Algebra, poly: Poly, size: Node) -> tuple[Node, Node, Node] | None:
    """A, u and vᵀ, where the matrix is A + u vᵀ and A is invertible."""
    for word, coefficient in by_word(poly).items():
        cut = next((k for k, letter in enumerate(word) if letter.shape[0] == ONE), 0)
        rest = {monomial: value for monomial, value in poly.items() if monomial[1] != word}
        if not cut or not rest:
            continue
        # The sign that made the greatest word positive may have turned the rest negative.
        matrix, opposite = (to_node(p, (size, size)) for p in (rest, scaled(rest, -1)))
        if is_invertible(algebra, matrix) or is_invertible(algebra, opposite):
            return matrix, mul(to_node(coefficient), *word[:cut]), mul(*word[cut:])
    return None
