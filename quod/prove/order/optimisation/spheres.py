"""Optima over spheres, balls, and matrices with orthonormal columns."""

from dataclasses import replace

from quod.prove.order.effort import cited
from quod.prove.order.forms import is_zero, transposed
from quod.prove.order.loewner import is_definite
from quod.prove.order.optimisation.problem import Problem, Solution
from quod.prove.order.solver.product_lemmas import KY_FAN, extreme_traces, inner, is_frame
from quod.tree import build
from quod.tree.build import HALF, ONE, add, apply, divide, mul, neg, power, relation, sub
from quod.tree.node import Node

_DUAL = {"2": "2", "1": "inf", "inf": "1"}


def _level_set(problem: Problem) -> Node | None:
    """The one constraint on a vector, if it says that a number equals another or is at most it."""
    if not build.is_vector(problem.x) or len(problem.constraints) != 1:
        return None
    (constraint,) = problem.constraints
    return constraint if constraint.op in ("eq", "le") and not constraint.args[0].shape else None


def _radius(problem: Problem) -> tuple[Node, str] | None:
    """If x ranges over a sphere or a ball about zero: its radius, and the kind of norm."""
    x, scope = problem.x, problem.scope
    if not (constraint := _level_set(problem)):
        return None
    size, bound = constraint.args
    if x.name in bound.free or not scope.holds(relation("gt", bound, 0)):
        return None
    if scope.simplify(size) == scope.simplify(mul(transposed(x), x)):
        return power(bound, HALF), "2"
    return next(
        ((bound, kind) for kind in _DUAL if scope.simplify(size) == scope.simplify(build.norm(x, kind))), None
    )


def of_sphere(problem: Problem) -> Solution | None:
    """A linear function by the dual norm, and a quadratic form by the Rayleigh quotient."""
    scope, sphere = problem.scope, _radius(problem)
    form = sphere and problem.quadratic()
    if not sphere or not form:
        return None
    (radius, kind), is_ball = sphere, problem.constraints[0].op == "le"
    if is_zero(form.curvature):
        scope.cite("Hölder's inequality")
        return Solution(None, sub(form.constant, mul(radius, build.norm(form.slope, _DUAL[kind]))))
    for fact in scope.facts if is_zero(form.slope) and kind == "2" else ():
        if fact.op in ("eigenvalues", "singular_values") and fact.args[0].shape == problem.x.shape:
            family, matrix = fact.args
            exponent = 1 if fact.op == "eigenvalues" else 2
            matrix = matrix if exponent == 1 else mul(transposed(matrix), matrix)
            for sign, place in ((1, family.shape[0]), (-1, ONE)):
                if matrix.shape == form.curvature.shape and scope.holds(
                    relation("eq", form.curvature, mul(2 * sign, matrix))
                ):
                    scope.cite("the Rayleigh quotient")
                    least = mul(sign, power(radius, 2), power(build.entry(family, place), exponent))
                    return Solution(None, add(form.constant, apply("min", least, 0) if is_ball else least))
    return None


def of_frames(problem: Problem) -> Solution | None:
    x, scope, constraints = problem.x, problem.scope, problem.constraints
    if len(constraints) != 1 or not x.shape or not scope.evident(relation("le", x.shape[1], x.shape[0])):
        return None
    orthonormal = mul(transposed(x), x), build.identity(x.shape[1])
    if constraints[0].op != "eq" or constraints[0].args != orthonormal or not is_frame(x, problem.feasible):
        return None
    for found in filter(None, (extreme_traces(fact, x, scope) for fact in scope.facts)):
        matrix, least, greatest = found
        for sign, value in ((1, least), (-1, neg(greatest))):
            rest = problem.feasible.simplify(sub(problem.objective, mul(sign, inner(x, x, matrix))))
            if x.name not in rest.free:
                scope.cite(KY_FAN)
                return Solution(None, add(rest, value))
    return None


def is_continuous_on_sphere(problem: Problem) -> bool:
    shown = _radius(problem) is not None and problem.quadratic() is not None
    return shown and cited(problem.scope, "the extreme value theorem")


def of_ellipsoid(problem: Problem) -> Solution | None:
    """A linear function under xᵀ H x / 2 ≤ c, or on the boundary."""
    scope = problem.scope
    if not (constraint := _level_set(problem)):
        return None
    sphere = _radius(problem)
    level = (
        sub(inner(problem.x, problem.x), power(sphere[0], 2))
        if sphere and sphere[1] == "2"
        else sub(*constraint.args)
    )
    form, shape = problem.quadratic(), replace(problem, objective=level).quadratic()
    if not form or not shape or not is_zero(form.curvature) or not is_zero(shape.slope):
        return None
    if not (scope.holds(relation("lt", shape.constant, 0)) and is_definite(shape.curvature, True, scope, 0)):
        return None
    scope.cite("the Cauchy–Schwarz inequality")
    square = inner(form.slope, form.slope, build.inverse(shape.curvature))
    radius = power(mul(-2, shape.constant), HALF)
    step = mul(radius, build.inverse(shape.curvature), form.slope)
    point = neg(divide(step, power(square, HALF))) if scope.evident(relation("gt", square, 0)) else None
    return Solution(point, sub(form.constant, mul(radius, power(square, HALF))))
