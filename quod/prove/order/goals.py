"""Each kind of goal, sent to the procedure for it; and the logic that joins goals."""

from fractions import Fraction
from functools import partial

from quod.prove.order.effort import attempted
from quod.prove.order.forms import gap_of, is_zero, negation
from quod.prove.order.formulas import is_leaf, leaves
from quod.prove.order.loewner import has_property, is_definite
from quod.prove.order.optimisation.convexity import behaves
from quod.prove.order.optimisation.dependence import explicit
from quod.prove.order.optimisation.optima import equals_optimum
from quod.prove.order.pointwise import pointwise
from quod.prove.order.solver.solving import solved
from quod.prove.order.splitting import exhaustive_cases, in_case, in_every_case
from quod.prove.order.strategies.search import DEPTH, at_least_zero
from quod.prove.order.strategies.termwise import vanishes_by_terms
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import ONE, logic, relation, sub
from quod.tree.node import MOMENTS, OPTIMA, ORDERS, Node
from quod.tree.walk import subtrees

_WORK = 130_000
_WORK_IF_SAMPLED = 250_000  # samples end the search for most false goals at once
_WORK_OF_SQUEEZING = 12_000  # to show an equation, or its negation, by inequalities
_WORK_BEFORE_OTHERS = 30_000  # for goals that probability or calculus will try next
_OTHERS = MOMENTS | {"integral", "limit"}


def decided(goal: Node, scope: Scope) -> bool:
    if goal.op in ("and", "chain"):
        return all(map(scope.holds, goal.args))
    if goal.op == "forall":
        inner, _, body = scope.inside(goal)
        return inner.holds(body)
    if goal.op == "behaves" and not goal.args[0].name.startswith("#"):
        if (shown := explicit(goal.args[0], goal.args[1], scope)) is None:
            return False
        goal = goal.with_args(goal.args[0], shown)
    shared = not goal.args[0].is_proposition and any(part.op in _OTHERS for part in subtrees(goal))
    if scope.is_random(goal):
        if (frozen := pointwise(goal, scope)) is None:
            return False
        goal, scope = frozen
    sampled = goal.op in ORDERS and all(leaf.op == "symbol" for leaf in leaves(goal))
    work = _WORK_BEFORE_OTHERS if shared else _WORK_IF_SAMPLED if sampled else _WORK
    return attempted(scope, partial(_by_kind, goal, scope), work)


def _by_kind(goal: Node, scope: Scope) -> bool:
    args = goal.args
    match goal.op:
        case op if op in ORDERS:
            return at_least_zero(gap_of(goal), op in ("lt", "gt"), scope)
        case "eq":
            return _equal(goal, scope)
        case "ne":
            return _different(gap_of(goal), scope)
        case "approx":
            half = Fraction(1, 2) / Fraction(10) ** int(goal.value)
            error = sub(*args)
            # A tie is rounded away from zero.
            below, above = ("ge", "lt") if scope.evident(relation("gt", args[1], 0)) else ("gt", "lt")
            return scope.holds(relation(below, error, -half)) and scope.holds(relation(above, error, half))
        case "integer":
            return scope.evident(goal.with_args(scope.simplify(args[0]))) or _by_cases(goal, scope)
        case "succ" | "succeq":
            return is_definite(gap_of(goal), goal.op == "succ", scope, DEPTH)
        case "property":
            return has_property(goal.name, args[0], scope, DEPTH)
        case "behaves":
            return behaves(goal.name, args[0], args[1], scope)
    return _by_logic(goal, scope)


def _by_logic(goal: Node, scope: Scope) -> bool:
    args = goal.args
    if goal.op == "not" and (plain := negation(args[0])) != goal:
        return scope.holds(plain)
    if solved(goal, scope):
        return True
    match goal.op:
        case "implies":
            return _implied(args[0], args[1], scope)
        case "iff":
            return _implied(args[0], args[1], scope) and _implied(args[1], args[0], scope)
        case "or":
            return any(
                _implied(negation(logic("or", *args[:k], *args[k + 1 :])), args[k], scope)
                for k in range(len(args))
            )
        case "not" if args[0].op == "integer":
            return scope.evident(logic("not", args[0].with_args(scope.simplify(args[0].args[0]))))
    return False


def _implied(premise: Node, conclusion: Node, scope: Scope) -> bool:
    if premise.op == "or":
        return all(_implied(part, conclusion, scope) for part in premise.args)
    if in_case(premise, lambda inner: inner.holds(conclusion), scope):
        return True
    contrary = negation(premise)
    return contrary.op != "not" and in_case(negation(conclusion), lambda inner: inner.holds(contrary), scope)


def _by_cases(goal: Node, scope: Scope) -> bool:
    gap = scope.simplify(gap_of(goal) if goal.op == "eq" else goal.args[0])
    cases = exhaustive_cases(gap, scope)
    if cases is None or any(case in scope.facts for case in cases):
        return False
    return in_every_case(cases, lambda inner: inner.holds(goal), scope)


def _equal(goal: Node, scope: Scope) -> bool:
    for side, other in (goal.args, goal.args[::-1]):
        if side.op in OPTIMA and attempted(scope, partial(equals_optimum, side, other, scope)):
            return True
    gap = scope.simplify(gap_of(goal))
    if gap.shape:
        return _by_cases(goal, scope) or _equal_entries(gap, scope)
    if not leaves(gap) and scope.holds(relation("ne", gap, 0)):
        return False
    if solved(goal, scope) or _by_cases(goal, scope):
        return True
    bounded = any(leaf.op in ("max_over", "min_over") for leaf in leaves(gap)) or _is_bounded_by_facts(
        gap, scope
    )
    if bounded and all(_squeezed(side, False, scope) for side in (gap, build.neg(gap))):
        return True
    return _may_split(gap, scope) and vanishes_by_terms(gap, scope)


def _squeezed(gap: Node, strict: bool, scope: Scope) -> bool:
    return attempted(scope, partial(at_least_zero, gap, strict, scope, 2), _WORK_OF_SQUEEZING)


def _is_bounded_by_facts(gap: Node, scope: Scope) -> bool:
    """Whether a fact speaks of a sum or a norm of the gap's symbols, and so may squeeze it."""
    return any(
        leaf.op in ("sum", "norm", "mul", "trace") and leaf.free & gap.free
        for fact in scope.facts
        if not is_leaf(fact)
        for leaf in leaves(fact)
    )


def _has_pieces(node: Node) -> bool:
    return any(part.op in ("indicator", "cases") or part.name in ("abs", "sign") for part in subtrees(node))


def _may_split(node: Node, scope: Scope) -> bool:
    listed = (fact for fact in scope.facts if fact.op == "forall" and fact.args[3].op == "or")
    return _has_pieces(node) or any(fact.free & node.free for fact in listed)


def _equal_entries(gap: Node, scope: Scope) -> bool:
    if not (_may_split(gap, scope) or _is_bounded_by_facts(gap, scope)):
        return False
    rows, columns = gap.shape
    scope, row = scope.index(ONE, rows)
    scope, column = (scope, ONE) if columns == ONE else scope.index(ONE, columns)
    return scope.holds(relation("eq", build.entry(gap, row, column), 0))


def _different(gap: Node, scope: Scope) -> bool:
    if gap.shape:
        return at_least_zero(build.trace(build.mul(build.transpose(gap), gap)), True, scope, 1)
    goal = relation("ne", scope.simplify(gap), 0)
    if is_zero(goal.args[0]):
        return False
    if scope.evident(goal) or solved(goal, scope):
        return True
    return any(_squeezed(side, True, scope) for side in (gap, build.neg(gap)))
