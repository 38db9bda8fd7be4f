"""Jensen's inequality for the normal form of a sum."""

from collections.abc import Iterator
from fractions import Fraction

from quod.prove.domains import is_total
from quod.prove.order.aggregates import Grid, Range, ranges_in
from quod.prove.order.domain import confined, within
from quod.prove.order.effort import cited
from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.forms import is_call, product_parts, terms
from quod.prove.order.formulas import cofactors, is_transcendental, leaves, parts, with_values
from quod.prove.order.solver.function_lemmas import declared_behaviours
from quod.prove.order.strategies.inequalities import Inequality
from quod.prove.order.strategies.termwise import gathered
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import add, apply, divide, mul, neg, power, relation, sub
from quod.tree.node import Node


def by_jensen(goal: Inequality) -> bool:
    for over, term, rest in _sums(goal.gap, goal.scope):
        for used, bound, facts in (*_log_sums(term, over), *_means(term, over)):
            remainder = add(rest, over.total(over.inner.simplify(sub(term, used))), bound)
            if goal.follows_from(remainder, goal.scope.assuming(*facts)):
                return cited(goal.scope, "Jensen's inequality")
    return False


def _sums(gap: Node, scope: Scope) -> Iterator[tuple[Range, Node, Node]]:
    """The gap as a double or a single sum: the range, the term in normal form, and the rest."""
    for over in ranges_in(leaves(gap), scope):
        for written, rest in gathered(gap, over):
            term = over.inner.simplify(written)
            for second in ranges_in(
                [leaf for leaf in leaves(term) if leaf.op == "sum" and over.varies(leaf)], over.inner
            ):
                for inside, outside in gathered(term, second):
                    yield Grid(over, second), second.inner.simplify(inside), add(rest, over.total(outside))
            yield over, term, rest


# A part of the term, a lower bound on its sum, and facts that come with that.
Bound = tuple[Node, Node, tuple[Node, ...]]


def _positive_total(weight: Node, over: Range) -> Node | None:
    total = over.outer.simplify(over.total(weight))
    signed = over.inner.evident(relation("ge", weight, 0)) and over.outer.evident(relation("gt", total, 0))
    return total if signed else None


def _logs_by_weight(term: Node, over: Range) -> dict[Node, list[tuple[Fraction, Node]]]:
    """The summands c w log u, as a list of c and u for each w."""
    groups: dict[Node, list[tuple[Fraction, Node]]] = {}
    for part in terms(term):
        for factor, weight in cofactors(part):
            if is_call(factor, "log") and over.varies(factor):
                multiple, numbers, _ = product_parts(weight)
                groups.setdefault(mul(*numbers), []).append((multiple, factor.args[0]))
                break
    return groups


def _log_sums(term: Node, over: Range) -> Iterator[Bound]:
    """Σ w log u ≤ W log(Σ w u / W). Terms of no weight drop out, by 0 log 0 = 0."""
    for unit, logs in _logs_by_weight(term, over).items():
        scale = min(abs(multiple) for multiple, _ in logs) * (
            1 if over.inner.evident(relation("ge", unit, 0)) else -1
        )
        weight = mul(scale, unit)
        weighty = over.inner.assuming(relation("gt", over.inner.simplify(weight), 0))
        total = _positive_total(weight, over)
        if not total or not all(weighty.evident(relation("gt", u, 0)) for _, u in logs):
            continue
        used = add(*(mul(multiple, unit, apply("log", u)) for multiple, u in logs))
        mass = mul(weight, *(power(u, -multiple / scale) for multiple, u in logs))
        options = [(used, mass)]
        others = over.inner.simplify(sub(term, used))
        if over.varies(others) and over.inner.evident(relation("gt", weight, 0)):
            # Any summand is a multiple of a logarithm, that of its exponential.
            options.append((term, mul(mass, apply("exp", neg(divide(others, weight))))))
        for part, product in options:
            mass = weighty.simplify(product)
            if is_total(mass, over.inner) and over.inner.evident(relation("ge", mass, 0)):
                masses = over.outer.simplify(over.total(mass))
                yield (
                    part,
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
