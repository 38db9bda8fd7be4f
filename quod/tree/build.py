"""Constructors that work out each node's shape and refuse shapes that do not fit. None simplifies a sum."""

from collections.abc import Sequence
from fractions import Fraction

from quod.errors import ShapeError
from quod.tree.node import ORDERS, Node, Shape

Operand = Node | int | Fraction


def number(value: int | Fraction) -> Node:
    return Node("number", value=Fraction(value))


ZERO, ONE, TWO, HALF, MINUS_ONE = number(0), number(1), number(2), number(Fraction(1, 2)), number(-1)
PI, E, INFINITY = Node("constant", name="pi"), Node("constant", name="e"), Node("constant", name="inf")
TRUE = Node("true")
FALSE = Node("not", (TRUE,))


def node_of(operand: Operand) -> Node:
    return operand if isinstance(operand, Node) else number(operand)


def shape_of(rows: Node, columns: Node = ONE) -> Shape:
    return () if rows == ONE and columns == ONE else (rows, columns)


def dimensions(node: Node) -> tuple[Node, Node]:
    """Rows and columns, of a number too."""
    return (node.shape[0], node.shape[1]) if node.shape else (ONE, ONE)


def is_vector(node: Node) -> bool:
    return bool(node.shape) and node.shape[1] == ONE


def _describe_size(size: Node) -> str:
    return f"({' + '.join(map(_describe_size, size.args))})" if size.op == "add" else size.key


def describe_shape(node: Node) -> str:
    return "a {} × {} array".format(*map(_describe_size, node.shape)) if node.shape else "a number"


def _fit(first: Node, second: Node, action: str, *operands: Node) -> None:
    if first != second:
        shapes = " and ".join(map(describe_shape, operands))
        raise ShapeError(f"shapes do not fit: {action} {shapes}", sizes=(first, second))


def _same_shape(action: str, first: Node, *others: Node) -> Shape:
    for other in others:
        for size, other_size in zip(dimensions(first), dimensions(other), strict=True):
            _fit(size, other_size, action, first, other)
    return first.shape


def _numbers(what: str, *operands: Operand) -> tuple[Node, ...]:
    nodes = tuple(map(node_of, operands))
    for node in nodes:
        if node.shape:
            raise ShapeError(f"{what} needs a number, not {describe_shape(node)}")
    return nodes


def _square(action: str, matrix: Node) -> None:
    _fit(*dimensions(matrix), action, matrix)


def symbol(name: str, shape: Shape = ()) -> Node:
    return Node("symbol", name=name, shape=shape_of(*shape) if shape else ())


def identity(size: Node) -> Node:
    return ONE if size == ONE else Node("identity", shape=(size, size))


def ones(rows: Node, columns: Node = ONE) -> Node:
    return Node("ones", shape=shape) if (shape := shape_of(rows, columns)) else ONE


def zeros(shape: Shape) -> Node:
    return Node("zeros", shape=shape) if shape else ZERO


def add(*terms: Operand) -> Node:
    nodes = tuple(map(node_of, terms))
    if len(nodes) < 2:
        return nodes[0] if nodes else ZERO
    return Node("add", nodes, shape=_same_shape("cannot add", *nodes))


def neg(operand: Node) -> Node:
    return Node("neg", (operand,), shape=operand.shape)


def sub(first: Operand, second: Operand) -> Node:
    return add(first, neg(node_of(second)))


def mul(*factors: Operand) -> Node:
    nodes = tuple(map(node_of, factors))
    if len(nodes) < 2:
        return nodes[0] if nodes else ONE
    shape: Shape = ()
    for factor in nodes:
        if shape and factor.shape:
            _fit(shape[1], factor.shape[0], "cannot multiply", zeros(shape), factor)
            shape = shape_of(shape[0], factor.shape[1])
        else:
            shape = shape or factor.shape
    return Node("mul", nodes, shape=shape)


def divide(numerator: Operand, denominator: Operand) -> Node:
    top = node_of(numerator)
    return Node("divide", (top, *_numbers("a denominator", denominator)), shape=top.shape)


def power(base: Operand, exponent: Operand) -> Node:
    """Of a number, or of a square matrix."""
    base, (exponent,) = node_of(base), _numbers("an exponent", exponent)
    if not base.shape:
        return Node("power", (base, exponent))
    if exponent in (MINUS_ONE, neg(ONE)):
        return inverse(base)
    if base.shape[1] == ONE:
        raise ShapeError(f"a power needs a number or a square matrix, not {describe_shape(base)}")
    _square("cannot take a power of", base)
    return Node("matrix_power", (base, exponent), shape=base.shape)


def root(radicand: Node, degree: Operand = 2) -> Node:
    return Node("root", _numbers("a root", radicand, degree))


def log_base(argument: Node, base: Operand) -> Node:
    return Node("log_base", _numbers("a logarithm", argument, base))


