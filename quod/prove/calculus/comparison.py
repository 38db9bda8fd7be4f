"""Relations between integrals from those between their integrands, and the bounds on a normal tail."""

from collections.abc import Iterator

from quod.prove.calculus.regularity import smooth
from quod.prove.calculus.sums import is_formula
from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import between, factors, is_call, partition, shown
from quod.prove.defined import is_defined
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import (
    HALF,
    INFINITY,
    ONE,
    PI,
    ZERO,
    add,
    apply,
    behaves,
    derivative,
    divide,
    mul,
    neg,
    over,
    power,
    relation,
    sub,
)
from quod.tree.node import DERIVATIVES, ORDERS, Node
from quod.tree.walk import instance, substitute, subtrees

_STEPS = (("le", "nonincreasing"), ("ge", "nondecreasing"))


def by_comparison(goal: Node, scope: Scope) -> bool:
    """Integrals, or series, over one range: linearity joins them, and they keep order."""
    if not any(map(_is_limiting, subtrees(goal))):
        return False
    difference = sub(*goal.args)
    return any(_compared(goal.op, form, scope) for form in (difference, scope.simplify(difference)))


def _is_limiting(node: Node) -> bool:
    return not node.shape and (node.op == "integral" or (node.op == "sum" and node.args[2] == INFINITY))


def _weighted(node: Node, weight: Node) -> Iterator[tuple[Node, Node]]:
    """The node as a sum of multiples of integrals or series, and of other terms."""
    others, inner = partition(factors(node), lambda part: any(map(_is_limiting, subtrees(part))))
    if node.op == "add":
        for term in node.args:
            yield from _weighted(term, weight)
    elif node.op in ("neg", "divide"):
        yield from _weighted(node.args[0], neg(weight) if node.op == "neg" else divide(weight, node.args[1]))
    elif others and len(inner) == 1:
        yield from _weighted(inner[0], mul(weight, *others))
    else:
        yield weight, node


def _end(end: Node, scope: Scope) -> Node:
    return end if is_infinite(end) else scope.simplify(end)


def _compared(op: str, difference: Node, scope: Scope) -> bool:
    rest, found = partition(_weighted(difference, ONE), lambda pair: _is_limiting(pair[1]))
    constant = scope.simplify(add(*(mul(*pair) for pair in rest)))
    ranges = {(part.op, _end(part.ends[0], scope), _end(part.ends[1], scope)) for _, part in found}
    if len(ranges) != 1:
        return op == "eq" and constant == ZERO and _by_additivity(found, scope)
    ((kind, low, high),) = ranges
    if low == INFINITY or (is_infinite(high) and high != INFINITY):
        return False
    free, x = scope.fresh() if kind == "integral" else scope.index(low, high)
    body = add(*(mul(weight, instance(part, x)) for weight, part in found))
    scope.cite("linearity and monotonicity of integrals and series")
    inside = free if kind == "sum" else between(free, x, low, high)
    if not is_infinite(low) and not is_infinite(high):
        if op == "eq" and _is_primitive(constant, body, x, low, high, free):
            return True
        if shown(scope, "lt", low, high):
            return inside.holds(relation(op, add(body, divide(constant, sub(high, low))), 0))
        if op in ("lt", "gt"):
            return False
        if not shown(scope, "le", low, high):
            return op == "eq" and constant == ZERO and shown(free, op, body)
    return shown(scope, {"lt": "le", "gt": "ge"}.get(op, op), constant) and inside.holds(
        relation(op, body, 0)
    )


def _is_primitive(constant: Node, body: Node, x: Node, low: Node, high: Node, scope: Scope) -> bool:
    """Whether the constant, as a function of the upper end, cancels the integral of the body."""
    if high.op != "symbol" or high.name not in constant.free:
        return False
    primitive = replaced(constant, {high: x})
    functions = {part.name for part in subtrees(primitive) if part.op == "call" and x.name in part.free}
    derived = {name for part in subtrees(body) if part.op in DERIVATIVES for name in part.free}
    if not functions <= derived or not smooth(primitive, x, scope, declared=True):
        return False
    scope.cite("fundamental theorem of calculus")
    return shown(scope, "eq", substitute(primitive, {x.name: low})) and shown(
        scope, "eq", add(derivative(x, primitive), body)
    )


def _by_additivity(found: list[tuple[Node, Node]], scope: Scope) -> bool:
    """Each integral is the difference of a primitive's values, and these cancel at each end."""
    free, x = scope.fresh()
    at_end: dict[Node, list[Node]] = {}
    for weight, part in found:
        if part.op != "integral" or instance(part, x) != instance(found[0][1], x):
            return False
        for end, sign in zip(part.ends, (-1, 1), strict=True):
            at_end.setdefault(_end(end, scope), []).append(mul(sign, weight))
    scope.cite("splitting the range of an integral")
    return bool(found) and all(shown(free, "eq", add(*weights)) for weights in at_end.values())


def by_integral_test(goal: Node, scope: Scope) -> bool:
    """A sum of monotone terms lies between the two integrals that its steps enclose."""
    totals = [part for part in subtrees(goal) if part.op == "sum" and not part.shape and is_formula(part)]
    if goal.op not in ORDERS or len(totals) != 1 or not totals[0].free <= scope.symbols.keys():
        return False
    (total,), (low, high) = totals, totals[0].ends
    if is_infinite(low) or not (high == INFINITY or shown(scope, "le", low, high)):
        return False
    free, x = scope.fresh()
    line, term = free.assuming(relation("ge", x, low)), instance(total, x)
    if not is_defined(term, line):
        return False
    op = next((op for op, shape in _STEPS if line.holds(behaves(shape, x, term))), None)
    areas = (
        over("integral", x, low, end, term) for end in (high, high if high == INFINITY else add(high, 1))
    )
    short, long = (scope.simplify(area) for area in areas) if op else (total, total)
    if op is None or any(map(_is_limiting, subtrees(add(short, long)))):
        return False
    inner, value = scope.fresh()
    bounds = relation(op, value, add(instance(total, low), short)), relation(op, long, value)
    scope.cite("the integral test")
    return any(inner.assuming(bound).holds(replaced(goal, {total: value})) for bound in bounds)


def by_normal_tails(goal: Node, scope: Scope) -> bool:
    """For t > 0 the tail is between t φ / (1 + t²) and φ / t (Mills), and below exp(-t² / 2) / 2."""
    if goal.op not in ORDERS or not any(
        is_call(part, "Phi", "erf") or part.op == "probability" for part in subtrees(goal)
    ):
        return False
    difference = scope.simplify(sub(*goal.args))
    calls = [
        part for part in subtrees(difference) if is_call(part, "Phi") and part.free <= scope.symbols.keys()
    ]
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
