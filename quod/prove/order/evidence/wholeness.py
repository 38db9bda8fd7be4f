"""Which numbers are integers by their structure."""

from quod.prove.order.evidence.facts import PICKS, facts_about
from quod.prove.order.evidence.nesting import UNDER_INDICES
from quod.prove.order.forms import Form, linear, product_parts
from quod.prove.scope import Scope, is_infinite
from quod.tree import build
from quod.tree.node import Node


def is_whole_form(form: Form, scope: Scope) -> bool:
    return all(weight.denominator == 1 and is_integer(atom, scope) for atom, weight in form.items())


def is_integer(node: Node, scope: Scope) -> bool:
    """Of an array: every entry."""
    if node.op == "number":
        return node.value.denominator == 1
    return scope.remember(
        ("integer", node),
        lambda: _by_structure(node, scope) or Node("integer", (node,)) in facts_about(node, scope).others,
        False,
    )


def _by_structure(node: Node, scope: Scope) -> bool:
    args = node.args
    match node.op, node.name:
        case "symbol", name:
            return name in scope.symbols and scope.symbols[name].integer
        case ("indicator" | "rank" | "ones" | "zeros" | "identity", _) | ("apply", "floor" | "ceil" | "sign"):
            return True
        case "add" | "mul" | "neg" | "divide", _ if not node.shape and node not in linear(node):
            return is_whole_form(linear(node), scope)
        case "mul", _ if not node.shape and len(numbers := product_parts(node)[1]) > 1:
            return all(is_integer(number, scope) for number in numbers)
        case ("add" | "mul" | "neg" | "transpose", _) | ("apply", "abs" | "max" | "min" | "binomial"):
            return all(is_integer(arg, scope) for arg in args)
        case ("power", _) | ("apply", "factorial"):
            if node.shape or not all(is_integer(arg, scope) for arg in args):
                return False
            return args[0] == build.MINUS_ONE or scope.evident(build.relation("ge", args[-1], 0))
        case "cases", _:
            return all(is_integer(value, scope) for value in args[1::2])
        case "sum" | "product" | "max_over" | "min_over", _ if not any(map(is_infinite, args[1:3])):
            inner, _, body = scope.inside(node)
            return UNDER_INDICES.enter(lambda: is_integer(body, inner), False)
    return node.op in PICKS and is_integer(args[0], scope)
