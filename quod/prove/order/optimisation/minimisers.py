"""Closed forms for minimisation problems."""

from dataclasses import replace

from quod.prove.algebra import summand
from quod.prove.defined import is_defined
from quod.prove.order.domain import is_affine
from quod.prove.order.evidence.facts import finite_set
from quod.prove.order.forms import gap_of, is_call, terms, transposed
from quod.prove.order.formulas import cofactors, parts
from quod.prove.order.loewner import is_definite
from quod.prove.order.optimisation.problem import Problem, Solution
from quod.prove.order.optimisation.spheres import of_ellipsoid, of_frames, of_sphere
from quod.prove.order.quadratics import Quadratic
from quod.prove.order.strategies.search import DEPTH
from quod.tree import build
from quod.tree.build import HALF, ONE, add, apply, divide, inverse, mul, neg, power, relation, sub
from quod.tree.node import Node
from quod.tree.walk import conjuncts, instance, replaced, substitute


def solution(problem: Problem) -> Solution | None:
    rules = problem.scope.attempt.rules
    for version in problem.versions():
        for way in _WAYS:
            start = len(rules)
            found = way(version)
            if found and found.point:
                return (
                    found
                    if version is problem
                    else Solution(found.point, problem.at(problem.objective, found.point))
                )
            if found and version is problem and not problem.unique:
                return found
            del rules[start:]
    return None


def _at(problem: Problem, point: Node | None, rule: str) -> Solution | None:
    problem.scope.cite(rule)
    return Solution(point, problem.at(problem.objective, point)) if point else None


def _clipped(problem: Problem, point: Node) -> Node | None:
    """From the minimiser of a strictly convex function on the whole space, that under the constraints."""
    if problem.admits(point):
        return point
    if problem.x.shape or (ends := problem.ends()) is None:
        return None
    for name, limits in zip(("max", "min"), ends, strict=True):
        for limit in limits:
            point = apply(name, point, limit)
    return point


def _of_quadratic(problem: Problem) -> Solution | None:
    form = problem.quadratic()
    if form is None or not is_definite(form.curvature, True, problem.scope, DEPTH):
        return None
    point = _clipped(problem, form.minimiser()) or _under_equation(form, problem)
    if point == form.minimiser():
        problem.scope.cite("a stationary point of a convex quadratic")
        return Solution(point, form.least_value())
    return _at(problem, point, "the constrained minimum of a convex quadratic")


def _under_equation(form: Quadratic, problem: Problem) -> Node | None:
    """With Lagrange multipliers, for one affine equation A x = b."""
    x, scope = problem.x, problem.scope
    equations = [fact for fact in problem.constraints if fact.op == "eq"]
    if len(equations) != 1 or not build.is_vector(x):
        return None
    residual = gap_of(equations[0])
    if not is_affine(residual, x.name) or build.dimensions(residual)[1] != ONE:
        return None
    rows = scope.simplify(
        build.jacobian(x, residual) if residual.shape else transposed(build.gradient(x, residual))
    )
    if not scope.holds(build.has_property("full row rank", rows)):
        return None
    spread = mul(inverse(form.curvature), transposed(rows))
    gram = mul(rows, spread)
    scope.cite("Lagrange multipliers")
    point = sub(form.minimiser(), mul(spread, mul(inverse(gram), problem.at(residual, form.minimiser()))))
    others = tuple(fact for fact in problem.constraints if fact not in equations)
    return point if not others or replace(problem, constraints=others).admits(scope.simplify(point)) else None


def _of_soft_threshold(problem: Problem) -> Solution | None:
    """a x² / 2 + b x + c |x − k| is least at k + sign(u) max(|u| − c / a, 0), where u = −b / a − k."""
    x, scope = problem.x, problem.scope
    if x.shape or not is_defined(problem.objective, scope):
        return None
    objective = scope.simplify(problem.objective)
    kinks = [part for part in parts(objective) if is_call(part, "abs") and x.name in part.free]
    if len(kinks) != 1 or not is_affine(kinks[0].args[0], x.name):
        return None
    inside = kinks[0].args[0]
    weight = add(
        *(rest for term in terms(objective) for factor, rest in cofactors(term) if factor == kinks[0])
    )
    steepness = scope.simplify(build.derivative(x, inside))
    form = replace(problem, objective=scope.simplify(sub(objective, mul(weight, kinks[0])))).quadratic()
    if form is None or x.name in weight.free or not scope.evident(relation("ne", steepness, 0)):
        return None
    if not (scope.holds(relation("gt", form.curvature, 0)) and scope.holds(relation("ge", weight, 0))):
        return None
    kink = neg(divide(problem.at(inside, build.ZERO), steepness))
    offset = scope.simplify(sub(form.minimiser(), kink))
    threshold = divide(mul(weight, apply("abs", steepness)), form.curvature)
    excess = apply("max", sub(apply("abs", offset), threshold), 0)
    free = add(kink, mul(apply("sign", offset), excess))
    point = _clipped(problem, free)
    if point != free:
        return _at(problem, point, "the subgradient of |x| (soft thresholding)")
    scope.cite("the subgradient of |x| (soft thresholding)")
    return Solution(point, sub(problem.at(objective, kink), mul(HALF, form.curvature, power(excess, 2))))


