"""Bounds on a tail: Markov, Chebyshev, Cantelli, Chernoff, Hoeffding and the union bound."""

from collections.abc import Iterator

from quod.prove.calculus.terms import evident, factors, is_call, partition, shown, sign_of, summands
from quod.prove.defined import is_defined
from quod.prove.probability.events import OPPOSITE
from quod.prove.probability.existence import moderate
from quod.prove.probability.inequalities import Lemma
from quod.prove.probability.light_tails import count_scale, variance_proxy
from quod.prove.scope import Scope
from quod.tree.build import (
    TWO,
    add,
    apply,
    divide,
    expectation,
    mul,
    neg,
    over,
    power,
    probability,
    relation,
    sub,
    variance,
)
from quod.tree.node import ORDERS, Node
from quod.tree.walk import subtrees


def tail_bounds(event: Node, chance: Node, goal: Node, scope: Scope) -> Iterator[Lemma]:
    """What is known of `chance`, the event's probability."""
    if event.op not in ORDERS:
        return
    complement = Node(OPPOSITE[event.op], event.args)
    for side, value in ((event, chance), (complement, sub(1, chance))):
        larger, smaller = side.args if side.op in ("gt", "ge") else reversed(side.args)
        level = not scope.is_random(smaller) and shown(scope, "gt", smaller)
        if level and moderate(larger, scope) and shown(scope, "ge", larger):
            yield "Markov's inequality", relation("le", value, divide(expectation(larger), smaller))
        constants, varying = partition(summands(scope.simplify(sub(larger, smaller))), scope.is_random)
        for rule, bound in _above(add(*varying), neg(add(*constants)), side.op in ("gt", "lt"), goal, scope):
            yield rule, relation("le", value, bound)


def _above(s: Node, t: Node, strict: bool, goal: Node, scope: Scope) -> Iterator[Lemma]:
    """Bounds on the chance that `s` reaches `t`, or if strict exceeds it."""
    scale, parts = partition(factors(s), scope.is_random)
    sign = sign_of(mul(*scale), scope) if len(parts) == 1 and s.op != "add" else None
    if sign and parts[0].op == ("max_over" if sign > 0 else "min_over") and parts[0].args[3].op != "only":
        _, index, body = scope.inside(parts[0])
        each = probability(relation("gt" if strict else "ge", mul(*scale, body), t))
        yield "the union bound", over("sum", index, *parts[0].ends, each)
    if not moderate(s, scope):
        return
    if evident(scope, "ge", s) and shown(scope, "gt", t):
        yield "Markov's inequality", divide(expectation(s), t)
        for k in dict.fromkeys([TWO, *_exponents(goal, scope)]):
            rule = "Chebyshev's inequality" if k == TWO else "Markov's inequality"
            yield rule, divide(expectation(power(s, k)), power(t, k))
    if sign == 1 and is_call(parts[0], "abs"):
        inside = mul(*scale, parts[0].args[0])
        halves = (_one_sided(side, t, goal, scope) for side in (inside, neg(inside)))
        upper, lower = map(dict, halves)
        yield from ((rule, add(upper[rule], lower[rule])) for rule in upper if rule in lower)
    else:
        yield from _one_sided(s, t, goal, scope)


def _exponents(goal: Node, scope: Scope) -> Iterator[Node]:
    for part in subtrees(goal):
        if part.op == "power" and scope.is_random(part.args[0]) and part.free <= scope.symbols.keys():
            k = part.args[1]
            yield from [k] if not scope.is_random(k) and evident(scope, "gt", k) else []


def _one_sided(s: Node, t: Node, goal: Node, scope: Scope) -> Iterator[Lemma]:
    for rate in _rates(s, goal, scope):
        generating = expectation(apply("exp", mul(rate, s)))
        if is_defined(generating, scope):
            yield "the Chernoff bound", mul(apply("exp", neg(mul(rate, t))), generating)
    excess = scope.simplify(sub(t, expectation(s)))
    if not shown(scope, "ge", excess):
        return
    if (proxy := variance_proxy(s, scope)) and shown(scope, "gt", proxy[1]):
        yield proxy[0], apply("exp", neg(divide(power(excess, 2), mul(2, proxy[1]))))
    if scale := count_scale(s, scope):
        level, mean = (scope.simplify(divide(part, scale)) for part in (t, expectation(s)))
        if shown(scope, "gt", level) and shown(scope, "gt", mean):
            bound = mul(apply("exp", sub(level, mean)), power(divide(mean, level), level))
            yield "the multiplicative Chernoff bound", bound
    if shown(scope, "gt", excess):
        yield "Cantelli's inequality", divide(variance(s), add(variance(s), power(excess, 2)))


def _rates(s: Node, goal: Node, scope: Scope) -> Iterator[Node]:
    """The multiples of `s` that the claim takes exponentials of."""
    for part in subtrees(goal):
        if is_call(part, "exp") and scope.is_random(part) and part.free <= scope.symbols.keys():
            varying = partition(summands(scope.simplify(part.args[0])), scope.is_random)[1]
            own = partition(summands(scope.simplify(s)), scope.is_random)[1]
            if not varying or not own:
                continue
            top, bottom = (mul(*partition(factors(terms[0]), scope.is_random)[0]) for terms in (varying, own))
            if evident(scope, "ne", bottom) and shown(
                scope, "ge", rate := scope.simplify(divide(top, bottom))
            ):
                yield rate
