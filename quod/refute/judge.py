"""Whether a claim holds at a point. It fails only where rationals or balls leave no doubt."""

from contextlib import suppress
from dataclasses import replace

from flint import arb, fmpq

from quod.refute.analysis.line import NONE
from quod.refute.behaviour import judge_behaviour
from quod.refute.chance.sources import sources_of
from quod.refute.evaluate import Scope, Value, optimum_of
from quod.refute.exact import terms
from quod.refute.exact.matrices import as_matrix, entries_of, entrywise
from quod.refute.exact.meter import NoValue, OutOfWork, Undefined, meter, metered
from quod.refute.exact.reals import LOG_OF_ZERO, ONE, ZERO, Infinite, is_exactly, is_real, to_float
from quod.refute.finding import FAR, HOLDS, Finding, Status, decided, sharper, silent
from quod.refute.outcomes import typical_outcomes
from quod.refute.points.construct import Point
from quod.refute.rivals import find_rival
from quod.tree.node import OPTIMA, ORDERS, RELATIONS, Node
from quod.tree.walk import subtrees

_AGREEING = 1e-9
_AGREEING_ROUGHLY = 0.05  # for estimates and simulations
_CLOSED = ("eq", "le", "ge", "succeq")  # these hold where the sides cannot be told apart
_MATRIX_ORDERS = {
    "succ": "left - right is not positive definite",
    "succeq": "left - right is not positive semidefinite",
}
_UNDECIDED = "the two sides could not be told apart"


def judge(claim: Node, scope: Scope, point: Point) -> Finding:
    try:
        match claim.op:
            case "and" | "chain":
                return _all([(part, scope) for part in claim.args], point)
            case "forall":
                return _all(
                    [(claim.args[3], inner) for inner in scope.over(*claim.args[:3])], point, claim.args[0]
                )
            case "implies" if not _has_behaviour(claim) and not sources_of(
                premise := decided(claim.args[0], scope)
            ):
                if is_exactly(premise, ONE):
                    return judge(claim.args[1], scope, point)
                return HOLDS if is_exactly(premise, ZERO) else silent(_UNDECIDED)
            case "behaves":
                return judge_behaviour(claim, scope, point)
        return _relation(claim, scope, point) if claim.op in RELATIONS else _statement(claim, scope, point)
    except NoValue as error:
        return silent(error)


def _has_behaviour(claim: Node) -> bool:
    """A premise would have to hold at each of the points that test it, as a given does."""
    return any(part.op == "behaves" for part in subtrees(claim))


def _all(parts: list[tuple[Node, Scope]], point: Point, index: Node | None = None) -> Finding:
    findings = [HOLDS]
    for part, scope in parts:
        findings.append(found := judge(part, scope, point))
        if found.status is Status.FAILS:
            return replace(found, also=((index, scope(index)), *found.also)) if index else found
    return min(findings, key=lambda found: (found.status is Status.HOLDS, found.margin or FAR))


def _side(node: Node, scope: Scope) -> Value | Undefined:
    try:
        value = scope(node)
    except Undefined as error:
        return error
    if any(entry is LOG_OF_ZERO for entry in entries_of(value)):
        LOG_OF_ZERO.fail()
    return value


def _unattained(claim: Node, scope: Scope) -> Finding | None:
    """Only for a plain value: in a bound, or at the edge of a family, texts write `min` for an infimum."""
    for side in claim.args if claim.op == "eq" and not claim.free else ():
        if (
            side.op in ("minimum", "maximum")
            and side.name != "bound"
            and optimum_of(scope, side).flaw == NONE
        ):
            return Finding(
                Status.FAILS,
                note=f"there is no {side.op}: {{}} is approached, and never reached",
                mentions=(scope(side),),
            )
    return None