def _of_candidates(problem: Problem) -> Solution | None:
    if problem.x.shape:
        return None
    for point in problem.likely_points():
        if problem.is_solved_by(point):
            return Solution(point if problem.unique else None, problem.at(problem.objective, point))
    return None


def _of_ends(problem: Problem) -> Solution | None:
    """The least of a few values: on a listed set, or at the ends of an interval if concave."""
    if problem.unique or problem.x.shape:
        return None
    listed = finite_set(problem.constraints[0]) if len(problem.constraints) == 1 else None
    if listed and listed[0] == problem.x and not any(problem.x.name in point.free for point in listed[1]):
        points = listed[1]
    else:
        ends = problem.ends()
        if ends is None or list(map(len, ends)) != [1, 1]:
            return None
        if not problem.feasible.holds(build.behaves("concave", problem.x, problem.objective)):
            return None
        problem.scope.cite("a concave function is least at an end")
        points = [ends[0][0], ends[1][0]]
    value, *others = (problem.at(problem.objective, point) for point in points)
    for other in others:
        value = apply("min", value, other)
    return Solution(None, value)


def _of_separable(problem: Problem) -> Solution | None:
    """A sum with one term for each entry is minimised entry by entry."""
    x = problem.x
    if not build.is_vector(x) or any(
        f.op != "forall" or f.args[1:3] != (ONE, x.shape[0]) for f in problem.constraints
    ):
        return None
    whole = terms(problem.feasible.simplify(problem.objective))
    found = summand(add(*(term for term in whole if x.name in term.free)), x.shape[0], problem.feasible)
    if found is None:
        return None
    _, index, term = found
    inner, own = problem.scope.index(ONE, x.shape[0])
    inner, z = inner.fresh()
    coordinate = build.entry(x, own)
    pieces = (substitute(term, {index.name: own}), *(instance(fact, own) for fact in problem.constraints))
    objective, *limits = (replaced(piece, {coordinate: z}) for piece in pieces)
    if any(x.name in piece.free for piece in (objective, *limits)):
        return None
    constraints = tuple(part for limit in limits for part in conjuncts(limit))
    each = solution(Problem(z, constraints, objective, inner, problem.unique))
    if each is None:
        return None
    problem.scope.cite("a separable sum is minimised term by term")
    value = add(
        *(term for term in whole if x.name not in term.free),
        build.over("sum", own, ONE, x.shape[0], each.value),
    )
    return Solution(each.point and build.tabulate(own, x.shape[0], each.point), value)


def _of_few_entries(problem: Problem) -> Solution | None:
    """The same, where the algebra has written the entries out."""
    x, scope = problem.x, problem.scope
    if not build.is_vector(x) or x.shape[0].op != "number" or problem.constraints:
        return None
    pending, found = list(terms(scope.simplify(problem.objective))), []
    for place in range(1, int(x.shape[0].value) + 1):
        inner, z = scope.fresh()
        changed = {term: replaced(term, {build.entry(x, place): z}) for term in pending}
        objective = add(*(term for term in changed.values() if z.name in term.free))
        pending = [term for term in pending if z.name not in changed[term].free]
        each = (
            None if x.name in objective.free else solution(Problem(z, (), objective, inner, problem.unique))
        )
        if each is None:
            return None
        found.append(each)
    if any(x.name in term.free for term in pending):
        return None
    scope.cite("a separable sum is minimised term by term")
    points = [[each.point] for each in found if each.point]
    return Solution(
        build.block(points) if len(points) == len(found) else None,
        add(*pending, *(each.value for each in found)),
    )


_WAYS = (
    of_ellipsoid,
    of_sphere,
    of_frames,
    _of_quadratic,
    _of_soft_threshold,
    _of_candidates,
    _of_separable,
    _of_few_entries,
    _of_ends,
)
