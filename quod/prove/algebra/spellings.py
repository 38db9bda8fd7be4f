"""Operators that are defined by others: norms, entrywise operations, picks and diagonals."""

from quod.prove.algebra.polynomial import unit_vector
from quod.tree import build
from quod.tree.build import HALF, ONE, mul, transpose
from quod.tree.node import Node
from quod.tree.walk import unused_symbol

_INDEX = build.symbol("#i")


def squared_norm(node: Node) -> Node | None:
    if node.op != "norm" or node.name not in ("2", "F"):
        return None
    return build.trace(mul(transpose(node.args[0]), node.args[0]))


def meaning(node: Node) -> Node | None:
    """The node by its definition, if its operator has one."""
    if not node.args:
        return None
    array, i = node.args[0], unused_symbol(_INDEX, node.free)
    rows, columns = build.dimensions(array)
    match node.op:
        case "norm" if square := squared_norm(node):
            return build.power(square, HALF)
        case "norm" if node.name != "spectral":
            op = "sum" if node.name == "1" else "max_over"
            return build.over(op, i, ONE, rows, build.apply("abs", build.entry(array, i)))
        case "entry":
            right = [unit_vector(columns, place) for place in node.args[2:]]
            return mul(transpose(unit_vector(rows, node.args[1])), array, *right)
        case "row":
            return mul(transpose(array), unit_vector(rows, node.args[1]))
        case "column" if array.op != "identity":
            return mul(array, unit_vector(columns, node.args[1]))
        case "diagonal":
            return build.tabulate(i, rows, build.entry(array, i, i))
        case "diag":
            unit = unit_vector(rows, i)
            return build.over("sum", i, ONE, rows, mul(build.entry(array, i), unit, transpose(unit)))
        case "hadamard" if not node.shape:
            return mul(*node.args)
        case "apply" | "hadamard" if node.shape:
            return _entrywise(node, i)
    return None


def _entrywise(node: Node, i: Node) -> Node:
    if node.shape[0] == ONE:
        return transpose(_like(node, [transpose(arg) if arg.shape else arg for arg in node.args]))
    return build.tabulate(
        i, node.shape[0], _like(node, [build.row(a, i) if a.shape else a for a in node.args])
    )


def _like(node: Node, args: list[Node]) -> Node:
    return build.hadamard(*args) if node.op == "hadamard" else build.apply(node.name, *args)