def apply(name: str, *arguments: Operand) -> Node:
    """A function of the table; on arrays it acts entry by entry, and a number stands for every entry."""
    nodes = tuple(map(node_of, arguments))
    arrays = [node for node in nodes if node.shape]
    return Node("apply", nodes, name, shape=_same_shape(f"{name} cannot take", *arrays) if arrays else ())


def call(name: str, arguments: Sequence[Node], shape: Shape = ()) -> Node:
    return Node("call", tuple(arguments), name, shape=shape)


def named(name: str, meaning: Node, arguments: Sequence[Node] = ()) -> Node:
    return Node("named", (meaning, *arguments), name, shape=meaning.shape)


def indicator(event: Node) -> Node:
    return Node("indicator", (event,))


def cases(*branches: tuple[Node, Operand]) -> Node:
    """Each branch is a condition and a value; `TRUE` is "otherwise"."""
    values = [node_of(value) for _, value in branches]
    args = tuple(
        part for (condition, _), value in zip(branches, values, strict=True) for part in (condition, value)
    )
    return Node("cases", args, shape=_same_shape("the cases are", *values))


def transpose(matrix: Node) -> Node:
    return Node("transpose", (matrix,), shape=matrix.shape[::-1])


def inverse(matrix: Node) -> Node:
    if not matrix.shape:
        return power(matrix, -1)
    _square("cannot invert", matrix)
    return Node("inverse", (matrix,), shape=matrix.shape)


def trace(matrix: Node) -> Node:
    _square("cannot take the trace of", matrix)
    return Node("trace", (matrix,))


def det(matrix: Node) -> Node:
    _square("cannot take the determinant of", matrix)
    return Node("det", (matrix,))


def rank(matrix: Node) -> Node:
    return Node("rank", (matrix,))


def hadamard(first: Node, second: Node) -> Node:
    return Node("hadamard", (first, second), shape=_same_shape("⊙ cannot join", first, second))


def inner(first: Node, second: Node) -> Node:
    _same_shape("an inner product cannot join", first, second)
    return Node("inner", (first, second))


def diag(array: Node) -> Node:
    """The diagonal matrix of a vector, or the diagonal of a square matrix."""
    rows, columns = dimensions(array)
    if columns == ONE:
        return Node("diag", (array,), shape=(rows, rows)) if array.shape else array
    _square("cannot take the diagonal of", array)
    return Node("diagonal", (array,), shape=(rows, ONE))


def norm(array: Node, kind: str = "2") -> Node:
    rows, columns = dimensions(array)
    if not array.shape:
        return apply("abs", array)
    if columns == ONE or (rows == ONE and kind in ("2", "F", "spectral")):
        column = array if columns == ONE else transpose(array)
        return Node("norm", (column,), "2" if kind in ("F", "spectral") else kind)
    if kind in ("1", "inf"):
        raise ShapeError(f"the {kind}-norm of a matrix has several meanings, and quod reads none of them")
    return Node("norm", (array,), "F" if kind == "F" else "spectral")


def entry(array: Node, *indices: Operand) -> Node:
    """With one index for a column or a row, or two for any array."""
    nodes = _numbers("an index", *indices)
    rows, columns = dimensions(array)
    if not array.shape:
        return array
    if len(nodes) == 2 and columns == ONE and nodes[1] == ONE:
        nodes = nodes[:1]
    if len(nodes) == 1 and rows == ONE:
        nodes = (ONE, *nodes)
    if len(nodes) != (1 if columns == ONE else 2):
        raise ShapeError(f"{len(nodes)} indices do not pick an entry of {describe_shape(array)}")
    return Node("entry", (array, *nodes))


def row(matrix: Node, index: Operand) -> Node:
    columns = dimensions(matrix)[1]
    if columns == ONE:
        return entry(matrix, index)
    return Node("row", (matrix, *_numbers("an index", index)), shape=(columns, ONE))


def column(matrix: Node, index: Operand) -> Node:
    rows = dimensions(matrix)[0]
    if rows == ONE:
        return entry(matrix, index)
    return Node("column", (matrix, *_numbers("an index", index)), shape=(rows, ONE))


def member(family: Node, index: Operand) -> Node:
    return Node("member", (family, *_numbers("an index", index)), shape=family.shape)


def total_size(sizes: Sequence[Node]) -> Node:
    """In one order, so that equal totals look alike."""
    parts = [part for size in sizes for part in (size.args if size.op == "add" else [size])]
    known = sum(part.value for part in parts if part.op == "number")
    symbolic = sorted((part for part in parts if part.op != "number"), key=lambda part: part.key)
    return add(*symbolic, *([known] if known else []))


