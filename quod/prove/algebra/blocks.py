"""Matrices written by entries or by blocks."""

from collections.abc import Sequence

from quod.prove.algebra.core import Algebra
from quod.prove.algebra.polynomial import (
    Poly,
    accumulate,
    constant,
    is_unit,
    of_word,
    plus,
    unit_vector,
    upright,
)
from quod.prove.algebra.words import is_injection, multiply, partition_of, transposed, written_size
from quod.tree import build
from quod.tree.node import Node

Partition = tuple[Node, ...]


def injections(algebra: Algebra, partition: Sequence[Node]) -> list[Poly]:
    """For each part, the matrix that places it in the whole."""
    whole = build.total_size(partition)
    if len(partition) == 1:
        return [constant(1)]
    if whole.op != "number" or whole.value > 100 * len(partition):
        return [of_word((_injection(partition, position),)) for position in range(len(partition))]
    found, start = [], 0
    for part in partition:
        offsets = range(1, int(part.value) + 1)
        units = (build.mul(unit_vector(whole, build.number(start + k)), _unit_row(part, k)) for k in offsets)
        found.append(plus(*map(algebra.of, units)))
        start += len(offsets)
    return found


def _unit_row(size: Node, index: int) -> Node:
    return build.transpose(unit_vector(size, build.number(index)))


def _injection(partition: Sequence[Node], position: int) -> Node:
    size = partition[position]
    parts = [build.zeros(build.shape_of(part, size)) for part in partition]
    parts[position] = build.identity(size)
    return build.block([[part] for part in parts])


def block(algebra: Algebra, node: Node) -> Poly:
    rows = build.blocks_of(node)
    lefts = injections(algebra, [build.dimensions(row[0])[0] for row in rows])
    rights = injections(algebra, [build.dimensions(top)[1] for top in rows[0]])
    total: Poly = {}
    for left, row in zip(lefts, rows, strict=True):
        for right, part in zip(rights, row, strict=True):
            accumulate(total, multiply(algebra, left, algebra.of(part), transposed(algebra, right)))
    return total


def partition_at(poly: Poly, size: Node, end: int) -> Partition | None:
    """How the rows (`end` 0) or the columns (-1) are cut, if any term is a block or an entry."""
    for _, word in poly:
        letter = upright(word[end]) if word else build.ONE
        if letter.shape[:1] == (size,) and size != build.ONE:
            if is_injection(letter):
                return partition_of(letter)
            if is_unit(letter) and written_size(size):
                return (build.ONE,) * written_size(size)
    return None


def pieces(algebra: Algebra, poly: Poly, rows: Partition, columns: Partition) -> list[list[Poly]]:
    rights = injections(algebra, columns)
    strips = (multiply(algebra, transposed(algebra, left), poly) for left in injections(algebra, rows))
    return [[multiply(algebra, strip, right) for right in rights] for strip in strips]
