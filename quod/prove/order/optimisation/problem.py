"""A minimisation, and the ways to check an answer to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from quod.prove.algebra import differential
from quod.prove.defined import is_defined
from quod.prove.order.domain import is_convex_constraint, opened
from quod.prove.order.effort import attempted, cited
from quod.prove.order.forms import as_power, is_call, product_parts, terms
from quod.prove.order.formulas import parts
from quod.prove.order.loewner import is_definite
from quod.prove.order.optimisation.composition import has_abstract_part
from quod.prove.order.quadratics import Quadratic, quadratic
from quod.prove.order.regularity import is_continuous_in, slope_of
from quod.prove.order.roots import roots
from quod.prove.order.solver.function_lemmas import is_exponential
from quod.prove.order.solver.solving import solved
from quod.prove.order.splitting import in_case
from quod.prove.order.strategies.search import at_least_zero
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import HALF, ONE, add, apply, divide, mul, neg, power, relation, sub
from quod.tree.node import ORDERS, Node
from quod.tree.walk import conjuncts, has_moments, instance, substitute, subtrees

_WORK_OF_A_WAY = 60_000


class Solution(NamedTuple):
    point: Node | None  # None unless it is the only one
    value: Node


@dataclass(frozen=True)
class Problem:
    """The least value of the objective under the constraints; if `unique`, the one point that has it."""

    x: Node
    constraints: tuple[Node, ...]
    objective: Node
    scope: Scope  # knows x, and nothing about it
    unique: bool

    @staticmethod
    def of(node: Node, outer: Scope) -> "Problem | None":
        if outer.is_random(node) and has_moments(node):  # a random answer could not be put into the objective
            return None
        variable, domain, _ = node.args
        scope, x = outer.fresh(variable)
        constraints = tuple(conjuncts(substitute(domain, {variable.name: x})))
        objective = instance(node, x) if "min" in node.op else neg(instance(node, x))
        problem = Problem(x, constraints, objective, scope, node.op.startswith("arg"))
        return problem if is_defined(objective, problem.feasible) else None

    @property
    def feasible(self) -> Scope:
        return self.scope.assuming(*self.constraints)

    def at(self, node: Node, point: Node) -> Node:
        return substitute(node, {self.x.name: point})

    def quadratic(self) -> Quadratic | None:
        """The objective, if it is a quadratic on the whole space."""
        return (
            quadratic(self.objective, self.x, self.scope) if is_defined(self.objective, self.scope) else None
        )

    def admits(self, point: Node) -> bool:
        if self.scope.is_random(point) and any(map(has_moments, (self.objective, *self.constraints))):
            return False
        conditions = [self.at(fact, point) for fact in self.constraints]
        defined = all(is_defined(node, self.scope) for node in (point, *conditions))
        return defined and all(map(self.scope.holds, conditions))

    def versions(self) -> Iterator["Problem"]:
        """Problems with the same minimisers: the logarithm of a product, or the square of a root."""
        scope = self.feasible
        normal = scope.simplify(self.objective)
        numbers = [*product_parts(self.objective)[1], *product_parts(add(*terms(normal)[:1]))[1]]
        factors = [number for number in numbers if self.x.name in number.free]
        is_root = len(terms(normal)) == 1 and any(as_power(factor)[1] == HALF.value for factor in factors)
        for sign in (1, -1):
            sizes = mul(sign, normal), mul(sign, self.objective)
            if any(map(is_exponential, factors)) and any(scope.evident(relation("gt", s, 0)) for s in sizes):
                scope.cite("the logarithm is increasing")
                yield replace(self, objective=scope.simplify(mul(sign, apply("log", sizes[0]))))
            elif is_root and scope.evident(relation("ge", sizes[1], 0)):
                scope.cite("roots are increasing")
                yield replace(self, objective=scope.simplify(mul(sign, power(sizes[1], 2))))
        yield self

    def is_convex(self, strictly: bool) -> bool:
        name = "strictly convex" if strictly else "convex"
        convex_set = all(is_convex_constraint(fact, self.x.name) for fact in self.constraints)
        return convex_set and self.feasible.holds(build.behaves(name, self.x, self.objective))

    def is_solved_by(self, point: Node) -> bool:
        if not self.admits(point):
            return False
        ways = (
            way for v in self.versions() for way in (v._falls_then_rises, v._is_stationary, v._beats_the_rest)
        )
        return any(attempted(self.scope, partial(way, point), _WORK_OF_A_WAY) for way in ways)

    def interior(self) -> Scope | None:
        """An interval that holds the feasible x; without its ends, if the objective is continuous."""
        x = self.x
        ends = [fact for fact in self.constraints if fact.op in ORDERS and is_convex_constraint(fact, x.name)]
        closed = self.scope.assuming(*ends)
        if x.shape or has_abstract_part(self.objective, x) or not is_defined(self.objective, closed):
            return None
        return closed.assuming(*opened(ends, x)) if is_continuous_in(self.objective, x, closed) else closed

    def _falls_then_rises(self, point: Node) -> bool:
        interior = self.interior()
        slope = interior and slope_of(self.objective, self.x, interior)
        if not interior or not slope:
            return False
        shown = all(
            in_case(
                relation(op, self.x, point), partial(at_least_zero, signed, self.unique, depth=1), interior
            )
            for op, signed in (("gt", slope), ("lt", neg(slope)))
        )
        return shown and cited(interior, "the sign of the derivative")

    def _is_stationary(self, point: Node) -> bool:
        """The objective is convex, and does not fall from the point in any feasible direction."""
        if has_abstract_part(self.objective, self.x):
            return False
        scope, y = self.feasible.fresh(self.x)
        scope, direction = scope.fresh(self.x)
        # The slope is found with no equation at hand, and where the point is known to lie.
        loose = [fact for fact in self.constraints if fact.op != "eq"]
        inside = [Node({"ge": "gt", "le": "lt"}[f.op], f.args) for f in loose if f.op in ("ge", "le")]
        loose += [fact for fact in inside if self.scope.evident(self.at(fact, point))]
        slope = differential(
            self.at(self.objective, y), y, direction, scope.assuming(*(self.at(f, y) for f in loose))
        )
        if slope is None:
            return False
        rise = substitute(slope, {y.name: point, direction.name: sub(self.x, point)})
        level = self.feasible.holds(relation("eq", rise, 0)) or (
            bool(loose) and self.feasible.holds(relation("ge", rise, 0))
        )
        return (
            level and self.is_convex(self.unique) and cited(scope, "a stationary point of a convex function")
        )

    def _beats_the_rest(self, point: Node) -> bool:
        gap = sub(self.objective, self.at(self.objective, point))
        if not self.unique:
            return self.feasible.holds(relation("ge", gap, 0))
        if not self.x.shape and self.feasible.assuming(relation("ne", self.x, point)).holds(
            relation("gt", gap, 0)
        ):
            return True
        return self.is_convex(True) and self.feasible.holds(relation("ge", gap, 0))

    def likely_points(self) -> list[Node]:
        """Stationary points and kinks, zero, the ends of an interval, and the centre of the simplex."""
        x, interior = self.x, self.interior()
        found: list[Node] = []
        if interior and (slope := slope_of(self.objective, x, interior)):
            found += roots(slope, x, interior)
        for part in () if x.shape else parts(self.objective):
            if is_call(part, "abs", "max", "min") and x.name in part.free:
                first, second = (
                    arg.args[0] if is_call(arg, "abs") else arg for arg in (*part.args, build.ZERO)[:2]
                )
                found += roots(sub(first, second), x, self.scope)
                found += roots(add(first, second), x, self.scope) if is_call(part.args[-1], "abs") else ()
        found.append(build.zeros(x.shape))
        for fact in self.constraints:
            for part in fact.args if fact.op == "or" else (fact,):
                found += part.args if part.op in ("le", "ge", "eq") and x in part.args else ()
        if build.is_vector(x):
            found.append(divide(build.ones(x.shape[0]), x.shape[0]))
        return [point for point in dict.fromkeys(found) if x.name not in point.free]

    def has_least_value(self, value: Node, more_points: Sequence[Node]) -> bool:
        """Which point has the value may depend on the parameters."""
        reached = [
            relation("eq", self.at(self.objective, point), value)
            for point in (*self.likely_points(), *more_points)
            if self.admits(point)
        ]
        attained = any(map(self.scope.holds, reached)) or (
            len(reached) > 1 and solved(build.logic("or", *reached), self.scope)
        )
        return attained and self.feasible.holds(relation("ge", self.objective, value))

    def has_solution(self) -> bool:
        if self.constraints:
            return not self.unique and self._is_continuous_on_segment()
        return any(version._is_strongly_convex() for version in self.versions())

    def ends(self) -> tuple[list[Node], list[Node]] | None:
        """The lower and the upper ends, if those are all the constraints and each is closed."""
        lows, highs = [], []
        for fact in self.constraints:
            smaller, larger = (
                fact.args if fact.op == "le" else fact.args[::-1] if fact.op == "ge" else (ONE, ONE)
            )
            if larger == self.x and self.x.name not in smaller.free:
                lows.append(smaller)
            elif smaller == self.x and self.x.name not in larger.free:
                highs.append(larger)
            else:
                return None
        inhabited = all(self.scope.holds(relation("le", low, high)) for low in lows for high in highs)
        return (lows, highs) if inhabited else None

    def _is_continuous_on_segment(self) -> bool:
        ends = self.ends()
        shown = ends is not None and all(ends) and is_continuous_in(self.objective, self.x, self.feasible)
        return shown and cited(self.scope, "the extreme value theorem")

    def _is_strongly_convex(self) -> bool:
        """A convex function plus a definite quadratic has one minimiser on the whole space."""
        scope = self.scope
        parts = terms(scope.simplify(self.objective))
        rough = [part for part in parts if self.x.name in part.free and _is_rough(part, self.x)]
        form = quadratic(add(*(part for part in parts if part not in rough)), self.x, scope)
        if form is None or not is_definite(form.curvature, True, scope, 1):
            return False
        convex = scope.holds(build.behaves("convex", self.x, add(*rough)))
        return convex and cited(scope, "a strongly convex function has one minimiser")


def _is_rough(term: Node, x: Node) -> bool:
    return any(
        x.name in part.free
        and (
            part.op in ("apply", "call", "cases", "norm", "max_over")
            or (part.op == "power" and part.args[1] != build.TWO)
        )
        for part in subtrees(term)
    )
