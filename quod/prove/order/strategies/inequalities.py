"""The search for a proof that a number is positive, or not negative."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from quod.prove.algebra import factors
from quod.prove.order.effort import attempted, cited
from quod.prove.order.formulas import leaves
from quod.prove.order.solver.solving import solved, solved_with_aggregates
from quod.prove.order.strategies.balls import true_of_constants
from quod.prove.order.strategies.samples import is_hopeless
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.node import Node

Strategy = Callable[["Inequality"], bool]


@dataclass(frozen=True)
class Inequality:
    """That `gap` is at least zero. Strategies may reduce it to others, `depth` times over."""

    gap: Node
    strict: bool
    scope: Scope
    depth: int
    strategies: tuple[Strategy, ...]
    written: Node = build.ZERO  # the gap before it was normalised

    @property
    def relation(self) -> Node:
        return build.relation("gt" if self.strict else "ge", self.gap, 0)

    def follows_from(
        self, gap: Node, scope: Scope | None = None, strict: bool | None = None, cost: int = 1
    ) -> bool:
        """Prove another inequality, with what is left of this one's depth."""
        strict = self.strict if strict is None else strict
        return replace(
            self, gap=gap, strict=strict, scope=scope or self.scope, depth=self.depth - cost
        ).shown()

    def shown(self) -> bool:
        scope = self.scope
        if scope.evident(self.relation):
            return True
        normal = replace(self, gap=scope.simplify(self.gap), written=self.gap)
        key = ("inequality", normal.gap, self.strict, max(self.depth, 0))
        return scope.remember(key, lambda: attempted(scope, normal._searched), False)

    def _searched(self) -> bool:
        scope = self.scope
        if scope.evident(self.relation):
            return True
        if not leaves(self.gap):
            if true_of_constants(self.relation, scope):
                return cited(scope, "ball arithmetic (Arb)")
            return self.gap.op != "number" and solved(self.relation, scope)
        if is_hopeless(self.gap, scope):
            return False
        core = replace(self, gap=_core(self.gap, scope), written=build.ZERO)
        if core.gap != self.gap and scope.evident(core.relation):
            return cited(scope, "the signs of the factors")
        if solved(core.relation, scope) or (core.gap != self.gap and solved(self.relation, scope)):
            return True
        written = build.relation(self.relation.op, self.written, 0)
        if scope.remember(
            ("aggregates", written),
            lambda: attempted(scope, lambda: solved_with_aggregates(written, scope)),
            False,
        ):
            return True
        if self.depth <= 0:
            return False
        rescaled = _varying_factors(core.gap, scope) == _varying_factors(self.gap, scope)
        searches = (
            partial(way, goal) for way in self.strategies for goal in ([self] if rescaled else [self, core])
        )
        return any(attempted(scope, search, scope.attempt.work * 4 // 5) for search in searches)


def _core(gap: Node, scope: Scope) -> Node:
    """A number of the same sign: the gap without its factors whose sign is strict and evident."""
    coefficient, parts = factors(gap, scope)
    sign, kept = (coefficient > 0) - (coefficient < 0), []
    for base, exponent in parts:
        if scope.evident(build.relation("gt", build.power(base, exponent), 0)):
            continue
        if exponent.denominator == 1 and scope.evident(build.relation("lt", base, 0)):
            sign *= -1 if exponent % 2 else 1
        else:
            kept.append(base if exponent % 2 == 1 else build.power(base, exponent))
    if len(kept) == len(parts) and all(exponent == 1 for _, exponent in parts) and len(parts) < 2:
        return gap
    product = build.mul(sign, *kept)
    return (
        product
        if scope.evident(build.relation("ge", product, 0)) and len(kept) > 1
        else scope.simplify(product)
    )


def _varying_factors(gap: Node, scope: Scope) -> set[tuple[Node, Fraction]]:
    return {(base, exponent) for base, exponent in factors(gap, scope)[1] if leaves(base)}
