"""Convexity and monotonicity, shown on a convex set that holds every value the facts allow."""

from collections.abc import Callable
from functools import partial

from quod.prove.algebra import differential
from quod.prove.defined import is_defined
from quod.prove.order.domain import another, convex_constraints, opened
from quod.prove.order.effort import attempted, cited
from quod.prove.order.evidence.wholeness import is_integer
from quod.prove.order.loewner import is_definite
from quod.prove.order.optimisation.composition import has_abstract_part, is_convex_by_rules
from quod.prove.order.quadratics import quadratic
from quod.prove.order.regularity import is_continuous_in, slope_of
from quod.prove.order.roots import roots
from quod.prove.order.strategies.search import DEPTH, at_least_zero
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import HALF, add, mul, neg, relation, sub
from quod.tree.node import Node
from quod.tree.walk import substitute

_WORK_OF_A_WAY = 80_000
_STRICT = ("strictly convex", "strictly concave", "increasing", "decreasing")
_REVERSED = ("concave", "strictly concave", "decreasing", "nonincreasing")


class Study:
    """A function of a fresh variable, which ranges over a convex set."""

    def __init__(self, variable: Node, body: Node, scope: Scope, integer: bool = False) -> None:
        # Equations would be used to rewrite the function, and the set is convex without them.
        constraints = [fact for fact in convex_constraints(variable, scope) if fact.op != "eq"]
        self.scope, self.x = another(variable, constraints, scope, integer)
        self.constraints = [substitute(fact, {variable.name: self.x}) for fact in constraints]
        self.body = substitute(body, {variable.name: self.x})

    def at(self, point: Node) -> Node:
        return substitute(self.body, {self.x.name: point})

    def interior(self) -> Scope:
        """Where derivatives are needed: a continuous function needs none at the ends of an interval."""
        if not is_continuous_in(self.body, self.x, self.scope):
            return self.scope
        return self.scope.assuming(*opened(self.constraints, self.x))


def behaves(name: str, variable: Node, body: Node, scope: Scope) -> bool:
    if variable.op != "symbol":
        return False
    body, strict = neg(body) if name in _REVERSED else body, name in _STRICT
    if name.endswith(("convex", "concave")):
        return _shown(
            Study(variable, body, scope),
            strict,
            _by_rules,
            _as_quadratic,
            _by_second_derivative,
            _by_rising_slope,
            _by_midpoints,
        )
    if variable.shape:
        return False
    if _shown(Study(variable, body, scope), strict, _by_slope, _by_two_points):
        return True
    return is_integer(variable, scope) and _shown(
        Study(variable, body, scope, integer=True), strict, _by_steps
    )


def _shown(study: Study, strict: bool, *ways: Callable[[Study, bool], bool]) -> bool:
    tries = (attempted(study.scope, partial(way, study, strict), _WORK_OF_A_WAY) for way in ways)
    return is_defined(study.body, study.scope) and any(tries)


def _by_steps(study: Study, strict: bool) -> bool:
    following = add(study.x, 1)
    scope = study.scope.assuming(*(substitute(fact, {study.x.name: following}) for fact in study.constraints))
    return scope.holds(relation("gt" if strict else "ge", study.at(following), study.body))


def _by_rules(study: Study, strict: bool) -> bool:
    versions = (study.body, study.scope.simplify(study.body))
    return any(is_convex_by_rules(body, study.x, strict, study.scope) for body in versions) and cited(
        study.scope, "composition rules for convexity"
    )


def _as_quadratic(study: Study, strict: bool) -> bool:
    scope, free = study.scope.fresh(study.x)
    form = (
        quadratic(study.at(free), free, scope) if free.shape and is_defined(study.at(free), scope) else None
    )
    return (
        form is not None
        and is_definite(form.curvature, strict, scope, DEPTH)
        and cited(scope, "the Hessian test")
    )


def _by_second_derivative(study: Study, strict: bool) -> bool:
    x, scope = study.x, study.scope
    if has_abstract_part(study.body, x):
        return False
    if x.shape:
        scope, direction = scope.fresh(x)
        scope = scope.assuming(relation("ne", direction, build.zeros(x.shape)))
        if scope.evident(build.has_property("symmetric", x)) if x.shape[0] == x.shape[1] else False:
            scope = scope.assuming(build.has_property("symmetric", direction))
    else:
        direction = build.ONE
        scope = study.interior()
    slope = differential(study.body, x, direction, scope)
    bend = slope and differential(slope, x, direction, scope)
    return (
        bend is not None and _has_sign(bend, strict, x, scope) and cited(scope, "the second derivative test")
    )


def _has_sign(derivative: Node, strict: bool, x: Node, scope: Scope) -> bool:
    """Not negative and, if strict, positive at all points of an interval but perhaps a few."""
    if at_least_zero(derivative, strict, scope):
        return True
    if not strict or x.shape or not at_least_zero(derivative, False, scope):
        return False
    exceptions = [relation("ne", x, root) for root in roots(derivative, x, scope) if is_defined(root, scope)]
    return bool(exceptions) and at_least_zero(derivative, True, scope.assuming(*exceptions))


def _by_midpoints(study: Study, strict: bool) -> bool:
    """Every formula is measurable, and for those midpoints suffice. A declared function may not be."""
    if has_abstract_part(study.body, study.x):
        return False
    x = study.x
    scope, y = another(x, study.constraints, study.scope)
    scope = scope.assuming(relation("ne" if x.shape else "lt", x, y))
    gap = sub(add(study.body, study.at(y)), mul(2, study.at(mul(HALF, add(x, y)))))
    return at_least_zero(gap, strict, scope, 1) and cited(scope, "convexity at midpoints")


def _by_rising_slope(study: Study, strict: bool) -> bool:
    """For a function of one number that has a first derivative, but no second."""
    x, scope = study.x, study.scope
    slope = (
        None if x.shape or has_abstract_part(study.body, x) else differential(study.body, x, build.ONE, scope)
    )
    rising = slope is not None and _by_two_points(Study(x, slope, scope), strict)
    return rising and cited(scope, "a function with a rising derivative is convex")


def _by_slope(study: Study, strict: bool) -> bool:
    x, body = study.x, study.body
    scope = study.interior()
    slope = None if has_abstract_part(body, x) else slope_of(body, x, scope)
    return (
        slope is not None
        and _has_sign(slope, strict, x, scope)
        and cited(scope, "the sign of the derivative")
    )


def _by_two_points(study: Study, strict: bool) -> bool:
    scope, y = another(study.x, study.constraints, study.scope)
    scope = scope.assuming(relation("lt", study.x, y))
    return scope.holds(relation("gt" if strict else "ge", study.at(y), study.body))
