"""Inverses and powers of matrices."""

from math import floor

from quod.prove.algebra.core import Algebra
from quod.prove.algebra.polynomial import (
    UNIT,
    Poly,
    Undefined,
    by_word,
    constant,
    constant_value,
    minus,
    plus,
    to_node,
    upright,
)
from quod.prove.algebra.powers import whole_power
from quod.prove.algebra.squares import (
    as_blocks,
    inverse_count,
    is_invertible,
    is_orthogonal,
    laplace,
    monic,
    orientation,
    outer_term,
    square_segments,
    through_diagonal,
    turn_key,
)
from quod.prove.algebra.words import (
    inverted,
    multiply,
    of_letters,
    rotations,
    transposed,
)
from quod.tree import build
from quod.tree.build import add, mul, neg, sub
from quod.tree.node import Node

_HIGHEST_WRITTEN_POWER = 64


def inverse(algebra: Algebra, node: Node) -> Poly:
    poly, size = algebra.of(node.args[0]), node.shape[0]
    if not poly:
        raise Undefined
    if (blocks := as_blocks(algebra, poly, size)) and (found := _block_inverse(algebra, blocks)):
        return algebra.of(found)
    scale, poly = monic(algebra, poly)
    return algebra.times(whole_power(algebra, scale, -1), _monic_inverse(algebra, poly, size))


def _monic_inverse(algebra: Algebra, poly: Poly, size: Node) -> Poly:
    word = next(iter(poly))[1]
    if len(poly) == 1:
        if not word:
            return constant(1)
        if len(segments := square_segments(word)) > 1:
            algebra.scope.cite("the inverse of a product")
            return algebra.of(mul(*(build.inverse(mul(*segment)) for segment in reversed(segments))))
        if len(word) == 1 and upright(word[0]).op == "inverse":
            return inverted(algebra, word[0])
        if len(word) == 1 and is_orthogonal(algebra, word[0]):
            return transposed(algebra, poly)
    if (found := through_diagonal(algebra, poly, size, build.MINUS_ONE)) is not None:
        return found
    if update := outer_term(algebra, poly, size):
        algebra.scope.cite("the Sherman-Morrison formula")
        base, column, row = build.inverse(update[0]), update[1], update[2]
        change = build.divide(mul(base, column, mul(row, base)), add(1, mul(row, base, column)))
        return algebra.of(sub(base, change))
    matrix, mirror = (to_node(p, (size, size)) for p in (poly, transposed(algebra, poly)))
    if orientation(mirror) < orientation(matrix):
        return of_letters(algebra, (build.transpose(build.inverse(mirror)),))
    return of_letters(algebra, (build.inverse(matrix),))


def multiplied_out(algebra: Algebra, poly: Poly, letter: Node, end: int) -> Poly:
    """Times the matrix that the letter inverts, at the left (`end` 0) or the right (-1)."""
    near = {m: value for m, value in poly.items() if m[1] and m[1][end] == letter}
    stripped = {(f, word[:-1] if end else word[1:]): value for (f, word), value in near.items()}
    pair = inverted(algebra, letter), minus(poly, near)
    return plus(stripped, multiply(algebra, *(pair[::-1] if end else pair)))


def restated(algebra: Algebra, letter: Node) -> Node | None:
    """An inverse in terms of a more canonical one."""
    poly = algebra.of(letter.args[0])
    for end in (0, -1):
        for inner in dict.fromkeys(
            word[end] for _, word in poly if word and upright(word[end]).op == "inverse"
        ):
            product = multiplied_out(algebra, poly, inner, end)
            if inverse_count(product) < inverse_count(poly):
                pair = (
                    build.inverse(to_node(product, letter.shape)),
                    to_node(inverted(algebra, inner), letter.shape),
                )
                return mul(*(pair[::-1] if end else pair))
    return _pushed_through(algebra, letter)


def _pushed_through(algebra: Algebra, letter: Node) -> Node | None:
    """(AB + tI)⁻¹ in terms of (BA + tI)⁻¹, where that is the canonical order."""
    groups = by_word(algebra.of(letter.args[0]))
    if list(groups)[1:] != [()] or not algebra.is_nonzero(groups[()]):
        return None
    (word, weight), (_, shift) = groups.items()
    turns = rotations(word)
    cut = turns.index(min(turns, key=turn_key))
    if not cut:
        return None
    left, right, t = mul(to_node(weight), *word[:cut]), mul(*word[cut:]), to_node(shift)
    turned = build.inverse(add(mul(right, left), mul(t, build.identity(right.shape[0]))))
    return build.divide(sub(build.identity(letter.shape[0]), mul(left, mul(turned, right))), t)


def _block_inverse(algebra: Algebra, blocks: list[list[Node]]) -> Node | None:
    if not any(part.shape for row in blocks for part in row):
        algebra.scope.cite("the inverse by cofactors")
        span = range(len(blocks))
        minors = [[[r[:i] + r[i + 1 :] for r in blocks[:j] + blocks[j + 1 :]] for j in span] for i in span]
        cofactors = [
            [mul((-1) ** (i + j), to_node(laplace(algebra, minors[i][j]))) for j in span] for i in span
        ]
        return build.divide(build.block(cofactors), to_node(laplace(algebra, blocks)))
    if len(blocks) != 2:
        return None
    (a, b), (c, d) = blocks
    triangular = not algebra.of(b) or not algebra.of(c)
    swapped = not (triangular or is_invertible(algebra, a))
    if swapped:
        if not is_invertible(algebra, d):
            return None
        a, b, c, d = d, c, b, a
    algebra.scope.cite("block inversion by the Schur complement")
    pivot = build.inverse(a)
    schur = build.inverse(sub(d, mul(c, pivot, b)))
    rows = [
        [add(pivot, mul(pivot, b, schur, c, pivot)), neg(mul(pivot, b, schur))],
        [neg(mul(schur, c, pivot)), schur],
    ]
    return build.block([row[::-1] for row in rows[::-1]] if swapped else rows)


def matrix_power(algebra: Algebra, node: Node) -> Poly:
    matrix, exponent = algebra.simplified(node.args[0]), algebra.of(node.args[1])
    value = constant_value(exponent)
    if value is not None and value < 0:
        return algebra.of(build.inverse(build.power(matrix, -value)))
    if value is not None and value.denominator == 1 and value <= _HIGHEST_WRITTEN_POWER:
        return multiply(algebra, constant(1), *[algebra.of(matrix)] * int(value))
    if (found := through_diagonal(algebra, algebra.of(matrix), node.shape[0], to_node(exponent))) is not None:
        return found
    whole = floor(exponent.get(UNIT, 0))
    rest = minus(exponent, constant(whole))
    if 0 < whole <= _HIGHEST_WRITTEN_POWER and algebra.evidently("ge", rest):
        return algebra.of(mul(build.power(matrix, to_node(rest)), *[matrix] * whole))
    if whole >= 0 and value is None and len(exponent) > 1:
        parts = [to_node({monomial: weight}) for monomial, weight in exponent.items()]
        if all(algebra.evidently("ge", part) and algebra.is_integer(algebra.of(part)) for part in parts):
            return algebra.of(mul(*(build.power(matrix, part) for part in parts)))
    mirror = algebra.simplified(build.transpose(matrix))
    if orientation(mirror) < orientation(matrix):
        return algebra.of(build.transpose(build.power(mirror, to_node(exponent))))
    return of_letters(algebra, (build.power(matrix, to_node(exponent)),))
