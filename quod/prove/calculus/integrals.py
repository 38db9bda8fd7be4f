"""Definite integrals: cut where the integrand changes form, then standard integrals or an antiderivative."""

from fractions import Fraction
from itertools import pairwise
from math import ceil, floor

from quod.prove.calculus.antiderivatives import by_antiderivative
from quod.prove.calculus.changes import changes_of_variable
from quod.prove.calculus.integral_table import euler_integral, exponential_integral
from quod.prove.calculus.regularity import smooth
from quod.prove.calculus.solving import isolate
from quod.prove.calculus.switches import by_factor, innermost_switch, joined_cases, resolve, tested_by
from quod.prove.calculus.terms import (
    MAX_DEGREE,
    between,
    evident,
    factors,
    holds_cheaply,
    is_call,
    linear,
    polynomial,
    shown,
    sign_of,
    signed,
    summands,
)
from quod.prove.defined import is_defined
from quod.prove.domains import needs
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import (
    FALSE,
    HALF,
    INFINITY,
    PI,
    ZERO,
    add,
    derivative,
    divide,
    mul,
    neg,
    number,
    power,
    relation,
    sub,
)
from quod.tree.node import Node
from quod.tree.walk import instance, substitute

Piece = tuple[Node, Node, int]  # two ends, and the sign of a switch between them


def integrate(node: Node, scope: Scope) -> Node | None:
    """The value of an `integral` node, which is then shown to converge."""
    if node.shape:
        return None
    low, high = (end if is_infinite(end) else scope.simplify(end) for end in node.args[1:3])
    free, x = scope.fresh()
    return _oriented(instance(node, x), x, low, high, free)


def _ordered(scope: Scope, op: str, low: Node, high: Node) -> bool:
    if is_infinite(low) or is_infinite(high):
        return low != INFINITY and (high == INFINITY or not is_infinite(high))
    return shown(scope, op, low, high)


def _oriented(body: Node, x: Node, low: Node, high: Node, scope: Scope) -> Node | None:
    """`scope` has the symbol `x`, and no fact about it."""
    scope.spend(20)
    if low == high:
        return None if is_infinite(low) else ZERO
    if _ordered(scope, "lt", low, high):
        return _upwards(body, x, low, high, scope)
    if _ordered(scope, "lt", high, low):
        value = _upwards(body, x, high, low, scope)
        return value and neg(value)
    if is_infinite(low) or is_infinite(high):
        return None
    if is_defined(body, scope) and (value := _termwise(scope.simplify(body), x, low, high, scope)):
        return value
    branches = []
    for op, ends, sign in (("lt", (low, high), 1), ("gt", (high, low), -1)):
        if not shown(scope, "ge" if op == "lt" else "le", low, high):
            order = relation(op, low, high)
            if (value := _upwards(body, x, *ends, scope.assuming(order))) is None:
                return None
            branches.append((order, signed(sign, value)))
    return joined_cases([*branches, (relation("eq", low, high), ZERO)], scope)


def _termwise(body: Node, x: Node, low: Node, high: Node, scope: Scope) -> Node | None:
    values = [exponential_integral(term, x, low, high, scope) for term in summands(body)]
    return None if None in values else add(*filter(None, values))


def _upwards(body: Node, x: Node, low: Node, high: Node, scope: Scope) -> Node | None:
    inside = between(scope, x, low, high)
    if not _almost_defined(body, inside):
        return None
    body = by_factor(inside.simplify(body))
    if switch := innermost_switch(body, x):
        return _piecewise(body, switch, x, low, high, scope)
    values, rest = [], []
    for term in summands(body):
        value = exponential_integral(term, x, low, high, scope) or euler_integral(term, x, low, high, scope)
        values.append(value or ZERO)
        rest += [] if value else [term]
    if not rest:
        return add(*values)
    value = by_antiderivative(add(*rest), x, low, high, scope, inside) or _substituted(
        add(*rest), x, low, high, scope
    )
    return value and add(*values, value)


def _almost_defined(body: Node, scope: Scope) -> bool:
    """Wherever its indicators leave it, but for the zeros of denominators, which the methods look at."""
    events = [part.args[0] for part in factors(body) if part.op == "indicator"]
    if FALSE in events:
        return True
    support = scope.assuming(*events)
    wide = (need for need in needs(body, support) if need.kind in ("region", "strict"))
    return all(
        need.scope.evident(need.condition) or holds_cheaply(need.condition, need.scope) for need in wide
    )


def _substituted(body: Node, x: Node, low: Node, high: Node, scope: Scope) -> Node | None:
    """By a change of variable that leaves a standard integral."""
    for change in changes_of_variable(body, x, low, high, scope):
        inside = between(scope, x, change.low, change.high)
        values = []
        for term in summands(inside.simplify(change.body)):
            ends = (x, change.low, change.high, scope)
            values.append(exponential_integral(term, *ends) or euler_integral(term, *ends))
        if None not in values:
            scope.cite("substitution in an integral")
            return add(*filter(None, values))
    return None


