"""Strategies that turn an inequality into simpler ones by undoing its outermost operation."""

from collections.abc import Callable, Iterator

from quod.prove.algebra import spectral
from quod.prove.order.aggregates import Range, letters_of, ranges_of
from quod.prove.order.effort import cited
from quod.prove.order.evidence.intervals import POSITIVE
from quod.prove.order.evidence.structure import definiteness, is_nonzero, mirrors
from quod.prove.order.forms import as_power, is_call, is_zero, product_parts, terms, transposed
from quod.prove.order.formulas import cofactors, leaves, parts, with_values
from quod.prove.order.quadratics import quadratic
from quod.prove.order.solver.function_lemmas import declared_behaviours, is_exponential, logarithmic
from quod.prove.order.splitting import exhaustive_cases, in_every_case, with_witness
from quod.prove.order.strategies.inequalities import Inequality
from quod.prove.scope import Scope, is_infinite
from quod.tree import build
from quod.tree.build import add, apply, divide, mul, power, relation, sub
from quod.tree.node import Node
from quod.tree.walk import instance, substitute


def written_sides(goal: Inequality) -> tuple[Node, Node] | None:
    """The larger and the smaller side, before they were normalised."""
    written = goal.written
    if written.op != "add" or len(written.args) != 2 or written.args[1].op != "neg":
        return None
    return written.args[0], written.args[1].args[0]


def by_cases(goal: Inequality) -> bool:
    cases = exhaustive_cases(goal.gap, goal.scope)
    if cases is None or any(case in goal.scope.facts for case in cases):
        return False
    return in_every_case(cases, lambda scope: goal.follows_from(goal.gap, scope, cost=0), goal.scope)


def by_witness(goal: Inequality) -> bool:
    scope, values = goal.scope, {}
    for leaf in leaves(goal.gap):
        if leaf.op in ("max_over", "min_over") and not any(map(is_infinite, leaf.args[1:3])):
            scope, _, values[leaf] = with_witness(leaf, scope)
    return (
        bool(values)
        and goal.follows_from(with_values(goal.gap, values), scope, cost=0)
        and cited(scope, "an extreme is reached")
    )


def by_logarithms_of_products(goal: Inequality) -> bool:
    sides = written_sides(goal)
    if not sides or not any(map(is_exponential, parts(goal.gap))):
        return False
    return (
        all(side.op != "add" and goal.scope.evident(relation("gt", side, 0)) for side in sides)
        and goal.follows_from(sub(*(apply("log", side) for side in sides)))
        and cited(goal.scope, "the logarithm is increasing")
    )


def by_logarithms(goal: Inequality) -> bool:
    logs = logarithmic(goal.gap, goal.scope)
    return logs is not None and goal.follows_from(logs) and cited(goal.scope, "the logarithm is increasing")


def _isolated(goal: Inequality, wanted: Callable[[Node], bool]) -> Iterator[tuple[Node, int, Node]]:
    """A factor with a sum inside, a sign and a level: the gap has the sign of sign (factor − level)."""
    weights: dict[Node, list[Node]] = {}
    for term in terms(goal.gap):
        for factor, weight in cofactors(term):
            if wanted(factor) and any(map(ranges_of, leaves(factor))):
                weights.setdefault(factor, []).append(weight)
    for factor in sorted(weights, key=lambda factor: len(factor.key), reverse=True):
        weight = add(*weights[factor])
        for sign in (1, -1):
            if goal.scope.evident(relation("gt", mul(sign, weight), 0)):
                yield factor, sign, goal.scope.simplify(sub(factor, divide(goal.gap, weight)))


def by_exponentiating(goal: Inequality) -> bool:
    return any(
        goal.follows_from(mul(sign, sub(log.args[0], apply("exp", level))))
        for log, sign, level in _isolated(goal, lambda factor: is_call(factor, "log"))
    ) and cited(goal.scope, "the logarithm is increasing")


def by_raising(goal: Inequality) -> bool:
    """Free a sum from the root around it."""
    for root, sign, level in _isolated(goal, lambda factor: 0 < as_power(factor)[1] < 1):
        inside, exponent = as_power(root)
        size = level if goal.scope.evident(relation("ge", level, 0)) else apply("abs", level)
        reachable = sign > 0 or goal.follows_from(level, strict=False)
        if reachable and goal.follows_from(mul(sign, sub(inside, power(size, 1 / exponent)))):
            return cited(goal.scope, "roots are increasing")
    return False


def by_factorwise_comparison(goal: Inequality) -> bool:
    """Of two products over one range, as the author wrote them."""
    if goal.strict or not (sides := written_sides(goal)):
        return False
    larger, smaller = sides
    if larger.op != "product" or smaller.op != "product" or larger.args[1:3] != smaller.args[1:3]:
        return False
    over = Range(larger.args[1], larger.args[2], goal.scope)
    above, below = instance(larger, over.index), instance(smaller, over.index)
    shown = goal.follows_from(below, over.inner) and goal.follows_from(sub(above, below), over.inner)
    return shown and cited(goal.scope, "comparison factor by factor")


