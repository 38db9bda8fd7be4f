"""Where formulas are continuous, and where they are differentiable."""

from collections.abc import Sequence

from quod.prove.algebra.derivatives import is_abstract, worked_out
from quod.prove.calculus.terms import is_integer, shown
from quod.prove.scope import Scope
from quod.tables.functions import FUNCTIONS
from quod.tree.build import has_property
from quod.tree.node import DERIVATIVES, Node
from quod.tree.walk import subtrees

_EVERYWHERE = frozenset({"add", "neg", "mul", "transpose", "trace", "det", "hadamard", "diag", "diagonal"})
_PICKS = frozenset({"entry", "row", "column"})
_JUMPING = ("sign", "floor", "ceil")
CONTINUOUS_OPERATORS = _EVERYWHERE | _PICKS | {"norm", "block", "inverse", "divide", "power", "apply"}


def continuous_at(node: Node, varying: Sequence[bool], scope: Scope) -> bool:
    """Whether the root operator is defined and continuous at its arguments, as the marked ones vary."""
    match node.op:
        case "inverse":
            return scope.holds(has_property("invertible", node.args[0]))
        case "divide":
            return not varying[1] or shown(scope, "ne", node.args[1])
        case "power":
            base, exponent = node.args
            if not varying[1] and _whole_power_defined(base, exponent, scope):
                return True
            return shown(scope, "gt", base) or (shown(scope, "gt", exponent) and shown(scope, "ge", base))
        case "apply":
            function = FUNCTIONS[node.name]
            if node.shape or (node.name == "binomial" and varying[1]):
                return False
            steady = node.name not in _JUMPING or scope.holds(function.smooth(node.args[0]))
            return steady and scope.holds(function.domain(*node.args))
    return node.op not in _PICKS or not any(varying[1:])


def _whole_power_defined(base: Node, exponent: Node, scope: Scope) -> bool:
    exponent = scope.simplify(exponent)
    return is_integer(exponent, scope) and (shown(scope, "ge", exponent) or shown(scope, "ne", base))


def smooth(node: Node, x: Node, scope: Scope, declared: bool = False) -> bool:
    """Whether the formula is defined, and differentiable in `x`, throughout the scope.

    `declared` takes the declared functions to be differentiable.
    """
    parts = (part for part in subtrees(node) if part.free <= scope.symbols.keys())
    return all((declared and part.op == "call") or _smooth_at_root(part, x, scope) for part in parts)


def _smooth_at_root(node: Node, x: Node, scope: Scope) -> bool:
    varies = x.name in node.free
    match node.op:
        case "divide":
            return shown(scope, "ne", node.args[1])
        case "power":
            base, exponent = node.args
            if x.name not in exponent.free and _whole_power_defined(base, exponent, scope):
                return True
            return shown(scope, "gt", base) or (not varies and continuous_at(node, (True, True), scope))
        case "apply" if not node.shape:
            function = FUNCTIONS[node.name]
            if varies and function.derivative is None:
                return False
            return scope.holds(function.domain(*node.args)) and (
                not varies or scope.holds(function.smooth(node.args[0]))
            )
    return not varies or node == x or node.op in _EVERYWHERE


def continuous(node: Node, x: Node, scope: Scope) -> bool:
    """Whether the formula is continuous in `x` throughout the scope. A declared function is taken to be."""
    if x.name not in node.free or node == x:
        return True
    if node.op in DERIVATIVES or node.op == "at":
        if is_abstract(node):
            return x.name not in node.args[2].free and continuous(node.args[1], x, scope)
        found = worked_out(node, scope)
        return found is not None and continuous(found, x, scope)
    varying = [x.name in arg.free for arg in node.args]
    if not all(continuous(arg, x, scope) for arg in node.args):
        return False
    if node.op == "call":
        return True
    return node.op in CONTINUOUS_OPERATORS and continuous_at(node, varying, scope)
