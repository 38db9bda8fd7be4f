"""Relations between integrals from those between their integrands, and the bounds on a normal tail."""

from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import between, factors, is_call, partition, shown, sign_of, summands
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import HALF, PI, ZERO, add, apply, divide, mul, power, relation, sub
from quod.tree.node import ORDERS, Node
from quod.tree.walk import instance, subtrees


def by_comparison(goal: Node, scope: Scope) -> bool:
    """Integrals, or series, over one range: linearity joins them, and they keep order."""
    if not any(_is_limiting(part) for part in subtrees(goal)):
        return False
    constants, weighted = [], []
    for term in summands(scope.simplify(sub(*goal.args))):
        others, found = partition(factors(term), _is_limiting)
        if len(found) == 1:
            weighted.append((mul(*others), found[0]))
        else:
            constants.append(term)
    ranges = {(part.op, *part.args[1:3]) for _, part in weighted}
    if len(ranges) != 1:
        return False
    kind, (low, high) = weighted[0][1].op, weighted[0][1].args[1:3]
    bounded = not is_infinite(low) and not is_infinite(high)
    if kind == "sum":
        inside, x = scope.index(low, high)
    elif bounded and not shown(scope, "lt" if goal.op in ("lt", "gt") else "le", low, high):
        return False
    else:
        inside, x = scope.fresh()
        inside = between(inside, x, low, high)
    if low.op == "constant" and is_infinite(low) or (high.op == "neg" and is_infinite(high)):
        return False
    body = add(*(mul(weight, instance(part, x)) for weight, part in weighted))
    scope.cite("linearity and monotonicity of integrals and series")
    if constants and bounded and shown(scope, "lt", low, high):
        return inside.holds(relation(goal.op, add(body, divide(add(*constants), sub(high, low))), 0))
    weak = {"lt": "le", "gt": "ge"}.get(goal.op, goal.op)
    return shown(scope, weak, add(*constants)) and inside.holds(relation(goal.op, body, 0))


def _is_limiting(node: Node) -> bool:
    return not node.shape and (node.op == "integral" or (node.op == "sum" and is_infinite(node.args[2])))


def by_normal_tails(goal: Node, scope: Scope) -> bool:
    """For t > 0 the tail is between t φ / (1 + t²) and φ / t (Mills), and below exp(-t² / 2) / 2."""
    if goal.op not in ORDERS or not any(is_call(part, "Phi", "erf") or part.op == "probability" for part in subtrees(goal)):
        return False
    difference = scope.simplify(sub(*goal.args))
    calls = [part for part in subtrees(difference) if is_call(part, "Phi") and part.free <= scope.symbols.keys()]
    if len(calls) != 1:
        return False
    argument = calls[0].args[0]
    sign = 1 if shown(scope, "ge", argument) else -1 if shown(scope, "le", argument) else 0
    if not sign:
        return False
    t = mul(sign, argument)
    decay = apply("exp", mul(-1, HALF, power(t, 2)))
    density = divide(decay, power(mul(2, PI), HALF))
    bounds = [("le", mul(HALF, decay)), ("gt", divide(mul(t, density), add(1, power(t, 2))))]
    bounds += [("lt", divide(density, t))] if shown(scope, "gt", t) else []
    inner, tail = scope.fresh()
    abstract = goal.with_args(replaced(difference, {calls[0]: sub(1, tail) if sign > 0 else tail}), ZERO)
    scope.cite("bounds on the normal tail (Mills, Chernoff)")
    return any(inner.assuming(relation(op, tail, bound)).holds(abstract) for op, bound in bounds)
