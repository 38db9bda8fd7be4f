"""Inverses, powers, determinants and ranks."""

from functools import cache
from math import floor

from quod.prove.algebra.blocks import partition_at, pieces
from quod.prove.algebra.core import Algebra
from quod.prove.algebra.polynomial import (
    UNIT,
    Poly,
    Undefined,
    Word,
    accumulate,
    by_word,
    constant,
    constant_value,
    minus,
    of_word,
    plus,
    to_node,
    upright,
)
from quod.prove.algebra.powers import whole_power
from quod.prove.algebra.words import (
    flipped,
    inverted,
    multiply,
    of_letters,
    reduced,
    reversed_word,
    rotations,
    transposed,
    word_key,
)
from quod.tree import build
from quod.tree.build import ONE, add, mul, neg, sub
from quod.tree.node import Node
from quod.tree.walk import instance

_HIGHEST_WRITTEN_POWER = 64


def is_invertible(algebra: Algebra, matrix: Node) -> bool:
    if not matrix.shape:
        return algebra.evidently("ne", matrix)
    return algebra.scope.evident(build.has_property("invertible", matrix))


def _square_segments(word: Word) -> list[Word]:
    cuts = [k for k, letter in enumerate(word) if letter.shape[0] == word[0].shape[0]]
    return [word[start:end] for start, end in zip(cuts, [*cuts[1:], len(word)], strict=True)]


def _is_orthogonal(algebra: Algebra, letter: Node) -> bool:
    square = letter.shape[0] == letter.shape[1]
    return square and of_letters(algebra, (flipped(algebra, letter), letter)) == constant(1)


def _conjugated(algebra: Algebra, poly: Poly, size: Node) -> tuple[Node, Node] | None:
    """U and M, where the matrix is U M Uᵀ for an orthogonal U."""
    words = [word for _, word in poly if word]
    outer = words[0][0] if words else ONE
    if not words or any(len(w) < 3 or w[0] != outer or w[-1] != flipped(algebra, outer) for w in words):
        return None
    if not _is_orthogonal(algebra, outer):
        return None
    return outer, to_node({(f, word[1:-1]): value for (f, word), value in poly.items()}, (size, size))


def _diagonal_entry(algebra: Algebra, poly: Poly) -> tuple[Node, Node] | None:
    """Of a diagonal matrix: an index, and the entry there."""
    if any([letter.op for letter in word] not in ([], ["diag"]) for _, word in poly):
        return None
    index = algebra.scope.fresh()[1]
    entries = (
        mul(to_node(c), *(instance(d.args[0], index) for d in word)) for word, c in by_word(poly).items()
    )
    return index, add(*entries)


def _through_diagonal(algebra: Algebra, poly: Poly, size: Node, exponent: Node) -> Poly | None:
    if conjugated := _conjugated(algebra, poly, size):
        outer, inner = conjugated
        return algebra.of(mul(outer, build.power(inner, exponent), build.transpose(outer)))
    if diagonal := _diagonal_entry(algebra, poly):
        return algebra.of(build.diag(build.tabulate(diagonal[0], size, build.power(diagonal[1], exponent))))
    return None


def _monic(algebra: Algebra, poly: Poly) -> tuple[Poly, Poly]:
    """A number, and what it multiplies: where possible, the greatest word has the coefficient 1."""
    groups = by_word(poly)
    scale = next(iter(groups.values()))
    if len(groups) == 1:
        return scale, of_word(next(iter(groups)))
    if not algebra.is_nonzero(scale):
        return constant(1), poly
    return scale, algebra.times(whole_power(algebra, scale, -1), poly)


def _blocks(algebra: Algebra, poly: Poly, size: Node) -> list[list[Node]] | None:
    partition = partition_at(poly, size, 0) or partition_at(poly, size, -1)
    if not partition:
        return None
    return [
        [to_node(piece, build.shape_of(height, width)) for piece, width in zip(row, partition, strict=True)]
        for row, height in zip(pieces(algebra, poly, partition, partition), partition, strict=True)
    ]


def inverse(algebra: Algebra, node: Node) -> Poly:
    poly, size = algebra.of(node.args[0]), node.shape[0]
    if not poly:
        raise Undefined
    if (blocks := _blocks(algebra, poly, size)) and (found := _block_inverse(algebra, blocks)):
        return algebra.of(found)
    scale, poly = _monic(algebra, poly)
    return algebra.times(whole_power(algebra, scale, -1), _monic_inverse(algebra, poly, size))