def by_completing_the_square(goal: Inequality) -> bool:
    """A quadratic in one array is at least its least value."""
    from quod.prove.order.loewner import is_definite

    arrays = (s.node for name, s in goal.scope.symbols.items() if s.node.shape and name in goal.gap.free)
    for array in arrays:
        if goal.scope.symbols[array.name].parameters is not None or goal.scope.symbols[array.name].random:
            continue
        scope, free = goal.scope.fresh(array)
        form = quadratic(substitute(goal.gap, {array.name: free}), free, scope)
        if form is None or is_zero(form.curvature):
            continue
        if is_zero(form.slope):
            strict = goal.strict and scope.evident(relation("ne", array, build.zeros(array.shape)))
            if is_definite(form.curvature, strict, scope, goal.depth - 1) and goal.follows_from(
                form.constant, strict=goal.strict and not strict
            ):
                return cited(scope, "a semidefinite quadratic form")
        elif is_definite(form.curvature, True, scope, 0) and goal.follows_from(form.least_value(), cost=0):
            return cited(scope, "completing the square")
    return False


def _inverse_forms(gap: Node, scope: Scope) -> Iterator[tuple[Node, Node, Node]]:
    """Each leaf uᵀ M⁻¹ u with a definite M that is taken away: the leaf, u and M."""
    for term in terms(gap):
        for form, weight in cofactors(term):
            letters = letters_of(form)
            middle = len(letters) // 2
            if (
                form.op != "trace"
                and len(letters) % 2
                and letters[middle].op == "inverse"
                and product_parts(weight)[0] < 0
            ):
                matrix, u = letters[middle].args[0], mul(*letters[middle + 1 :])
                if definiteness(matrix, scope) == POSITIVE and mirrors(mul(*letters[:middle]), u, scope):
                    yield form, u, matrix


def by_schur_complement(goal: Inequality) -> bool:
    """uᵀ M⁻¹ u is 2 tᵀ u − tᵀ M t at t = M⁻¹ u, so it is enough to treat every t."""
    for form, u, matrix in _inverse_forms(goal.gap, goal.scope):
        scope, t = goal.scope.fresh(u)
        value = sub(mul(2, transposed(t), u), mul(transposed(t), matrix, t))
        if (
            is_nonzero(u, scope) or goal.follows_from(with_values(goal.gap, {form: build.ZERO}))
        ) and goal.follows_from(
            with_values(goal.gap, {form: value}), scope.assuming(relation("ne", t, build.zeros(t.shape)))
        ):
            return cited(scope, "the Schur complement")
    return False


def by_convex_combination(goal: Inequality) -> bool:
    """Jensen's inequality for finitely many values of a declared function."""
    scope = goal.scope
    for name in dict.fromkeys(leaf.name for leaf in leaves(goal.gap) if leaf.op == "call"):
        weights: dict[Node, Node] = {}
        for term in terms(goal.gap):
            for factor, weight in cofactors(term):
                if factor.op == "call" and factor.name == name:
                    weights[factor] = add(weights.get(factor, 0), weight)
                    break
        behaviours = declared_behaviours(name, scope)
        for sign in (s for s, shape in ((1, "convex"), (-1, "concave")) if shape in behaviours):
            if _is_convex_combination({call: mul(sign, w) for call, w in weights.items()}, goal):
                rest = sub(goal.gap, add(*(mul(weight, call) for call, weight in weights.items())))
                if goal.follows_from(rest):
                    return cited(scope, "Jensen's inequality")
    return False


def _is_convex_combination(weights: dict[Node, Node], goal: Inequality) -> bool:
    """Whether all weights but one are not negative, and they balance in total and in every argument."""
    scope = goal.scope
    if len(weights) < 2:
        return False
    places = zip(*(call.args for call in weights), strict=True)
    moments = [
        add(*(mul(w, point) for w, point in zip(weights.values(), place, strict=True))) for place in places
    ]
    balanced = all(
        scope.holds(relation("eq", m, build.zeros(m.shape))) for m in (add(*weights.values()), *moments)
    )
    return (
        balanced
        and sum(not goal.follows_from(w, strict=False, cost=goal.depth) for w in weights.values()) < 2
    )


def by_spectrum(goal: Inequality) -> bool:
    """Traces and determinants of functions of one symmetric matrix, by its eigenvalues."""
    if not any(leaf.op in ("trace", "det") for leaf in leaves(goal.gap)):
        return False
    found = spectral(goal.gap, goal.scope)
    return found is not None and found[1] != goal.gap and goal.follows_from(found[1], found[0])
