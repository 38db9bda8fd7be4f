"""Formulas evaluated on Arb's balls: rigorous for rounding, for constants, and for boxes cut small enough."""

from collections.abc import Mapping
from fractions import Fraction
from math import inf, prod
from typing import Any

from flint import arb, ctx

from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.evidence.intervals import ON_BALLS, ball
from quod.prove.order.formulas import is_leaf, leaves, parts
from quod.prove.scope import Scope
from quod.tree.node import Node

Point = Mapping[Node, Any]
_NOT_A_NUMBER = arb("nan")
_PRECISIONS = (64, 256, 2048)
_MOST_BOXES = 1500
_MOST_DIMENSIONS = 3


def value_at(node: Node, point: Point) -> Any:
    """A ball around the value. It is not finite where the formula may be undefined."""
    if node in point:
        return point[node]
    if is_leaf(node):
        return _NOT_A_NUMBER
    match node.op:
        case "number":
            return ball(node.value)
        case "constant":
            return {"pi": arb.pi, "e": arb.const_e, "inf": arb.nan}[node.name]()
        case "indicator":
            truth = truth_at(node.args[0], point)
            return arb(0).union(arb(1)) if truth is None else arb(int(truth))
        case "cases":
            return _of_cases(node.args, point)
    values = [value_at(arg, point) for arg in node.args]
    if not all(value.is_finite() for value in values):
        return _NOT_A_NUMBER
    match node.op, node.name:
        case "add", _:
            return sum(values)
        case "mul", _:
            return prod(values)
        case "neg", _:
            return -values[0]
        case "divide", _:
            return values[0] / values[1]
        case "power", _:
            return values[0] ** values[1]
        case "apply", "max" | "min" if len(values) == 2:
            return getattr(values[0], node.name)(values[1])
        case "apply", "factorial":
            return (values[0] + 1).gamma()
        case "apply", name if name in ON_BALLS:
            return ON_BALLS[name](values[0])
    return _NOT_A_NUMBER


def _of_cases(args: tuple[Node, ...], point: Point) -> Any:
    if not args:
        return _NOT_A_NUMBER
    truth = truth_at(args[0], point)
    if truth is None:
        return value_at(args[1], point).union(_of_cases(args[2:], point))
    return value_at(args[1], point) if truth else _of_cases(args[2:], point)


def truth_at(proposition: Node, point: Point) -> bool | None:
    """None where the balls do not settle it."""
    op = proposition.op
    if is_leaf(proposition) or op in ("implies", "iff"):
        return None
    if op in ("true", "not", "and", "chain", "or"):
        truths = [truth_at(arg, point) for arg in proposition.args]
        decisive = op == "or"
        found = decisive if decisive in truths else None if None in truths else not decisive
        return found if op != "not" or found is None else not found
    gap = value_at(proposition.args[0], point) - value_at(proposition.args[1], point)
    if not gap.is_finite():
        return None
    if gap.is_zero():
        return op in ("eq", "le", "ge")
    return op in ("gt", "ge", "ne") if gap > 0 else op in ("lt", "le", "ne") if gap < 0 else None


def true_of_constants(proposition: Node, scope: Scope) -> bool:
    for precision in _PRECISIONS:
        scope.spend(len(parts(proposition)) * precision // 64)
        with ctx.workprec(precision):
            if (truth := truth_at(proposition, {})) is not None:
                return truth
    return False


def positive_on_box(gap: Node, scope: Scope) -> bool:
    """Cut the box that holds the leaves until the gap is positive on each piece."""
    names = leaves(gap)
    whole = [bounds(leaf, scope)[:2] for leaf in names]
    if not 0 < len(names) <= _MOST_DIMENSIONS or any(low == -inf or high == inf for low, high in whole):
        return False
    pending = [(whole, 0)]
    with ctx.workprec(_PRECISIONS[0]):
        for _ in range(_MOST_BOXES):
            box, depth = pending.pop()
            scope.spend(1 + len(parts(gap)) // 3)
            if (
                not value_at(gap, {x: ball(a).union(ball(b)) for x, (a, b) in zip(names, box, strict=True)})
                > 0
            ):
                middles = [Fraction(low + high, 2) for low, high in box]
                if (
                    depth > 16 * len(names)
                    or not value_at(gap, dict(zip(names, map(ball, middles), strict=True))) > 0
                ):
                    return False
                axis = depth % len(names)
                for half in ((box[axis][0], middles[axis]), (middles[axis], box[axis][1])):
                    pending.append(([*box[:axis], half, *box[axis + 1 :]], depth + 1))
            if not pending:
                return True
    return False
