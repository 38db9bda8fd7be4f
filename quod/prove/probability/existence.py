"""Whether an expectation exists. Of "any distribution" that is assumed; of a named one it must be shown."""

from quod.prove.calculus.terms import as_power, evident, factors, is_call, partition, raised
from quod.prove.probability.model import Model, draws_in
from quod.prove.probability.vectors import degree
from quod.prove.scope import Scope, is_infinite
from quod.tables.distributions import DISTRIBUTIONS
from quod.tables.functions import FUNCTIONS
from quod.tree.build import ONE, mul, number, sub
from quod.tree.node import MOMENTS, RANGES, Node
from quod.tree.walk import subtrees

_POLYNOMIAL = frozenset({
    "add", "neg", "mul", "transpose", "trace", "det", "hadamard", "diag", "diagonal", "norm", "block",
    "entry", "row", "column", "member", "call", "derivative", "gradient", "at",
})  # fmt: skip


class MayNotExist(Exception):
    """The expectation may be infinite or undefined, so no rule may be used on it."""


def moderate(node: Node, scope: Scope) -> bool:
    """Whether the node has every moment, as each named distribution has."""
    model = Model.of(scope)
    draws = draws_in(node, scope)
    if not any(model.has_law(draw.name) for draw in draws) or all(map(model.values, draws)):
        return True
    args = node.args
    if node.op == "symbol":
        return _tame(node.name, model)
    if node.op == "indicator":
        return True
    if node.op in MOMENTS:
        return all(
            arg.is_proposition or moderate(arg, scope) for arg in args[: 1 + (node.op == "covariance")]
        )
    if node.op in RANGES and node.op != "integral":
        inner, _, body = scope.inside(node)
        finite = not any(is_infinite(end) or scope.is_random(end) for end in args[1:3])
        return finite and moderate(body.args[1] if body.op == "only" else body, inner)
    if node.op == "cases":
        return all(moderate(value, scope) for value in args[1::2])
    if node.op in ("divide", "mul") and not node.shape and _is_bounded(node, scope):
        return True
    if node.op == "divide":
        return moderate(args[0], scope) and _bounded_below(args[1], scope)
    if node.op == "power":
        return _moderate_power(args[0], args[1], scope)
    if node.op == "apply":
        return _moderate_function(node, scope)
    return node.op in _POLYNOMIAL and all(moderate(arg, scope) for arg in args)


def _is_bounded(node: Node, scope: Scope) -> bool:
    """Of a ratio of a part to the whole."""
    top, bottom = node.args if node.op == "divide" else (ONE, ONE)
    if node.op == "mul":
        inverted, direct = partition(factors(node), lambda part: as_power(part)[1].value >= 0)
        top, bottom = (
            mul(*direct),
            mul(*(raised(base, number(-k.value)) for base, k in map(as_power, inverted))),
        )
    return (
        scope.is_random(bottom)
        and evident(scope, "ge", top)
        and evident(scope, "ge", scope.simplify(sub(bottom, top)))
    )


def _tame(name: str, model: Model) -> bool:
    """A law with random parameters may have heavy tails, unless they enter it polynomially or boundedly."""
    for law in model.laws_of(name):
        if model.scope.is_random(law):
            polynomial = law.name in (
                "normal",
                "bernoulli",
                "uniform",
                "binomial",
                "poisson",
                "laplace",
                "beta",
            )
            if not polynomial or name in law.free or not all(moderate(arg, model.scope) for arg in law.args):
                return False
    return True


def _bounded_below(node: Node, scope: Scope) -> bool:
    """Whether its reciprocal has every moment."""
    if not scope.is_random(node) or evident(scope, "ge", node, 1):
        return True
    if is_call(node, "exp"):
        return _moderate_exponential(Node("neg", node.args), scope)
    steady = [arg for arg in node.args if not scope.is_random(arg)] if node.op == "add" else []
    return any(evident(scope, "gt", floor) and evident(scope, "ge", node, floor) for floor in steady)


def _moderate_power(base: Node, exponent: Node, scope: Scope) -> bool:
    if scope.is_random(exponent):
        if (
            evident(scope, "ge", exponent)
            and evident(scope, "le", base, 1)
            and evident(scope, "ge", base, -1)
        ):
            return True
        return not scope.is_random(base) and evident(scope, "gt", base) and _light_tailed(exponent, scope)
    return moderate(base, scope) and (evident(scope, "ge", exponent) or _bounded_below(base, scope))


def _moderate_function(node: Node, scope: Scope) -> bool:
    function, inner = FUNCTIONS[node.name], node.args[0]
    if function.low and function.high:
        return True
    if node.name in ("abs", "max", "min", "floor", "ceil"):
        return all(moderate(arg, scope) for arg in node.args)
    if node.name in ("exp", "cosh", "sinh"):
        return _moderate_exponential(inner, scope) if node.name == "exp" else _light_tailed(inner, scope)
    if node.name == "binomial":
        return not scope.is_random(node.args[1]) and moderate(inner, scope)
    return node.name == "log" and moderate(inner, scope) and _bounded_below(inner, scope)


def _moderate_exponential(exponent: Node, scope: Scope) -> bool:
    return evident(scope, "le", exponent) or _light_tailed(exponent, scope)


def _light_tailed(node: Node, scope: Scope) -> bool:
    """Whether every multiple of it has an exponential moment."""
    model, order = Model.of(scope), degree(node, scope)
    laws = [law for draw in draws_in(node, scope) for law in model.laws_of(draw.name)]
    if order is None or any(map(scope.is_random, laws)):
        return False
    unbounded = (
        law
        for law in laws
        if law.name[:8] != "uniform_" and is_infinite(DISTRIBUTIONS[law.name].ends(*law.args)[1])
    )
    return all(order == 1 and law.name in ("normal", "poisson") for law in unbounded)


def absolutely(term: Node, scope: Scope) -> bool:
    """Whether its expectation exists, if integrating out one variable after another converges."""
    if evident(scope, "ge", term) or moderate(term, scope):
        return True
    return len(draws_in(term, scope)) == 1 and not oscillates(term, scope)


def oscillates(term: Node, scope: Scope) -> bool:
    """Whether it may change sign without end, so that a sum or an integral converges, but not absolutely."""
    for part in filter(scope.is_random, subtrees(term)):
        alternates = (
            part.op == "power" and scope.is_random(part.args[1]) and not evident(scope, "ge", part.args[0])
        )
        if alternates or is_call(part, "sin", "cos", "tan"):
            return True
    return False
