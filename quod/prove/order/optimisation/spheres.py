"""Optima over spheres, balls, and matrices with orthonormal columns."""

from quod.prove.order.effort import cited
from quod.prove.order.forms import is_zero, transposed
from quod.prove.order.optimisation.problem import Problem, Solution
from quod.prove.order.solver.product_lemmas import KY_FAN, extreme_traces, inner, is_frame
from quod.tree import build
from quod.tree.build import HALF, ONE, add, apply, divide, mul, neg, power, relation, sub
from quod.tree.node import Node

_DUAL = {"2": "2", "1": "inf", "inf": "1"}


def _radius(problem: Problem) -> tuple[Node, str] | None:
    """If x ranges over a sphere or a ball about zero: its radius, and the kind of norm."""
    x, scope = problem.x, problem.scope
    if (
        not build.is_vector(x)
        or len(problem.constraints) != 1
        or problem.constraints[0].op not in ("eq", "le")
    ):
        return None
    size, bound = problem.constraints[0].args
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
        scope.cite("the Cauchy–Schwarz inequality" if kind == "2" else "Hölder's inequality")
        length = build.norm(form.slope, _DUAL[kind])
        unique = kind == "2" and scope.evident(relation("gt", length, 0))
        point = neg(divide(mul(radius, form.slope), length)) if unique else None
        return Solution(point, sub(form.constant, mul(radius, length)))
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