def _piecewise(body: Node, switch: Node, x: Node, low: Node, high: Node, scope: Scope) -> Node | None:
    inside = between(scope, x, low, high)
    tested = inside.simplify(tested_by(switch) or switch)
    if is_call(tested, "sin", "cos") and (pieces := _half_periods(tested, x, low, high, scope)):
        return _joined(body, switch, x, pieces, scope)
    for root in _roots(tested, x, inside):
        if _ordered(scope, "le", root, low) or _ordered(scope, "le", high, root):
            continue
        for op, end in (("le", low), ("ge", high)):
            if not is_infinite(end) and not shown(scope, "ge" if op == "le" else "le", root, end):
                return _by_cases(relation(op, root, end), body, x, low, high, scope)
        if line := linear(tested, x, scope):
            sign = sign_of(line[1], scope)
            return _joined(body, switch, x, [(low, root, -sign), (root, high, sign)], scope) if sign else None
        if pieces := _at_crossing(tested, x, root, low, high, scope):
            return _joined(body, switch, x, pieces, scope)
        halves = [_oriented(body, x, *ends, scope) for ends in ((low, root), (root, high))]
        return None if None in halves else add(*filter(None, halves))
    sign = sign_of(tested, inside)
    return None if sign is None else _upwards(resolve(body, switch, sign), x, low, high, scope)


def _at_crossing(tested: Node, x: Node, root: Node, low: Node, high: Node, scope: Scope) -> list[Piece]:
    """A function whose slope has one sign changes its own at its root."""
    inside = between(scope, x, low, high)
    if not (
        _ordered(scope, "lt", low, root) and _ordered(scope, "lt", root, high) and smooth(tested, x, inside)
    ):
        return []
    sign = sign_of(inside.simplify(derivative(x, tested)), inside)
    if not sign or not shown(scope, "eq", substitute(tested, {x.name: root})):
        return []
    return [(low, root, -sign), (root, high, sign)]


def _by_cases(outside: Node, body: Node, x: Node, low: Node, high: Node, scope: Scope) -> Node | None:
    within = relation("gt" if outside.op == "le" else "lt", *outside.args)
    if outside in scope.facts or within in scope.facts:
        return None
    first = _upwards(body, x, low, high, scope.assuming(outside))
    second = first and _upwards(body, x, low, high, scope.assuming(within))
    return first and second and joined_cases([(within, second), (outside, first)], scope)


def _joined(body: Node, switch: Node, x: Node, pieces: list[Piece], scope: Scope) -> Node | None:
    values = []
    for low, high, sign in pieces:
        if (value := _oriented(resolve(body, switch, sign), x, low, high, scope)) is None:
            return None
        values.append(value)
    scope.cite("splitting the range of an integral")
    return add(*values)


def _roots(tested: Node, x: Node, scope: Scope) -> list[Node]:
    """Places to cut. Only that of a linear function is relied on to be a root."""
    coefficients = polynomial(tested, x, scope) or []
    roots: list[Node | None] = []
    if len(coefficients) == 3 and evident(scope, "ne", coefficients[2]):
        c, b, a = coefficients
        discriminant = scope.simplify(sub(power(b, 2), mul(4, a, c)))
        if shown(scope, "ge", discriminant):
            roots = [divide(add(neg(b), mul(s, power(discriminant, HALF))), mul(2, a)) for s in (-1, 1)]
    elif len(coefficients) == 2:
        roots = [neg(divide(*coefficients))] if shown(scope, "ne", coefficients[1]) else []
    else:
        roots = [isolate(tested, x, ZERO, scope)]
    return [scope.simplify(root) for root in roots if root]


def _half_periods(wave: Node, x: Node, low: Node, high: Node, scope: Scope) -> list[Piece]:
    line = linear(wave.args[0], x, scope)
    if line is None or is_infinite(low) or is_infinite(high) or sign_of(line[1], scope) != 1:
        return []
    shift = Fraction(wave.name == "cos", 2)
    turns = [scope.simplify(divide(substitute(wave.args[0], {x.name: end}), PI)) for end in (low, high)]
    if any(turn.op != "number" for turn in turns) or turns[1].value - turns[0].value > MAX_DEGREE:
        return []
    first, last = floor(turns[0].value + shift), ceil(turns[1].value + shift)
    zeros = [divide(sub(mul(number(k - shift), PI), line[0]), line[1]) for k in range(first + 1, last)]
    cuts = pairwise([low, *map(scope.simplify, zeros), high])
    return [(start, end, -1 if k % 2 else 1) for k, (start, end) in enumerate(cuts, first)]