def block(rows: Sequence[Sequence[Node]]) -> Node:
    """A matrix written out, by entries or by blocks."""
    if any(len(blocks) != len(rows[0]) for blocks in rows):
        raise ShapeError("the rows of this matrix differ in length")
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    for blocks in rows:
        for part, top in zip(blocks, rows[0], strict=True):
            _fit(dimensions(part)[0], dimensions(blocks[0])[0], "one row cannot hold", blocks[0], part)
            _fit(dimensions(part)[1], dimensions(top)[1], "one column cannot hold", top, part)
    height = total_size([dimensions(blocks[0])[0] for blocks in rows])
    width = total_size([dimensions(top)[1] for top in rows[0]])
    parts = tuple(part for blocks in rows for part in blocks)
    return Node("block", parts, value=Fraction(len(rows[0])), shape=(height, width))


def blocks_of(matrix: Node) -> list[tuple[Node, ...]]:
    width = int(matrix.value)
    return [matrix.args[start : start + width] for start in range(0, len(matrix.args), width)]


def over(op: str, index: Node, low: Operand, high: Operand, body: Node) -> Node:
    """A sum, product, integral, extreme or `forall` over a range."""
    if op not in ("sum", "integral"):
        _numbers("a product or an extreme over a range", body)
    return Node(op, (*_numbers("a range", index, low, high), body), shape=body.shape)


def only(condition: Node, body: Node) -> Node:
    return Node("only", (condition, body), shape=body.shape)


def tabulate(index: Node, size: Node, body: Node) -> Node:
    if size == ONE:
        return transpose(at(index, ONE, body))
    return Node("tabulate", (index, ONE, size, body), shape=(size, dimensions(body)[0]))


def limit(variable: Node, point: Node, body: Node, side: str = "") -> Node:
    return Node("limit", (*_numbers("a limit", variable, point), body), side, shape=body.shape)


def at(variable: Node, point: Node, body: Node) -> Node:
    _same_shape("cannot exchange", variable, point)
    return Node("at", (variable, point, body), shape=body.shape)


def derivative(variable: Node, body: Node) -> Node:
    return Node("derivative", (*_numbers("this derivative", variable), body), shape=body.shape)


def gradient(variable: Node, body: Node) -> Node:
    if not variable.shape:
        return derivative(variable, body)
    return Node("gradient", (variable, *_numbers("a gradient", body)), shape=variable.shape)


def jacobian(variable: Node, body: Node) -> Node:
    if dimensions(variable)[1] != ONE or dimensions(body)[1] != ONE:
        raise ShapeError("a Jacobian is of a vector, by a vector")
    if not variable.shape:
        return derivative(variable, body)
    return Node("jacobian", (variable, body), shape=(dimensions(body)[0], variable.shape[0]))


def hessian(variable: Node, body: Node) -> Node:
    if not variable.shape:
        return derivative(variable, derivative(variable, body))
    shape = jacobian(variable, gradient(variable, body)).shape
    return Node("hessian", (variable, body), shape=shape)


def optimum(op: str, variable: Node, domain: Node, body: Node) -> Node:
    shape = variable.shape if op.startswith("arg") else ()
    return Node(op, (variable, domain, *_numbers("an objective", body)), shape=shape)


def expectation(quantity: Node, *condition: Node) -> Node:
    return Node("expectation", (quantity, *condition), shape=quantity.shape)


def covariance(first: Node, second: Node, *condition: Node) -> Node:
    if dimensions(first)[1] != ONE or dimensions(second)[1] != ONE:
        raise ShapeError("a covariance needs numbers or column vectors")
    shape = shape_of(dimensions(first)[0], dimensions(second)[0])
    return Node("covariance", (first, second, *condition), shape=shape)


def variance(quantity: Node, *condition: Node) -> Node:
    """Of a vector, its covariance matrix."""
    if quantity.shape:
        return covariance(quantity, quantity, *condition)
    return Node("variance", (quantity, *condition))


def probability(event: Node, *condition: Node) -> Node:
    return Node("probability", (event, *condition))


def median(quantity: Node) -> Node:
    return Node("median", _numbers("a median", quantity))


def relation(op: str, left: Operand, right: Operand) -> Node:
    sides = _numbers("an inequality", left, right) if op in ORDERS else (node_of(left), node_of(right))
    _same_shape("cannot compare", *sides)
    if op in ("succ", "succeq"):
        _square("the order of matrices cannot take", sides[0])
    return Node(op, sides)


def approx(exact: Node, rounded: Node, places: int) -> Node:
    return Node("approx", _numbers("rounding", exact, rounded), value=Fraction(places))


def logic(op: str, *parts: Node) -> Node:
    if op in ("and", "or", "chain") and len(parts) < 2:
        return parts[0] if parts else FALSE if op == "or" else TRUE
    return Node(op, parts)


def has_property(name: str, matrix: Node) -> Node:
    if not name.startswith("full"):
        _square(f"`{name}` cannot describe", matrix)
    return Node("property", (matrix,), name)


def behaves(name: str, variable: Node, body: Node) -> Node:
    return Node("behaves", (variable, *_numbers(f"`{name}`", body)), name)
