"""Determinants and ranks."""

from flint import fmpq, fmpq_mat

from quod.prove.algebra.blocks import pieces
from quod.prove.algebra.core import Algebra
from quod.prove.algebra.polynomial import (
    Poly,
    Word,
    by_word,
    constant,
    constant_value,
    plus,
    to_node,
    upright,
)
from quod.prove.algebra.squares import (
    as_blocks,
    as_conjugate,
    diagonal_entry,
    inverse_count,
    is_invertible,
    laplace,
    monic,
    orientation,
    outer_term,
    square_segments,
    turn_key,
)
from quod.prove.algebra.words import (
    inverted,
    multiply,
    of_letters,
    reduced,
    reversed_word,
    rotations,
    transposed,
    written_size,
)
from quod.tree import build
from quod.tree.build import ONE, add, mul, sub
from quod.tree.node import Node, Shape


def rank(algebra: Algebra, node: Node) -> Poly:
    matrix = node.args[0]
    for name, size in zip(("full row rank", "full column rank"), build.dimensions(matrix), strict=True):
        if matrix.shape and algebra.scope.evident(build.has_property(name, matrix)):
            return algebra.of(size)
    poly = algebra.of(matrix)
    if not poly:
        return {}
    if (entries := _numbers(algebra, poly, matrix.shape)) is not None:
        return constant(entries.rank())
    (factors, word), *others = poly
    if not others and not factors and len(word) > 1:
        half = word[: len(word) // 2]
        if word == half + reversed_word(algebra, half):
            algebra.scope.cite("a Gram matrix has the rank of its factor")
            return algebra.of(build.rank(mul(*half)))
        for end, rest in ((word[0], word[1:]), (word[-1], word[:-1])):
            if end.shape[0] == end.shape[1] and is_invertible(algebra, end):
                return algebra.of(build.rank(mul(*rest)))
    mirrored = algebra.simplified(matrix), algebra.simplified(build.transpose(matrix))
    return algebra.atom(build.rank(min(mirrored, key=orientation)))


def _numbers(algebra: Algebra, poly: Poly, shape: Shape) -> fmpq_mat | None:
    sizes = [(ONE,) * written_size(size) for size in shape]
    if not sizes or not all(sizes):
        return None
    values = [constant_value(piece) for row in pieces(algebra, poly, *sizes) for piece in row]
    known = [fmpq(value.numerator, value.denominator) for value in values if value is not None]
    return fmpq_mat(*map(len, sizes), known) if len(known) == len(values) else None


def det(algebra: Algebra, node: Node) -> Poly:
    """Canonical where it can be: split at square factors, and with no inverse that can be multiplied away."""
    poly = algebra.of(node.args[0])
    if not node.args[0].shape or not poly:
        return poly
    size = node.args[0].shape[0]
    algebra.scope.cite("laws of determinants")
    if (blocks := as_blocks(algebra, poly, size)) and (found := _block_det(algebra, blocks)):
        return algebra.of(found)
    scale, poly = monic(algebra, poly)
    factor = algebra.of(build.power(to_node(scale), size))
    if found := _simpler_det(algebra, poly, size):
        return algebra.times(factor, algebra.of(found))
    mirrored = (to_node(p, (size, size)) for p in (poly, transposed(algebra, poly)))
    return algebra.times(factor, algebra.atom(build.det(min(mirrored, key=orientation))))


def _block_det(algebra: Algebra, blocks: list[list[Node]]) -> Node | None:
    if not any(part.shape for row in blocks for part in row):
        return to_node(laplace(algebra, blocks))
    if len(blocks) != 2:
        return None
    (a, b), (c, d) = blocks
    if not algebra.of(b) or not algebra.of(c):
        return mul(build.det(a), build.det(d))
    for pivot, right, left, other in ((a, b, c, d), (d, c, b, a)):
        if is_invertible(algebra, pivot):
            algebra.scope.cite("the Schur complement")
            return mul(build.det(pivot), build.det(sub(other, mul(left, build.inverse(pivot), right))))
    return None


def _simpler_det(algebra: Algebra, poly: Poly, size: Node) -> Node | None:
    groups = by_word(poly)
    words = list(groups)
    if words == [()]:
        return ONE
    if conjugated := as_conjugate(algebra, poly, size):
        return build.det(conjugated[1])
    if diagonal := diagonal_entry(algebra, poly):
        return build.over("product", diagonal[0], 1, size, diagonal[1])
    if len(words) == 1 and len(segments := square_segments(words[0])) > 1:
        return mul(*(build.det(mul(*segment)) for segment in segments))
    if len(words) == len(words[0]) == 1 and words[0][0].op == "matrix_power":
        return build.power(build.det(words[0][0].args[0]), words[0][0].args[1])
    for side in (poly, transposed(algebra, poly)):
        if found := _left_factor(algebra, side, size):
            return found
    if update := outer_term(algebra, poly, size):
        algebra.scope.cite("the matrix determinant lemma")
        rest, column, row = update
        return mul(build.det(rest), add(1, mul(row, build.inverse(rest), column)))
    return _sylvester(algebra, groups, size) if words[1:] == [()] else None


def _left_factor(algebra: Algebra, poly: Poly, size: Node) -> Node | None:
    shape, words = (size, size), [word for _, word in poly]
    for word in words:
        if word and upright(word[0]).op == "inverse":
            matrix = inverted(algebra, word[0])
            product = multiply(algebra, matrix, poly)
            if inverse_count(product) < inverse_count(poly):
                return build.divide(build.det(to_node(product, shape)), build.det(to_node(matrix, shape)))
    first = words[0][:1]
    if len(set(words)) > 1 and first and first[0].shape == shape and all(word[:1] == first for word in words):
        rest = reduced(algebra, {(f, word[1:]): value for (f, word), value in poly.items()})
        return mul(build.det(first[0]), build.det(to_node(rest, shape)))
    return None


def _sylvester(algebra: Algebra, groups: dict[Word, Poly], size: Node) -> Node | None:
    """det(t I + AB) is det(t I + BA), up to a power of t."""
    (word, weight), (_, shift) = groups.items()
    turns = rotations(word) + rotations(reversed_word(algebra, word))
    turns = [turn for turn in turns if turn[0].shape[0] == size or algebra.is_nonzero(shift)]
    best = min(turns, key=turn_key)
    if word in (best, reversed_word(algebra, best)):
        return None
    algebra.scope.cite("Sylvester's determinant identity")
    other = best[0].shape[0]
    turned = plus(shift, algebra.times(weight, of_letters(algebra, best)))
    return mul(
        build.power(to_node(shift), sub(size, other)),
        build.det(to_node(turned, build.shape_of(other, other))),
    )
