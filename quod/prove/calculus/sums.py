"""Closed forms of sums, series and products whose terms are formulas in the index."""

from quod.prove.calculus.limits import one_sided
from quod.prove.calculus.proposals import proposed_antidifference
from quod.prove.calculus.sum_table import standard_sum
from quod.prove.calculus.switches import COMPARISONS, innermost_switch, joined_cases, resolve, tested_by
from quod.prove.calculus.terms import (
    as_power,
    evident,
    factors,
    is_call,
    is_integer,
    linear,
    raised,
    separate,
    shown,
    sign_of,
    summands,
    whole,
)
from quod.prove.defined import is_defined
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import INFINITY, TRUE, ZERO, E, add, apply, divide, mul, neg, over, power, relation, sub
from quod.tree.node import Node
from quod.tree.walk import negation, substitute, subtrees

_OPAQUE = frozenset({"entry", "row", "column", "member", "call"})


def is_formula(node: Node) -> bool:
    """Whether a sum or product can have a closed form: no array or function is read at the index."""
    index = node.args[0].name
    return not any(part.op in _OPAQUE and index in part.free for part in subtrees(node.args[3]))


def _forwards(low: Node, high: Node, scope: Scope) -> bool:
    if is_infinite(low) or not is_integer(low, scope):
        return False
    return high == INFINITY or (is_integer(high, scope) and evident(scope, "ge", add(high, 1), low))


def closed_sum(node: Node, scope: Scope) -> Node | None:
    """A series that gets a value is shown to converge."""
    low, high = node.args[1:3]
    if node.shape or not is_formula(node) or not _forwards(low, high, scope):
        return None
    inside, k, body = scope.inside(node)
    body = inside.simplify(body)
    if (start := _first_nonzero(body, k, low, scope)) and (
        high == INFINITY or shown(scope, "le", start, high)
    ):
        return closed_sum(over("sum", k, start, high, body), scope)
    if switch := innermost_switch(body, k):
        return _piecewise(body, switch, k, low, high, scope)
    values, rest = [], []
    for term in summands(body):
        value = standard_sum(term, k, low, high, scope, inside)
        values.append(value or ZERO)
        rest += [] if value else [term]
    if rest:
        value = _telescoped(add(*rest), k, low, scope, inside) if high == INFINITY else None
        return value and add(*values, value)
    return add(*values)


def _first_nonzero(body: Node, k: Node, low: Node, scope: Scope) -> Node | None:
    """A later start for the terms with a factor C(k, m), which is zero while 0 <= k < m."""
    for factor in factors(body):
        if is_call(factor, "binomial") and factor.args[0] == k and k.name not in factor.args[1].free:
            start = factor.args[1]
            if start != low and evident(scope, "ge", low) and evident(scope, "ge", start, low):
                return start
    return None


def _piecewise(body: Node, switch: Node, k: Node, low: Node, high: Node, scope: Scope) -> Node | None:
    line = linear(tested_by(switch) or switch, k, scope.index(low, high)[0])
    sign = sign_of(line[1], scope) if line else None
    if not line or not sign:
        return None
    root = scope.simplify(neg(divide(*line)))
    if shown(scope, "lt", root, low):
        return closed_sum(over("sum", k, low, high, resolve(body, switch, sign)), scope)
    before, on, after = (resolve(body, switch, side) for side in (-sign, 0, sign))
    exact = is_integer(root, scope)
    below, upto = (sub(root, 1), root) if exact else (sub(apply("ceil", root), 1), apply("floor", root))
    if on == before or (switch.op not in COMPARISONS and switch.name != "sign"):
        pieces = [(upto, before)]
    else:
        pieces = [(below, before)] + ([] if on == after else [(upto, on)])
    values, start = [], low
    for end, part in pieces:
        end = scope.simplify(end)
        for fits in (
            relation("ge", add(end, 1), start),
            TRUE if high == INFINITY else relation("le", end, high),
        ):
            if fits != TRUE and not shown(scope, fits.op, *fits.args):
                return _by_cases(fits, over("sum", k, low, high, body), scope)
        values.append(over("sum", k, start, end, part))
        start = scope.simplify(add(end, 1))
    tail = over("sum", k, start, high, after)
    value = closed_sum(tail, scope) if high == INFINITY else tail
    return value and add(*values, value)


def _by_cases(condition: Node, total: Node, scope: Scope) -> Node | None:
    # A finite sum stands as it is, unless the cases are needed to average over what decides them.
    if total.args[2] != INFINITY and not scope.is_random(condition):
        return None
    if condition in scope.facts or negation(condition) in scope.facts:
        return None
    branches = []
    for case in (negation(condition), condition):
        if (value := closed_sum(total, scope.assuming(case))) is None:
            return None
        branches.append((case, value))
    return joined_cases(branches, scope)


def _telescoped(body: Node, k: Node, low: Node, scope: Scope, inside: Scope) -> Node | None:
    primitive = proposed_antidifference(body, k, inside)
    if primitive is None or not is_defined(primitive, inside):
        return None
    if not inside.holds(relation("eq", sub(substitute(primitive, {k.name: add(k, 1)}), primitive), body)):
        return None
    end = one_sided(primitive, k, INFINITY, -1, scope, inside)
    if end is None or is_infinite(end):
        return None
    scope.cite("telescoping")
    return sub(end, substitute(primitive, {k.name: low}))


def closed_product(node: Node, scope: Scope) -> Node | None:
    """Of positive linear factors, and of constants to a power."""
    low, high = node.args[1:3]
    if node.shape or not is_formula(node) or high == INFINITY or not _forwards(low, high, scope):
        return None
    inside, k, body = scope.inside(node)
    constant, varying = separate(inside.simplify(body), k)
    count = add(high, neg(low), 1)
    values = [power(constant, count)]
    for base, exponent in map(as_power, varying):
        if k.name not in base.free and (base == E or evident(scope, "gt", base)):
            values.append(raised(base, over("sum", k, low, high, exponent)))
            continue
        line = linear(base, k, inside)
        sign = sign_of(line[1], scope) if line and whole(exponent) is not None else None
        if not line or not sign:
            return None
        step = mul(sign, line[1])
        least = divide(add(line[0], mul(line[1], low if sign > 0 else high)), step)
        if not shown(scope, "gt", least):
            return None
        ratio = divide(apply("gamma", add(least, count)), apply("gamma", least))
        values.append(power(mul(power(step, count), ratio), exponent))
    scope.cite("rising factorials")
    return mul(*values)
