"""Joining operands as a reader would: a plain 0 or 1 fits the arrays beside it, and `w^T v` is a number."""

from collections.abc import Callable, Sequence

from quod.errors import ShapeError
from quod.read.parser import Parser
from quod.read.sizes import holds_unknown
from quod.tree import build
from quod.tree.build import ONE, ZERO
from quod.tree.node import ORDERS, Node, Shape


def is_number(node: Node, value: int) -> bool:
    return node.op == "number" and node.value == value


def with_zeros(nodes: Sequence[Node]) -> list[Node]:
    shape = next((node.shape for node in nodes if node.shape), ())
    return [build.zeros(shape) if shape and node == ZERO else node for node in nodes]


def sum_of(parser: Parser, terms: Sequence[Node], first: int) -> Node:
    shape = max((term.shape for term in terms), key=lambda shape: (len(shape), ONE not in shape))
    if shape:
        terms = [_spread(parser, term, shape, first) for term in terms]
    return build.add(*terms)


def _spread(parser: Parser, term: Node, shape: Shape, first: int) -> Node:
    """A term of a sum of arrays."""
    size = term.args[0] if term.op == "neg" else term
    if size.op == "ones" and ONE not in shape and size.shape[1] == ONE:
        raise ShapeError(r"a bold 1 is a vector: for a matrix of ones write `\mathbf{1} \mathbf{1}^\top`")
    if term.shape or (holds_unknown(*shape) and size.op != "number"):
        return term
    if size == ZERO:
        return build.zeros(shape)
    if ONE in shape:
        if size == ONE:
            return build.ones(*shape) if size is term else build.neg(build.ones(*shape))
        parser.choose(first, r"to add a number to each entry, multiply it by `\mathbf{1}`", 1)
    elif size == ONE and shape[0] == shape[1]:
        if not parser.choose(first, "write `I` for the identity"):
            return build.identity(shape[0]) if size is term else build.neg(build.identity(shape[0]))
    elif size != ONE and not parser.prefer(first, "a number added to each entry"):
        return term
    return build.mul(term, build.ones(*shape))


def product_of(factors: Sequence[Node]) -> Node:
    if len(factors) == 1:
        return factors[0]
    grouped: list[Node] = []
    shape: Shape = ()
    place = 0
    while place < len(factors):
        factor, place = factors[place], place + 1
        if shape and factor.shape and factor.shape[0] == ONE != shape[1]:
            # A row cannot follow a matrix, so it starts a number: `X w^T v` is `X (w^T v)`.
            last = next((k for k in range(place, len(factors)) if build.is_vector(factors[k])), None)
            if last is not None:
                factor, place = build.mul(*factors[place - 1 : last + 1]), last + 1
        grouped.append(factor)
        if factor.shape:
            shape = build.shape_of(shape[0], factor.shape[1]) if shape else factor.shape
    return build.mul(*grouped)


def matrix_of(parser: Parser, rows: Sequence[Sequence[Node]]) -> Node:
    """A plain 0 among blocks has the height of its row and the width of its column, or else what fits."""
    if any(len(row) != len(rows[0]) for row in rows) or not any(part.shape for row in rows for part in row):
        return build.block(rows)

    def size(parts: Sequence[Node], axis: int) -> Node:
        known = next((build.dimensions(part)[axis] for part in parts if part != ZERO), None)
        return known or parser.sizes.at(parts[0].span or (0, 0), str(axis), ONE)

    widths = [size(column, 1) for column in zip(*rows, strict=True)]
    return build.block([
        [
            build.zeros(build.shape_of(size(row, 0), width)) if part == ZERO else part
            for part, width in zip(row, widths, strict=True)
        ]
        for row in rows
    ])  # fmt: skip


def each_entry(parser: Parser, statement: Callable[..., Node], *arrays: Node) -> Node:
    """A statement about numbers, made of every entry. A number among the arrays stands for each entry."""
    shape = next((array.shape for array in arrays if array.shape), ())
    indices: list[tuple[Node, Node]] = []
    for name, size in zip("ij", shape, strict=False):
        if size != ONE:
            indices.append((parser.fresh(name, (), *arrays, *(index for index, _ in indices)), size))
    body = statement(*(build.entry(array, *(index for index, _ in indices)) for array in arrays))
    for index, size in reversed(indices):
        body = build.over("forall", index, ONE, size, body)
    return body


def compare(parser: Parser, op: str, left: Node, right: Node, first: int) -> Node:
    if not left.shape and not right.shape:
        return build.relation(op, left, right)
    if op not in ORDERS:
        left, right = with_zeros([left, right])
        if ONE in (left, right) and not holds_unknown(*left.shape, *right.shape):
            left, right = (_spread(parser, side, left.shape or right.shape, first) for side in (left, right))
        return build.relation(op, left, right)
    if left.shape and right.shape:
        build.relation("eq", left, right)
    if ONE not in (left.shape or right.shape) and not parser.choose(
        first, r"write `\succeq` for the order of matrices, or compare entries"
    ):
        left, right = (left, right) if op in ("gt", "ge") else (right, left)
        return build.relation("succ" if op in ("gt", "lt") else "succeq", *with_zeros([left, right]))
    return each_entry(parser, lambda a, b: build.relation(op, a, b), left, right)