def _monic_inverse(algebra: Algebra, poly: Poly, size: Node) -> Poly:
    word = next(iter(poly))[1]
    if len(poly) == 1:
        if not word:
            return constant(1)
        if len(segments := _square_segments(word)) > 1:
            algebra.scope.cite("the inverse of a product")
            return algebra.of(mul(*(build.inverse(mul(*segment)) for segment in reversed(segments))))
        if len(word) == 1 and upright(word[0]).op == "inverse":
            return inverted(algebra, word[0])
        if len(word) == 1 and _is_orthogonal(algebra, word[0]):
            return transposed(algebra, poly)
    if (found := _through_diagonal(algebra, poly, size, build.MINUS_ONE)) is not None:
        return found
    matrix, mirror = (to_node(p, (size, size)) for p in (poly, transposed(algebra, poly)))
    if _orientation(mirror) < _orientation(matrix):
        return of_letters(algebra, (build.transpose(build.inverse(mirror)),))
    return of_letters(algebra, (build.inverse(matrix),))


def _orientation(matrix: Node) -> tuple[int, str]:
    return matrix.key.count("transpose"), matrix.key


def pushed_through(algebra: Algebra, letter: Node) -> Node | None:
    """(AB + tI)⁻¹ in terms of (BA + tI)⁻¹, where that is the canonical order."""
    groups = by_word(algebra.of(letter.args[0]))
    if list(groups)[1:] != [()] or not algebra.is_nonzero(groups[()]):
        return None
    (word, weight), (_, shift) = groups.items()
    turns = rotations(word)
    cut = turns.index(min(turns, key=_turn_key))
    if not cut:
        return None
    left, right, t = mul(to_node(weight), *word[:cut]), mul(*word[cut:]), to_node(shift)
    turned = build.inverse(add(mul(right, left), mul(t, build.identity(right.shape[0]))))
    return build.divide(sub(build.identity(letter.shape[0]), mul(left, mul(turned, right))), t)


def _turn_key(turn: Word) -> tuple[object, ...]:
    return upright(turn[0]).op != "inverse", turn[0].op != "transpose", word_key(turn)


def _block_inverse(algebra: Algebra, blocks: list[list[Node]]) -> Node | None:
    if not any(part.shape for row in blocks for part in row):
        algebra.scope.cite("the inverse by cofactors")
        span = range(len(blocks))
        minors = [[[r[:i] + r[i + 1 :] for r in blocks[:j] + blocks[j + 1 :]] for j in span] for i in span]
        cofactors = [
            [mul((-1) ** (i + j), to_node(_laplace(algebra, minors[i][j]))) for j in span] for i in span
        ]
        return build.divide(build.block(cofactors), to_node(_laplace(algebra, blocks)))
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


def _laplace(algebra: Algebra, entries: list[list[Node]]) -> Poly:
    @cache
    def minor(columns: tuple[int, ...]) -> Poly:
        total: Poly = {}
        for position, column in enumerate(columns):
            if value := algebra.of(entries[-len(columns)][column]):
                rest = minor(columns[:position] + columns[position + 1 :])
                accumulate(total, algebra.times(value, rest), (-1) ** position)
        return total if columns else constant(1)

    return minor(tuple(range(len(entries))))


def matrix_power(algebra: Algebra, node: Node) -> Poly:
    matrix, exponent = algebra.simplified(node.args[0]), algebra.of(node.args[1])
    value = constant_value(exponent)
    if value is not None and value < 0:
        return algebra.of(build.inverse(build.power(matrix, -value)))
    if value is not None and value.denominator == 1 and value <= _HIGHEST_WRITTEN_POWER:
        return multiply(algebra, constant(1), *[algebra.of(matrix)] * int(value))
    if (
        found := _through_diagonal(algebra, algebra.of(matrix), node.shape[0], to_node(exponent))
    ) is not None:
        return found
    whole = floor(exponent.get(UNIT, 0))
    rest = minus(exponent, constant(whole))
    if 0 < whole <= _HIGHEST_WRITTEN_POWER and algebra.evidently("ge", rest):
        return algebra.of(mul(build.power(matrix, to_node(rest)), *[matrix] * whole))
    if whole >= 0 and value is None and len(exponent) > 1:
        parts = [to_node({monomial: weight}) for monomial, weight in exponent.items()]
        if all(algebra.evidently("ge", part) and algebra.is_integer(algebra.of(part)) for part in parts):
            return algebra.of(mul(*(build.power(matrix, part) for part in parts)))
    return of_letters(algebra, (build.power(matrix, to_node(exponent)),))


