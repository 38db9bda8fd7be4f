"""Solving an equation in which the unknown stands once, by undoing one operation after another."""

from quod.prove.calculus.terms import partition, shown
from quod.prove.scope import Scope
from quod.tree.build import HALF, PI, ZERO, add, apply, divide, mul, neg, power, sub
from quod.tree.node import Node


def isolate(node: Node, x: Node, value: Node, scope: Scope) -> Node | None:
    """What `x` must be if `node = value` in the scope. It does not show that there is a solution."""
    while node != x:
        constant, varying = partition(node.args, lambda arg: x.name in arg.free)
        if len(varying) != 1 or any(arg.shape for arg in node.args):
            return None
        undone = _undo(node, varying[0], constant, value, scope)
        if undone is None:
            return None
        node, value = varying[0], undone
    return value


def _undo(node: Node, inner: Node, others: list[Node], value: Node, scope: Scope) -> Node | None:
    first = node.args[0] == inner
    match node.op, node.name:
        case "add", _:
            return sub(value, add(*others))
        case "neg", _:
            return neg(value)
        case "mul", _ if shown(scope, "ne", mul(*others)):
            return divide(value, mul(*others))
        case "divide", _ if first:
            return mul(value, others[0])
        case "divide", _ if shown(scope, "ne", value):
            return divide(others[0], value)
        case "power", _ if first and shown(scope, "ne", others[0]) and shown(scope, "ge", inner):
            return power(value, divide(1, others[0])) if shown(scope, "gt", value) else None
        case "apply", "exp" if shown(scope, "gt", value):
            return apply("log", value)
        case "apply", "log":
            return apply("exp", value)
        case "apply", "cos" if shown(scope, "ge", inner) and shown(scope, "le", inner, PI):
            return apply("arccos", value) if shown(scope, "le", apply("abs", value), 1) else None
        case "apply", "Phi" if scope.simplify(value) == HALF:
            return ZERO
    return None