def _relation(claim: Node, scope: Scope, point: Point) -> Finding:
    if not any(side.op in OPTIMA for side in claim.args):
        return _compared(claim, scope, point)
    exact = silent()
    with suppress(NoValue), metered(meter().left * 3 // 4) as inner, suppress(OutOfWork):
        exact = _unattained(claim, scope) or _compared(claim, scope, point)
        if exact.status is not Status.SILENT and not (inner.estimated or inner.simulated):
            return exact
    with suppress(NoValue):
        if (rival := find_rival(claim, scope.afresh(), point)).status is Status.FAILS:
            return rival
    meter().estimated |= inner.estimated
    meter().simulated |= inner.simulated
    return exact if exact != silent() else silent("an optimum could not be computed")


def _presumes_regularity(side: Node) -> bool:
    """A declared function is taken to have the integrals, limits and optima that the claim uses."""
    binders = (part for part in subtrees(side) if part.op in ("integral", "sum", "limit", *OPTIMA))
    return any(part.op == "call" for binder in binders for part in subtrees(binder))


def _compared(claim: Node, scope: Scope, point: Point) -> Finding:
    sides = tuple(_side(side, scope) for side in claim.args)
    undefined = [
        (name, side)
        for name, side in zip(("left", "right"), sides, strict=True)
        if isinstance(side, Undefined)
    ]
    infinite = any(isinstance(side, Infinite) for side in sides)
    if (undefined or infinite) and any(_presumes_regularity(side) for side in claim.args):
        return silent("an integral, series or optimum of the declared function does not exist")
    if len(undefined) == 2:
        return silent(f"both sides are undefined: {sides[0]}")
    if undefined:
        (name, error), other = undefined[0], next(side for side in sides if not isinstance(side, Undefined))
        if sources_of(*entries_of(other)):
            return silent(error)
        return Finding(
            Status.FAILS,
            note=f"the {name} side is undefined ({error}), and the other is {{}}",
            mentions=(other,),
        )
    condition = scope(claim)
    if sources_of(*entries_of(sides[0]), *entries_of(sides[1])):
        return _random(claim, condition, sides, point)
    if type(condition) is arb and not (claim.op in _CLOSED and _narrow(sides) and claim.free):
        condition = decided(claim, scope)
        if is_exactly(condition, ZERO):
            sides = tuple(sharper(side, scope) for side in claim.args)
    return _found(claim, condition, sides)


def _found(claim: Node, condition: Value, sides: tuple[Value, ...]) -> Finding:
    if is_exactly(condition, ZERO):
        return Finding(Status.FAILS, sides, _MATRIX_ORDERS.get(claim.op, ""))
    if is_exactly(condition, ONE):
        return Finding(Status.HOLDS, margin=margin_of(*sides) if claim.op in ORDERS else FAR)
    if claim.op in _CLOSED and _narrow(sides):
        return HOLDS
    return silent(_UNDECIDED)


def _narrow(sides: tuple[Value, ...]) -> bool:
    tolerance = _AGREEING_ROUGHLY if meter().estimated or meter().simulated else _AGREEING
    entries = [entry for side in sides for entry in entries_of(side)]
    return all(
        type(x) is fmpq or (type(x) is arb and x.rad() <= tolerance * (1 + abs(x.mid()))) for x in entries
    )


def margin_of(left: Value, right: Value) -> float:
    if not (is_real(left) and is_real(right)):
        return FAR
    size = abs(left) + abs(right)
    if not size > 0:
        return FAR
    gap = abs(left - right)
    # Against a side that is zero, only the other one's size tells how close it is.
    return to_float(gap / (1 + gap) if is_exactly(left * right, ZERO) else gap / size)


def _random(claim: Node, condition: Value, sides: tuple[Value, ...], point: Point) -> Finding:
    """A claim about random quantities has to hold with probability one."""
    result = silent(_UNDECIDED)
    unknowns = sources_of(condition, *(entry for side in sides for entry in entries_of(side)))
    for outcome, around in typical_outcomes(unknowns, point.draws):
        at = terms.substitution(outcome)
        found = _found(claim, at(condition), tuple(entrywise(at, side) for side in sides))
        if found.status is not Status.FAILS:
            result = min(found, result, key=lambda each: (each.status is Status.SILENT, each.margin))
        elif is_exactly(terms.substitute(condition, around), ZERO):
            shown = [
                symbol for symbol in point.plan.symbols if symbol.random and symbol.node.name in claim.free
            ]
            values = [(symbol.node, point.values[symbol.node.name]) for symbol in shown]
            known = [(node, entrywise(at, value)) for node, value in values if not isinstance(value, tuple)]
            known = [(node, value) for node, value in known if not sources_of(*as_matrix(value).entries)]
            where = ", ".join(["{} = {}"] * len(known))
            note = (
                f"where {where}, and in outcomes like it of positive probability"
                if known
                else "with positive probability"
            )
            return replace(found, note=note, mentions=tuple(part for pair in known for part in pair))
    return result


def _statement(claim: Node, scope: Scope, point: Point) -> Finding:
    condition = decided(claim, scope)
    if sources_of(condition):
        return _random(claim, condition, (), point)
    if not is_exactly(condition, ZERO):
        if is_exactly(condition, ONE):
            return HOLDS
        return HOLDS if claim.op == "property" and _narrow((scope(claim.args[0]),)) else silent(_UNDECIDED)
    if claim.op == "property":
        return Finding(Status.FAILS, note=f"{{}} is not {claim.name}", mentions=(scope(claim.args[0]),))
    if claim.op == "iff":
        holding, failing = claim.args if is_exactly(decided(claim.args[0], scope), ONE) else claim.args[::-1]
        return Finding(Status.FAILS, note="{} holds, but {} does not", mentions=(holding, failing))
    return Finding(Status.FAILS, note="the statement is false")
