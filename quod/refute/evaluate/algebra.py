"""Arithmetic, functions and matrices."""

from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import fmpq

from quod.refute.evaluate.scope import Scope, Value
from quod.refute.exact import matrices, reals, terms
from quod.refute.exact.matrices import Matrix, entrywise
from quod.refute.exact.meter import Singular, Undefined, Unknown
from quod.refute.exact.reals import HALF, INFINITY, ONE, ZERO, is_exactly, is_whole, whole
from quod.refute.exact.terms import Scalar, Term, apply
from quod.tree import build
from quod.tree.node import Node, Shape


def sum_of(values: list[Value]) -> Value:
    return entrywise(lambda *parts: terms.total(parts), *values)


def _constant(_: Scope, node: Node) -> Scalar:
    return INFINITY if node.name == "inf" else apply("pi") if node.name == "pi" else apply("exp", ONE)


def _mul(scope: Scope, _: Node, *factors: Node) -> Value:
    numbers, array = [], None
    shape: Shape = ()
    for factor in factors:
        try:
            value = scope(factor)
        except Undefined as error:
            if any(other.op == "indicator" and is_exactly(scope(other), ZERO) for other in factors):
                raise Singular("an indicator guards an undefined factor") from error
            raise
        if not factor.shape:
            numbers.append(value)
        elif array is None:
            array, shape = value, factor.shape
        else:
            array, shape = array @ value, build.shape_of(shape[0], factor.shape[1])
            if not shape:
                numbers.append(array.rows[0][0])
                array = None
    if array is None:
        return terms.product(numbers)
    return array.scaled(terms.product(numbers)) if numbers else array


def _power(scope: Scope, _: Node, base: Node, exponent: Node) -> Scalar:
    k = scope(exponent)
    if base.op == "norm" and base.name in ("2", "F") and is_whole(k):
        return terms.power(squared_norm(scope.matrix(base.args[0])), k * HALF)
    if base.op == "power" and base.args[1] == build.HALF and is_whole(k) and reals.is_real(scope(base)):
        return terms.power(scope(base.args[0]), k * HALF)
    return terms.power(scope(base), k)


def squared_norm(matrix: Matrix) -> Scalar:
    return terms.total(terms.power(entry, 2) for entry in matrix.entries)


def extreme(name: str, values: list[Scalar]) -> Scalar:
    if not values:
        raise Singular("a maximum or minimum over an empty range")
    return reduce(lambda a, b: apply(name, a, b), values)


def _norm(scope: Scope, node: Node, array: Node) -> Scalar:
    matrix = scope.matrix(array)
    if node.name == "spectral":
        return matrices.singular_values(matrix, 1)[0]
    if node.name in ("2", "F") and len(matrix.entries) > 1:
        return terms.square_root(squared_norm(matrix))
    sizes = [apply("abs", entry) for entry in matrix.entries]
    return extreme("max", sizes) if node.name == "inf" else terms.total(sizes)


def _apply(scope: Scope, node: Node, *args: Node) -> Value:
    if node.name in ("max", "min"):
        return entrywise(lambda *parts: extreme(node.name, list(parts)), *map(scope, args))
    return entrywise(lambda *parts: apply(node.name, *parts), *map(scope, args))


def _call(scope: Scope, node: Node, *args: Node) -> Value:
    function = scope[node.name]
    bound = {parameter.name: scope(arg) for parameter, arg in zip(function.parameters, args, strict=True)}
    return sum_of([Scope(bound, scope)(function.body), function.offset])


def _cases(scope: Scope, node: Node, *args: Node) -> Value:
    def branch(i: int, j: int, start: int = 0) -> Scalar:
        if start == len(args):
            return terms.undefined()
        return terms.select(
            scope(args[start]),
            lambda: scope.matrix(args[start + 1]).rows[i][j],
            lambda: branch(i, j, start + 2),
        )

    return scope.filled(node.shape, branch)


def _pick(items: list[Any], index: Scalar) -> Any:
    if isinstance(index, Term) and not isinstance(items[0], list | Matrix):
        return Term("table", (index - ONE, *items))
    if not 1 <= whole(index) <= len(items):
        raise Unknown("an index is out of range")
    return items[whole(index) - 1]


def _entry(scope: Scope, _: Node, array: Node, *indices: Node) -> Scalar:
    matrix = scope.matrix(array)
    if len(indices) == 2:
        return _pick(_pick(matrix.rows, scope(indices[0])), scope(indices[1]))
    index = scope(indices[0])
    return _pick(matrix.entries, index) if isinstance(index, Term) else _pick(matrix.rows, index)[0]


def _diag(scope: Scope, _: Node, vector: Node) -> Matrix:
    entries = scope.matrix(vector).entries
    return Matrix.tabulate(len(entries), len(entries), lambda i, j: entries[i] if i == j else ZERO)


def _block(scope: Scope, node: Node, *_: Node) -> Matrix:
    bands = [[scope.matrix(part) for part in parts] for parts in build.blocks_of(node)]
    return Matrix(
        [[x for part in band for x in part.rows[i]] for band in bands for i in range(band[0].height)]
    )


OPERATORS: dict[str, Callable[..., Value]] = {
    "number": lambda _, node: fmpq(node.value.numerator, node.value.denominator),
    "symbol": lambda scope, node: scope[node.name],
    "constant": _constant,
    "identity": lambda scope, node: Matrix.identity(scope.sizes(node.shape)[0]),
    "ones": lambda scope, node: scope.filled(node.shape, lambda i, j: ONE),
    "zeros": lambda scope, node: scope.filled(node.shape, lambda i, j: ZERO),
    "add": lambda scope, _, *parts: sum_of([scope(part) for part in parts]),
    "neg": lambda scope, _, a: entrywise(lambda x: -x, scope(a)),
    "mul": _mul,
    "divide": lambda scope, _, a, b: entrywise(terms.divide, scope(a), scope(b)),
    "power": _power,
    "apply": _apply,
    "call": _call,
    "indicator": lambda scope, _, event: scope(event),
    "cases": _cases,
    "transpose": lambda scope, _, a: scope.matrix(a).transposed,
    "inverse": lambda scope, _, a: matrices.inverse(scope.matrix(a)),
    "matrix_power": lambda scope, _, a, k: matrices.matrix_power(scope.matrix(a), scope(k)),
    "trace": lambda scope, _, a: terms.total(scope.matrix(a).diagonal),
    "det": lambda scope, _, a: matrices.determinant(scope.matrix(a)),
    "rank": lambda scope, _, a: fmpq(matrices.rank(scope.matrix(a))),
    "hadamard": lambda scope, _, a, b: entrywise(lambda x, y: x * y, scope(a), scope(b)),
    "diag": _diag,
    "diagonal": lambda scope, _, a: Matrix.column(scope.matrix(a).diagonal),
    "norm": _norm,
    "entry": _entry,
    "row": lambda scope, _, a, i: Matrix.column(_pick(scope.matrix(a).rows, scope(i))),
    "column": lambda scope, _, a, j: Matrix.column(_pick(scope.matrix(a).transposed.rows, scope(j))),
    "member": lambda scope, _, family, i: _pick(list(scope(family)), scope(i)),
    "block": _block,
}
