"""What is evident: goals that follow from intervals, linear facts and structure, with no search."""

from math import floor, inf

from quod.prove.order.evidence import structure
from quod.prove.order.evidence.bounds import bounds, proportional
from quod.prove.order.evidence.facts import facts_about
from quod.prove.order.evidence.wholeness import is_integer, is_whole_form
from quod.prove.order.forms import (
    COMPARISONS,
    combined,
    gap_of,
    is_call,
    is_zero,
    linear,
    negation,
    product_parts,
)
from quod.prove.scope import Scope, is_infinite
from quod.tree import build
from quod.tree.node import Node


def evident(goal: Node, scope: Scope) -> bool:
    args = goal.args
    match goal.op:
        case "and" | "chain":
            return all(map(scope.evident, args))
        case "or" if any(map(scope.evident, args)):
            return True
        case "implies":
            return scope.evident(args[1]) or scope.evident(negation(args[0]))
        case "not" if args[0].op == "integer":
            return _is_fractional(args[0].args[0], scope)
        case "not" if (plain := negation(args[0])) != goal:
            return scope.evident(plain)
        case "forall":
            inner, _, body = scope.inside(goal)
            return inner.evident(body)
        case "integer":
            return is_integer(args[0], scope)
        case "property":
            return structure.has_property(goal.name, args[0], scope)
        case "succ" | "succeq":
            sign = structure.definiteness(gap_of(goal), scope)
            return sign.positive if goal.op == "succ" else sign.low >= 0
        case "eq" if args[0] == args[1]:
            return True
        case "ne" if args[0].shape:
            return structure.is_nonzero(gap_of(goal), scope)
        case op if op in COMPARISONS and not args[0].shape:
            return _compared(goal, scope)
    return goal in facts_about(goal, scope).others


def _compared(goal: Node, scope: Scope) -> bool:
    if any(map(is_infinite, goal.args)):
        smaller, larger = goal.args if goal.op in ("lt", "le") else goal.args[::-1]
        ordered = goal.op == "ne" or larger == build.INFINITY or smaller == build.neg(build.INFINITY)
        return goal.op != "eq" and ordered and not all(map(is_infinite, goal.args))
    gap = gap_of(goal)
    if goal.op == "ne":
        return _is_nonzero(gap, scope)
    found = bounds(gap, scope)
    if goal.op == "eq":
        return bool(found.low == found.high == 0)
    if found.low >= 0:
        return found.positive or goal.op in ("le", "ge") or scope.evident(build.relation("ne", gap, 0))
    return False


def _is_nonzero(number: Node, scope: Scope) -> bool:
    if is_zero(number) or not (form := linear(number)):
        return False
    if bounds(number, scope).nonzero or any(
        proportional(form, f) for f in facts_about(number, scope).nonzero
    ):
        return True
    if len(form) > 1:
        return _is_fractional(number, scope)
    (atom,) = form
    parts = product_parts(atom)[1]
    if atom.op == "power" and bounds(atom.args[1], scope).negative:
        return True
    if atom.op == "power" or is_call(atom, "abs", "sign"):
        parts = atom.args[:1]
    elif atom.op == "det":
        return structure.is_injective(atom.args[0], scope)
    elif is_call(atom, "log"):
        parts = (build.sub(atom.args[0], 1),)
    elif is_call(atom, "gamma", "factorial"):
        return True
    elif len(parts) < 2:
        return _is_factor_of_nonzero(atom, scope)
    return all(scope.evident(build.relation("ne", part, 0)) for part in parts)


def _is_factor_of_nonzero(atom: Node, scope: Scope) -> bool:
    products = (next(iter(form)) for form in facts_about(atom, scope).nonzero if len(form) == 1)
    return any(
        factor == atom or (factor.op == "power" and factor.args[0] == atom and factor.args[1].value)
        for product in products
        for factor in product_parts(product)[1]
    )


def _is_fractional(number: Node, scope: Scope) -> bool:
    form = linear(number)
    offset = form.get(build.ONE, build.ZERO.value)
    if offset.denominator > 1 and is_whole_form(combined(form, {build.ONE: offset}, -1), scope):
        return True
    found = bounds(number, scope)
    if found.low == -inf or (found.low == floor(found.low) and not found.low_open):
        return False
    return bool(found.high < floor(found.low) + 1 or (found.high == floor(found.low) + 1 and found.high_open))
