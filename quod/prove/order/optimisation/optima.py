"""Optima: found where that can be done, and otherwise checked against the value that a claim offers."""

from dataclasses import replace

from quod.prove.defined import is_defined
from quod.prove.order.effort import attempted, cited
from quod.prove.order.forms import by_dependence
from quod.prove.order.formulas import leaves
from quod.prove.order.optimisation.minimisers import solution
from quod.prove.order.optimisation.problem import Problem
from quod.prove.order.optimisation.spheres import is_continuous_on_sphere
from quod.prove.order.splitting import with_witness
from quod.prove.scope import Scope, is_infinite
from quod.tree import build
from quod.tree.build import ONE, apply, divide, mul, relation, sub
from quod.tree.node import OPTIMA, Node
from quod.tree.walk import instance

_WORK = 120_000
_LONGEST_WRITTEN_RANGE = 12


def optimum_value(node: Node, scope: Scope) -> Node | None:
    found: list[Node | None] = []

    def search() -> bool:
        found.append(_solved(node, scope) if node.op in OPTIMA else _extreme(node, scope))
        return found[0] is not None

    def compute() -> Node | None:
        return found[0] if attempted(scope, search, _WORK) else None

    return scope.remember(("optimum", node), compute, None)


def _solved(node: Node, scope: Scope) -> Node | None:
    problem = Problem.of(node, scope)
    found = problem and solution(problem)
    if not problem or not found:
        return None
    if node.op.startswith("arg"):
        return found.point
    return mul(1 if node.op == "minimum" else -1, found.value)


def _extreme(node: Node, scope: Scope) -> Node | None:
    """Over a range: a constant term, a short range written out, or an end where the terms are in order."""
    low, high = node.args[1:3]
    if node.args[3].op == "only" or is_infinite(low):
        return None
    inner, index, body = scope.inside(node)
    body, largest = inner.simplify(body), node.op == "max_over"
    if index.name not in body.free:
        return body
    if is_infinite(high):
        return None
    length = scope.simplify(sub(high, low))
    if length.op == "number" and length.value < _LONGEST_WRITTEN_RANGE:
        value = instance(node, low)
        for step in range(1, int(length.value) + 1):
            value = apply("max" if largest else "min", value, instance(node, build.add(low, step)))
        return value
    spectra = (fact.args[0] for fact in scope.facts if fact.op in ("eigenvalues", "singular_values"))
    if any(body == build.entry(family, index) for family in spectra):
        scope.cite("the order of the spectrum")
        return instance(node, low if largest else high)
    return None


def is_attained(node: Node, scope: Scope) -> bool:
    if optimum_value(node, scope) is not None:
        return True
    problem = Problem.of(node, scope)
    if problem is None:
        return False
    return (not problem.unique and is_continuous_on_sphere(problem)) or attempted(
        scope, problem.has_solution, _WORK
    )


def equals_optimum(node: Node, candidate: Node, scope: Scope) -> bool:
    def check() -> bool:
        value = optimum_value(node, scope)
        if value is not None and scope.holds(relation("eq", value, candidate)):
            return True
        problem = Problem.of(node, scope)
        if problem is None:
            return False
        if candidate.op in OPTIMA:
            other = Problem.of(candidate, scope)
            same = other is not None and other.unique == problem.unique and _is_equivalent(problem, other)
            return same and (problem.unique or node.op == candidate.op) and is_attained(node, scope)
        if not is_defined(candidate, scope):
            return False
        if problem.unique:
            return problem.is_solved_by(candidate)
        return _has_least_value(problem, mul(1 if node.op == "minimum" else -1, candidate))

    return scope.remember(("is optimum", node, candidate), lambda: attempted(scope, check), False)


def _has_least_value(problem: Problem, value: Node) -> bool:
    """On a simplex, also try the rescaled minimiser without the equation, and the vertex at an extreme."""
    x, points = problem.x, []
    relaxed = tuple(fact for fact in problem.constraints if fact.op != "eq")
    if build.is_vector(x) and relaxed != problem.constraints:
        found = solution(replace(problem, constraints=relaxed, unique=True))
        if found and found.point:
            total = mul(build.transpose(build.ones(x.shape[0])), found.point)
            points.append(divide(found.point, total))
        for leaf in leaves(value):
            if leaf.op in ("max_over", "min_over") and leaf.args[1:3] == (ONE, x.shape[0]):
                scope, index, _ = with_witness(leaf, problem.scope)
                problem = replace(problem, scope=scope)
                points.append(build.column(build.identity(x.shape[0]), index))
    return problem.has_least_value(value, points)


def _is_equivalent(problem: Problem, other: Problem) -> bool:
    """Whether the objectives agree; for minimisers, up to an increasing map of a simple kind."""
    if other.x.shape != problem.x.shape:
        return False
    moved = (other.at(node, problem.x) for node in (other.objective, *other.constraints))
    objective, *constraints = moved
    if set(constraints) != set(problem.constraints):
        return False
    if not problem.unique:
        return problem.feasible.holds(relation("eq", problem.objective, objective))
    rivals = list(replace(problem, objective=objective).versions())
    return any(_is_rescaled(a.objective, b.objective, problem) for a in problem.versions() for b in rivals)


def _is_rescaled(first: Node, second: Node, problem: Problem) -> bool:
    scope = problem.feasible
    mine, theirs = (by_dependence(scope.simplify(each), problem.x) for each in (first, second))
    moving = [key for key in mine | theirs if key != ONE]
    if not moving or not all(key in mine and key in theirs for key in moving):
        return False
    if not scope.holds(relation("ne", theirs[moving[0]], 0)):
        return False
    ratio = divide(mine[moving[0]], theirs[moving[0]])
    goals = (
        relation("gt", ratio, 0),
        *(relation("eq", mine[key], mul(ratio, theirs[key])) for key in moving),
    )
    return all(map(scope.holds, goals)) and cited(
        scope, "a positive factor and a constant keep the optimiser"
    )
