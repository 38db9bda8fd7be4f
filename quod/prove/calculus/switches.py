"""Where a formula changes its form: the quantities whose sign an absolute value or a case tests."""

from collections.abc import Container

from quod.prove.calculus.terms import factors, is_call, signed
from quod.prove.defined import is_defined
from quod.prove.scope import Scope
from quod.tree.build import FALSE, ONE, TRUE, apply, cases, mul, relation, sub
from quod.tree.node import BOUND_FROM, DERIVATIVES, MOMENTS, ORDERS, Node
from quod.tree.walk import transform, variable_of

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


def innermost_switch(body: Node, x: Node) -> Node | None:
    """A test of `x` that has no other test of `x` inside it."""
    if x.name not in body.free or body.op in BOUND_FROM or body.op in MOMENTS or body.op in DERIVATIVES:
        return None
    inner = (innermost_switch(arg, x) for arg in body.args)
    return next(filter(None, inner), body if tested_by(body) else None)


def resolve(body: Node, switch: Node, sign: int) -> Node:
    """The body, where what the switch tests has this sign."""
    if switch.op in COMPARISONS:
        value = TRUE if holds_for_sign(switch.op, sign) else FALSE
    elif switch.name in ("max", "min"):
        value = switch.args[(sign > 0) != (switch.name == "max")]
    else:
        value = signed(sign, switch.args[0] if switch.name == "abs" else ONE)
    return replaced(body, {switch: value}, MOMENTS)


def replaced(body: Node, values: dict[Node, Node], closed: Container[str] = ()) -> Node:
    """Subtrees exchanged, but not inside `closed` operators, nor where their symbols are bound."""
    if body in values:
        return values[body]
    if body.op in closed:
        return body
    inside, split = values, BOUND_FROM.get(body.op, 0)
    if split or body.op in DERIVATIVES:
        name = variable_of(body.args[0]).name
        inside = {old: new for old, new in values.items() if name not in old.free | new.free}
    args = tuple(
        replaced(arg, values if 0 < k < split else inside, closed) for k, arg in enumerate(body.args)
    )
    return body if args == body.args else body.with_args(*args)


def by_factor(body: Node) -> Node:
    """With the absolute value or sign of a product taken factor by factor."""

    def spread(node: Node) -> Node:
        if is_call(node, "abs", "sign") and not node.shape:
            return mul(*(apply(node.name, factor) for factor in factors(node.args[0])))
        return node

    return transform(body, spread)


def joined_cases(branches: list[tuple[Node, Node]], scope: Scope) -> Node:
    """A value from those in cases that cover the scope: one formula, if the first serves for all."""
    first = branches[0][1]
    if is_defined(first, scope) and all(
        scope.assuming(case).holds(relation("eq", first, value)) for case, value in branches[1:]
    ):
        return first
    simplified = [(case, scope.assuming(case).simplify(value)) for case, value in branches]
    return cases(*simplified[:-1], (TRUE, simplified[-1][1]))
