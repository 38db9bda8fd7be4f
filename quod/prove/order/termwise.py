"""Inequalities between sums: term by term, and by Jensen's inequality."""

from collections.abc import Iterator
from fractions import Fraction

from quod.prove.domains import is_total
from quod.prove.order.aggregates import Range, ranges_in
from quod.prove.order.bounds import bounds
from quod.prove.order.domain import confined, within
from quod.prove.order.effort import cited
from quod.prove.order.forms import as_power, is_call, is_zero, linear, node_of, product_parts, terms
from quod.prove.order.formulas import cofactors, is_transcendental, leaves, parts, with_values
from quod.prove.order.function_lemmas import declared_behaviours
from quod.prove.order.inequalities import Inequality
from quod.prove.order.structure import is_nonzero
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import ONE, add, apply, divide, mul, power, relation, sub
from quod.tree.node import Node
from quod.tree.walk import substitute


def _term_of(factor: Node, over: Range) -> Node | None:
    base, exponent = as_power(factor)
    return over.term_of(base) if exponent == (2 if base.op == "norm" and base.name == "2" else 1) else None


def _gathered(gap: Node, over: Range) -> list[tuple[Node, Node]]:
    """Ways to write the gap as the sum of a term, and a rest."""
    ways = []
    for choice in (0, -1, None):
        inside, rest = [], []
        for term in terms(node_of(linear(gap))):
            found = [
                mul(weight, each) for factor, weight in cofactors(term) if (each := _term_of(factor, over))
            ]
            if len(found) == 1 or (found and choice is not None):
                inside.append(found[choice or 0])
            else:
                rest.append(term)
        ways += [(add(*inside), over.outer.simplify(add(*rest)))] if inside else []
    return list(dict.fromkeys(ways))


def _shares(over: Range) -> Iterator[Node]:
    """Terms whose sum is 1: equal ones, those of each given total, and the mean of those."""
    scope, given = over.outer, []
    if scope.evident(relation("le", over.low, over.high)):
        yield divide(1, add(sub(over.high, over.low), 1))
    for fact in scope.facts:
        for leaf in leaves(fact) if fact.op == "eq" else ():
            if term := over.term_of(leaf):
                total = scope.simplify(over.total(term))
                if scope.evident(relation("ne", total, 0)):
                    given.append(divide(term, total))
    yield from given
    if len(given) > 1:
        yield divide(add(*given), len(given))


def by_terms(goal: Inequality) -> bool:
    """The sums as written come first, since a given total may have cancelled a part of their terms."""
    return any(
        _compared(goal, over, term, rest)
        for gap in dict.fromkeys((goal.written, goal.gap))
        for over in ranges_in(leaves(gap), goal.scope)
        for term, rest in _gathered(gap, over)
    ) and cited(goal.scope, "comparison term by term")


def _compared(goal: Inequality, over: Range, term: Node, rest: Node) -> bool:
    scope, inner = goal.scope, over.inner
    strict = goal.strict and not scope.evident(relation("gt", rest, 0))
    if goal.follows_from(rest, strict=False, cost=goal.depth):
        inhabited = scope.evident(relation("le", over.low, over.high))
        if (inhabited or not strict) and goal.follows_from(term, inner, strict):
            return True
        if strict and _positive_once(inner.simplify(term), over, goal):
            return True
    for index in over.members():
        if index.name in rest.free or strict:
            one = substitute(term, {over.index.name: index})
            if goal.follows_from(add(one, rest)) and goal.follows_from(term, inner, False):
                return True
    return not is_zero(rest) and any(
        goal.follows_from(add(term, mul(rest, share)), inner) for share in _shares(over)
    )


def _positive_once(term: Node, over: Range, goal: Inequality) -> bool:
    """No term is negative, and that at an entry where some vector is not zero is positive."""
    entries = (leaf for leaf in leaves(term) if leaf.op == "entry" and leaf.args[1:] == (over.index,))
    return goal.follows_from(term, over.inner, False) and any(
        not over.varies(leaf.args[0])
        and (over.low, over.high) == (ONE, leaf.args[0].shape[0])
        and is_nonzero(leaf.args[0], over.outer)
        and goal.follows_from(term, over.inner.assuming(relation("ne", leaf, 0)))
        for leaf in entries
    )


