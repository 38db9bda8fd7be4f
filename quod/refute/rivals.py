"""Refuting a claim about an optimum without finding it: by a feasible point that does better."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from quod.refute.analysis.roots import middle
from quod.refute.evaluate import Scope, Value
from quod.refute.exact import terms
from quod.refute.exact.matrices import Matrix, as_matrix
from quod.refute.exact.meter import NoValue, Unknown
from quod.refute.exact.reals import ONE, ZERO, finite, is_exactly, rational_near, to_float
from quod.refute.finding import Finding, Status, decided, silent
from quod.refute.points.construct import Point, place
from quod.refute.points.demands import MIRRORED
from quod.refute.points.draws import NoPoint
from quod.refute.points.plan import Stage
from quod.tree import build
from quod.tree.givens import Symbol
from quod.tree.node import OPTIMA, Node
from quod.tree.walk import conjuncts

_STEPS = (ONE, fmpq(1, 10), fmpq(1, 1000))
_NONE = "an optimum could not be computed"


def _feasible(optimum: Node, scope: Scope, point: Point) -> Iterator[Value]:
    variable, domain, _ = optimum.args
    facts = tuple(conjuncts(domain))
    stage = Stage((Symbol(variable, integer=Node("integer", (variable,)) in facts),), facts)
    for k in range(6):
        with suppress(NoPoint):
            yield place(stage, Point(point.plan, point.draws, scope), ("rival", k))(variable)


def _around(centre: Value, others: list[Value]) -> Iterator[Value]:
    """Along each axis, and towards each of the other points."""
    base = as_matrix(centre)
    entries = [
        x if type(x) is fmpq else rational_near(to_float(middle(x)), 6) for x in map(finite, base.entries)
    ]
    moves = [
        [side * (j == k) for j in range(len(entries))] for k in range(len(entries)) for side in (ONE, -ONE)
    ]
    moves += [[b - a for a, b in zip(entries, as_matrix(other).entries, strict=True)] for other in others]
    for step in _STEPS:
        for move in moves:
            moved = [x + step * dx for x, dx in zip(entries, move, strict=True)]
            rows = Matrix.tabulate(base.height, base.width, lambda i, j, m=moved: m[i * base.width + j])  # type: ignore[misc]
            yield rows if isinstance(centre, Matrix) else moved[0]


def find_rival(claim: Node, scope: Scope, point: Point) -> Finding:
    if claim.op not in MIRRORED:
        raise Unknown(_NONE)
    (optimum, other), op = claim.args, claim.op
    if optimum.op not in OPTIMA:
        (other, optimum), op = claim.args, MIRRORED[op]
    variable, domain, body = optimum.args
    least, located = optimum.op in ("minimum", "argmin"), optimum.op.startswith("arg")
    if op != "eq" and (located or op not in (("ge", "gt") if least else ("le", "lt"))):
        raise Unknown(_NONE)
    claimed, rivals = scope(other), list(_feasible(optimum, scope, point))
    if located:
        if is_exactly(scope(build.at(variable, other, domain)), ZERO):
            return Finding(Status.FAILS, note="{} is outside the domain of the optimum", mentions=(claimed,))
        rivals += _around(claimed, rivals)
    level = build.at(variable, other, body) if located else other
    there = build.symbol("rival", variable.shape)
    better = build.relation("lt" if least else "gt", build.at(variable, there, body), level)
    for rival in rivals:
        inner = scope.binding(there, rival)
        with suppress(NoValue):
            if is_exactly(decided(build.at(variable, there, domain), inner), ONE) and is_exactly(
                inner(better), ONE
            ):
                note = (
                    "the objective is {} at {} = {}, which beats {}"
                    + " at the claimed optimiser {}" * located
                )
                mentions = (inner(better.args[0]), variable, rival, scope(level), claimed)
                return Finding(Status.FAILS, note=note, mentions=mentions[: 4 + located])
            if located and _ties(inner, better, domain, rival, claimed):
                note = "{} = {} does as well as the claimed optimiser {}"
                return Finding(Status.FAILS, note=note, mentions=(variable, rival, claimed))
    return silent(_NONE)


def _ties(scope: Scope, better: Node, domain: Node, rival: Value, claimed: Value) -> bool:
    variable, there, _ = better.args[0].args
    distinct = any(
        terms.greater(abs(a - b), ZERO) == 1
        for a, b in zip(*(as_matrix(x).entries for x in (rival, claimed)), strict=True)
    )
    level = is_exactly(terms.equal(*map(scope, better.args)), ONE)
    return distinct and level and is_exactly(scope(build.at(variable, there, domain)), ONE)
