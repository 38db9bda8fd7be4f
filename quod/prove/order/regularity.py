"""Continuity and derivatives of a formula in one number."""

from quod.prove.algebra import differential
from quod.prove.defined import is_defined
from quod.prove.order.forms import is_call, product_parts
from quod.prove.order.formulas import is_leaf, leaves, parts, with_values
from quod.prove.scope import Scope
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.node import Node


def slope_of(function: Node, z: Node, scope: Scope) -> Node | None:
    """The derivative, if the function is defined and has one throughout the scope."""
    if not is_defined(function, scope):
        return None
    slope = differential(function, z, build.ONE, scope)
    return slope and scope.simplify(slope)


def is_continuous(formula: Node, x: Node, scope: Scope, point: Node | None = None) -> bool:
    """At the point, by default x itself, from any side on which the formula is defined."""
    if x not in parts(formula) or formula == x:
        return True
    at = {x: point or x}
    if _is_x_log_x(formula, x):
        return True
    if not all(is_continuous(arg, x, scope, point) for arg in formula.args if not arg.is_proposition):
        return False
    args = [with_values(arg, at) for arg in formula.args]
    match formula.op:
        case "add" | "neg" | "mul":
            return True
        case "divide":
            return scope.holds(build.relation("ne", args[1], 0))
        case "power":
            away = build.relation("ne" if args[1].op == "number" else "gt", args[0], 0)
            return scope.evident(build.relation("gt", args[1], 0)) or scope.holds(away)
        case "apply" if formula.name != "binomial":
            function = FUNCTIONS[formula.name]
            jumps = is_call(formula, "sign", "floor", "ceil") and not scope.holds(function.smooth(args[0]))
            return not jumps and scope.holds(function.domain(*args))
    return False


def is_continuous_in(formula: Node, symbol: Node, scope: Scope) -> bool:
    """As the symbol varies everywhere in the formula, inside its leaves too."""
    plain = all(leaf == symbol or symbol.name not in leaf.free for leaf in leaves(formula))
    return plain and not symbol.shape and is_continuous(formula, symbol, scope)


def _is_x_log_x(product: Node, x: Node) -> bool:
    """A multiple of u log u, for a polynomial u, is continuous where u vanishes too."""
    if product.op != "mul":
        return False
    moving = [factor for factor in product_parts(product)[1] if x in parts(factor)]
    logs = [factor for factor in moving if is_call(factor, "log")]
    others = [factor for factor in moving if factor not in logs]
    polynomial = all(
        is_leaf(p) or p.op in ("add", "neg", "mul", "number") for other in others for p in parts(other)
    )
    return len(logs) == 1 and logs[0].args[0] in others and polynomial