def by_jensen(goal: Inequality) -> bool:
    for over in ranges_in(leaves(goal.gap), goal.scope):
        for written, rest in _gathered(goal.gap, over):
            term = over.inner.simplify(written)
            for used, bound, facts in (*_log_sums(term, over), *_means(term, over)):
                remainder = add(rest, over.total(over.inner.simplify(sub(term, used))), bound)
                if goal.follows_from(remainder, goal.scope.assuming(*facts)):
                    return cited(goal.scope, "Jensen's inequality")
    return False


Bound = tuple[
    Node, Node, tuple[Node, ...]
]  # a part of the term, a lower bound on its sum, facts that come with it


def _positive_total(weight: Node, over: Range) -> Node | None:
    total = over.outer.simplify(over.total(weight))
    signed = over.inner.evident(relation("ge", weight, 0)) and over.outer.evident(relation("gt", total, 0))
    return total if signed else None


def _log_sums(term: Node, over: Range) -> Iterator[Bound]:
    """Σ w log u ≤ W log(Σ w u / W). Terms of no weight drop out, by 0 log 0 = 0."""
    groups: dict[Node, list[tuple[Fraction, Node]]] = {}
    for part in terms(term):
        for factor, weight in cofactors(part):
            if is_call(factor, "log") and over.varies(factor):
                ((unit, multiple),) = (
                    linear(weight).items() if len(linear(weight)) == 1 else ((weight, Fraction(1)),)
                )
                groups.setdefault(unit, []).append((multiple, factor.args[0]))
                break
    for unit, logs in groups.items():
        sign = 1 if over.inner.evident(relation("ge", unit, 0)) else -1
        scale = sign * min(abs(multiple) for multiple, _ in logs)
        weight = mul(scale, unit)
        weighty = over.inner.assuming(relation("gt", over.inner.simplify(weight), 0))
        if not (total := _positive_total(weight, over)) or not all(
            weighty.evident(relation("gt", u, 0)) for _, u in logs
        ):
            continue
        mass = weighty.simplify(mul(weight, *(power(u, -multiple / scale) for multiple, u in logs)))
        if is_total(mass, over.inner) and over.inner.evident(relation("ge", mass, 0)):
            masses = over.outer.simplify(over.total(mass))
            used = add(*(mul(multiple, unit, apply("log", u)) for multiple, u in logs))
            yield (
                used,
                mul(total, sub(apply("log", total), apply("log", masses))),
                (relation("gt", masses, 0),),
            )


def _means(term: Node, over: Range) -> Iterator[Bound]:
    """Σ w φ(u) ≥ W φ(Σ w u / W), for a convex φ."""
    curved = [
        p
        for p in parts(term)
        if over.varies(p) and (is_transcendental(p) or p.op == "power" or is_call(p, "abs"))
    ]
    points = [
        *(leaf for leaf in leaves(*curved) if over.varies(leaf)),
        *(p.args[0] for p in curved if over.varies(p.args[0])),
    ]
    for point in dict.fromkeys(points):
        scope, z = within(bounds(point, over.inner), over.outer)
        groups: dict[Node, list[Node]] = {}
        for part in terms(with_values(term, {point: z})):
            coefficient, numbers, _ = product_parts(part)
            fixed = [number for number in numbers if not over.varies(number)]
            weight = mul(*(number for number in numbers if over.varies(number)))
            if z.name not in weight.free and any(z.name in number.free and number != z for number in fixed):
                groups.setdefault(weight, []).append(mul(coefficient, *fixed))
        for weight, pieces in groups.items():
            function = add(*pieces)
            if (total := _positive_total(weight, over)) and scope.holds(build.behaves("convex", z, function)):
                mean = divide(over.total(mul(weight, point)), total)
                facts = confined(bounds(point, over.inner), mean)
                yield (
                    mul(weight, with_values(function, {z: point})),
                    mul(total, with_values(function, {z: mean})),
                    facts,
                )
    for part in terms(term):
        for call, weight in cofactors(part):
            if call.op == "call" and over.varies(call):
                for sign, name in ((1, "convex"), (-1, "concave")):
                    if name in declared_behaviours(call.name, over.outer) and (
                        total := _positive_total(mul(sign, weight), over)
                    ):
                        means = (divide(over.total(mul(sign, weight, arg)), total) for arg in call.args)
                        yield part, mul(sign, total, call.with_args(*means)), ()


def vanishes_by_terms(gap: Node, scope: Scope) -> bool:
    for over in ranges_in(leaves(gap), scope):
        for term, rest in _gathered(gap, over):
            for share in (ONE,) if is_zero(rest) else _shares(over):
                if over.inner.holds(relation("eq", add(term, mul(rest, share)), 0)):
                    return cited(scope, "comparison term by term")
    return False