def rank(algebra: Algebra, node: Node) -> Poly:
    matrix = node.args[0]
    for name, size in zip(("full row rank", "full column rank"), build.dimensions(matrix), strict=True):
        if matrix.shape and algebra.scope.evident(build.has_property(name, matrix)):
            return algebra.of(size)
    poly = algebra.of(matrix)
    if not poly:
        return {}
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
    return algebra.atom(build.rank(min(mirrored, key=_orientation)))


def det(algebra: Algebra, node: Node) -> Poly:
    """Canonical where it can be: split at square factors, and with no inverse that can be multiplied away."""
    poly = algebra.of(node.args[0])
    if not node.args[0].shape or not poly:
        return poly
    size = node.args[0].shape[0]
    algebra.scope.cite("laws of determinants")
    if (blocks := _blocks(algebra, poly, size)) and (found := _block_det(algebra, blocks)):
        return algebra.of(found)
    scale, poly = _monic(algebra, poly)
    factor = algebra.of(build.power(to_node(scale), size))
    if found := _simpler_det(algebra, poly, size):
        return algebra.times(factor, algebra.of(found))
    mirrored = (to_node(p, (size, size)) for p in (poly, transposed(algebra, poly)))
    return algebra.times(factor, algebra.atom(build.det(min(mirrored, key=_orientation))))


def _block_det(algebra: Algebra, blocks: list[list[Node]]) -> Node | None:
    if not any(part.shape for row in blocks for part in row):
        return to_node(_laplace(algebra, blocks))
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
    shape, groups = (size, size), by_word(poly)
    words = list(groups)
    if words == [()]:
        return ONE
    if conjugated := _conjugated(algebra, poly, size):
        return build.det(conjugated[1])
    if diagonal := _diagonal_entry(algebra, poly):
        return build.over("product", diagonal[0], 1, size, diagonal[1])
    if len(words) == 1 and len(segments := _square_segments(words[0])) > 1:
        return mul(*(build.det(mul(*segment)) for segment in segments))
    if len(words) == len(words[0]) == 1 and words[0][0].op == "matrix_power":
        return build.power(build.det(words[0][0].args[0]), words[0][0].args[1])
    for side in (poly, transposed(algebra, poly)):
        if found := _left_factor(algebra, side, size):
            return found
    for word, coefficient in groups.items():
        rest = to_node({m: value for m, value in poly.items() if m[1] != word}, shape)
        cut = next((k for k, letter in enumerate(word) if letter.shape[0] == ONE), 0)
        if cut and len(words) > 1 and is_invertible(algebra, rest):
            algebra.scope.cite("the matrix determinant lemma")
            update = mul(to_node(coefficient), *word[cut:], build.inverse(rest), *word[:cut])
            return mul(build.det(rest), add(1, update))
    return _sylvester(algebra, groups, size) if words[1:] == [()] else None


def _left_factor(algebra: Algebra, poly: Poly, size: Node) -> Node | None:
    shape, words = (size, size), [word for _, word in poly]
    for word in words:
        if word and upright(word[0]).op == "inverse":
            matrix = inverted(algebra, word[0])
            product = multiply(algebra, matrix, poly)
            if _inverses(product) < _inverses(poly):
                return build.divide(build.det(to_node(product, shape)), build.det(to_node(matrix, shape)))
    first = words[0][:1]
    if len(set(words)) > 1 and first and first[0].shape == shape and all(word[:1] == first for word in words):
        rest = reduced(algebra, {(f, word[1:]): value for (f, word), value in poly.items()})
        return mul(build.det(first[0]), build.det(to_node(rest, shape)))
    return None


def _inverses(poly: Poly) -> int:
    return len({letter for _, word in poly for letter in word if upright(letter).op == "inverse"})


def _sylvester(algebra: Algebra, groups: dict[Word, Poly], size: Node) -> Node | None:
    """det(t I + AB) is det(t I + BA), up to a power of t."""
    (word, weight), (_, shift) = groups.items()
    turns = rotations(word) + rotations(reversed_word(algebra, word))
    turns = [turn for turn in turns if turn[0].shape[0] == size or algebra.is_nonzero(shift)]
    best = min(turns, key=_turn_key)
    if word in (best, reversed_word(algebra, best)):
        return None
    algebra.scope.cite("Sylvester's determinant identity")
    other = best[0].shape[0]
    turned = plus(shift, algebra.times(weight, of_letters(algebra, best)))
    return mul(
        build.power(to_node(shift), sub(size, other)),
        build.det(to_node(turned, build.shape_of(other, other))),
    )
