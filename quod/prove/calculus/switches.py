"""The places where a formula changes its form: the quantities whose sign an absolute value or a case tests."""

from quod.prove.calculus.terms import factors, is_call, signed
from quod.prove.scope import Scope
from quod.tree.build import FALSE, ONE, TRUE, apply, mul, sub
from quod.tree.node import ORDERS, Node
from quod.tree.walk import subtrees, transform

COMPARISONS = ORDERS | {"eq", "ne"}
_SIGNS = {"lt": (-1,), "le": (-1, 0), "eq": (0,), "ne": (-1, 1), "ge": (0, 1), "gt": (1,)}


def holds_for_sign(op: str, sign: int) -> bool:
    """Whether `left op right` holds when `left - right` has this sign."""
    return sign in _SIGNS[op]


def tested_by(node: Node) -> Node | None:
    if any(arg.shape for arg in node.args):
        return None
    if is_call(node, "abs", "sign"):
        return node.args[0]
    return sub(*node.args) if node.op in COMPARISONS or is_call(node, "max", "min") else None


def innermost_switch(body: Node, x: Node, scope: Scope) -> Node | None:
    """A test of `x` that has no other test of `x` inside it."""
    for part in subtrees(body):
        if x.name in part.free and tested_by(part) and part.free <= scope.symbols.keys():
            inner = (innermost_switch(arg, x, scope) for arg in part.args)
            return next(filter(None, inner), part)
    return None


def resolve(body: Node, switch: Node, sign: int) -> Node:
    """The body, where what the switch tests has this sign."""
    if switch.op in COMPARISONS:
        value = TRUE if holds_for_sign(switch.op, sign) else FALSE
    elif switch.name in ("max", "min"):
        value = switch.args[(sign > 0) != (switch.name == "max")]
    else:
        value = signed(sign, switch.args[0] if switch.name == "abs" else ONE)
    return replaced(body, {switch: value})


def replaced(body: Node, values: dict[Node, Node]) -> Node:
    """Subtrees exchanged, outermost first. Their symbols must not be bound in the body."""
    if body in values:
        return values[body]
    args = tuple(replaced(arg, values) for arg in body.args)
    return body if args == body.args else body.with_args(*args)


def by_factor(body: Node) -> Node:
    """With the absolute value or sign of a product taken factor by factor."""

    def spread(node: Node) -> Node:
        if is_call(node, "abs", "sign") and not node.shape:
            return mul(*(apply(node.name, factor) for factor in factors(node.args[0])))
        return node

    return transform(body, spread)
