"""Convexity and monotonicity, by their definitions: at two admissible points, and one between them."""

from dataclasses import replace

from flint import fmpq

from quod.refute.evaluate import Scope, Value
from quod.refute.exact.matrices import entries_of, entrywise
from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import HALF, ONE, ZERO, finite, is_exactly, is_real, to_float
from quod.refute.finding import HOLDS, Finding, Status, decided, silent
from quod.refute.points.construct import Point, place, verify
from quod.refute.points.draws import NoPoint
from quod.refute.points.plan import Stage
from quod.tree import build
from quod.tree.node import Node
from quod.tree.walk import variable_of

_REACHES = (ONE, ONE, fmpq(1, 10), fmpq(1, 100))
_ORDERS = {
    "convex": "le", "strictly convex": "lt", "concave": "ge", "strictly concave": "gt",
    "increasing": "lt", "nondecreasing": "le", "decreasing": "gt", "nonincreasing": "ge",
}  # fmt: skip


def _towards(first: Value, second: Value, share: Value) -> Value:
    return entrywise(lambda a, b: a + share * (b - a), first, second)


def judge_behaviour(claim: Node, scope: Scope, point: Point) -> Finding:
    variable, body = claim.args
    symbol = next((each for each in point.plan.symbols if each.node == variable), None)
    monotone = "creasing" in claim.name
    if symbol is None or symbol.random or isinstance(scope(variable), tuple) or (monotone and variable.shape):
        raise Unknown(f"`{claim.name}` cannot be tested in {variable_of(variable).name}")
    followed = body.args[1:] if body.op == "following" else ()
    facts = (fact for fact in point.plan.facts if variable.name in fact.free and fact not in followed)
    stage = Stage((symbol,), tuple(facts))
    try:
        first, second = scope(variable), place(stage, replace(point, scope=scope), ("second",))(variable)
        if not symbol.integer:
            second = _towards(first, second, point.draws.pick(("reach",), _REACHES))
        elif not monotone:
            second = _towards(first, second, fmpq(2))
        if not all(type(entry) is fmpq for entry in entries_of(first) + entries_of(second)):
            raise NoPoint
        places = [first, second] if monotone else [first, second, _towards(first, second, HALF)]
        for value in places[1:]:
            verify(stage, scope.binding(variable, value))
    except NoPoint:
        return silent(f"the givens leave {variable.name} no room to vary")
    if entries_of(first) == entries_of(second):
        return silent()
    return _compared(claim, scope, sorted(places) if monotone else places)


def _compared(claim: Node, scope: Scope, places: list[Value]) -> Finding:
    variable, body = claim.args
    names = [build.symbol(f"place {k}", variable.shape) for k in range(len(places))]
    inner = Scope({name.name: value for name, value in zip(names, places, strict=True)}, scope)
    heights = [build.at(variable, name, body) for name in names]
    values = [finite(inner(height)) for height in heights]
    pair = heights if len(places) == 2 else [heights[2], build.divide(build.add(*heights[:2]), 2)]
    comparison = build.relation(_ORDERS[claim.name], *pair)
    strict = comparison.op in ("lt", "gt")
    condition = decided(comparison, inner) if strict else inner(comparison)
    if not is_exactly(condition, ZERO):
        left, right = map(inner, pair)
        spread = abs(values[0] - values[1]) + abs(left - right)
        if is_exactly(condition, ONE) and is_real(spread) and spread > 0:
            return Finding(Status.HOLDS, margin=to_float(abs(left - right) / spread) or HOLDS.margin)
        return silent("two values could not be told apart") if strict else HOLDS
    note = "it is {} here, and {} at {} = {}"
    mentions = (values[0], values[1], variable, places[1])
    if len(places) == 3:
        note += ", but {} halfway between, where the chord is at {}"
        mentions += (values[2], inner(pair[1]))  # type: ignore[assignment]
    return Finding(Status.FAILS, note=note, mentions=mentions, also=((variable, places[0]),))
