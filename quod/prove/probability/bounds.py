"""Inequalities between moments: from one that holds for every outcome, or from the standard inequalities."""

from functools import partial

from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import is_call, repeated_factors, shown
from quod.prove.order.effort import attempted
from quod.prove.probability.inequalities import standard_inequalities
from quod.prove.probability.stated import moments_in
from quod.prove.probability.tails import tail_bounds
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import ZERO, add, expectation, indicator, mul, neg, relation, sub, transpose
from quod.tree.node import MOMENTS, ORDERS, Node
from quod.tree.walk import has_moments, subtrees

_MOST_MOMENTS = 12
_WORK = 60_000


def bounded(goal: Node, scope: Scope) -> bool:
    if goal.op == "property":
        return goal.name == "positive semidefinite" and _pointwise(goal, scope)
    if goal.args[0].shape:
        return _pointwise(goal, scope)
    methods = (_by_tails, _by_both_signs, _pointwise, _by_inequalities, _pointwise_when_simplified)
    return any(attempted(scope, partial(method, goal, scope), _WORK) for method in methods)


def _by_both_signs(goal: Node, scope: Scope) -> bool:
    """An absolute value is small when the number and its opposite are."""
    small = goal.args[goal.op in ("gt", "ge")]
    if goal.op == "eq" or not is_call(small, "abs"):
        return False
    signs = (small.args[0], neg(small.args[0]))
    return all(
        scope.holds(goal.with_args(*(sign if side is small else side for side in goal.args)))
        for sign in signs
    )


def _pointwise_when_simplified(goal: Node, scope: Scope) -> bool:
    return _pointwise(_normal(goal, scope), scope)


def _pointwise(goal: Node, scope: Scope) -> bool:
    """Expectation keeps order. Each side is written as one expectation, under one condition."""
    first = next((part for part in subtrees(goal) if part.op in MOMENTS), None)
    if first is None or first.op == "median":
        return False
    given = _condition(first)
    if not all(condition.free <= scope.symbols.keys() for condition in given):
        return False
    sides = [_integrand(side, given, scope) for side in goal.args]
    lifted = goal.with_args(*filter(None, sides))
    if None in sides or lifted == goal:
        return False
    scope.cite("monotonicity of expectation")
    if scope.assuming(*(event for event in given if event.is_proposition)).holds(lifted):
        return True
    # It is enough that it holds on average, given a quantity that the claim conditions on.
    inner = next((part for part in moments_in(lifted) if scope.is_random(part)), None)
    if given or inner is None:
        return False
    scope.cite("the tower rule")
    return scope.holds(
        lifted.with_args(*(scope.simplify(expectation(side, *_condition(inner))) for side in lifted.args))
    )


def _condition(moment: Node) -> tuple[Node, ...]:
    return moment.args[2 if moment.op == "covariance" else 1 :]


def _integrand(node: Node, given: tuple[Node, ...], scope: Scope) -> Node | None:
    """A random quantity whose expectation, under the condition, is the node."""
    args = node.args
    if node.op in MOMENTS and node.op != "median" and _condition(node) == given:
        if node.op in ("expectation", "probability"):
            return args[0] if node.op == "expectation" else indicator(args[0])
        first, second = (sub(a, expectation(a, *given)) for a in (args[0], args[node.op == "covariance"]))
        return mul(first, transpose(second) if second.shape else second)
    if node.op in ("add", "neg", "transpose", "trace"):
        linear = range(len(args))
    elif node.op in ("divide", "entry"):
        linear = range(1)
    elif node.op == "sum" and not any(map(is_infinite, node.ends)):
        if any(args[0].name in condition.free for condition in given):
            return None
        linear = range(3, 4)
    elif node.op == "mul":
        place = next((k for k, arg in enumerate(args) if _integrand(arg, given, scope) not in (arg, None)), 0)
        linear = range(place, place + 1)
    else:
        return None if scope.is_random(node) else node
    parts = [
        _integrand(arg, given, scope) if k in linear else None if scope.is_random(arg) else arg
        for k, arg in enumerate(args)
    ]
    return None if None in parts else node.with_args(*filter(None, parts))


def _by_tails(goal: Node, scope: Scope) -> bool:
    chances = [
        part for part in dict.fromkeys(moments_in(goal)) if part.op == "probability" and len(part.args) == 1
    ]
    if goal.op == "eq" or len(chances) != 1:
        return False
    inner, p = scope.fresh()
    inner = inner.assuming(relation("ge", p, 0), relation("le", p, 1))
    abstract = replaced(goal, {chances[0]: p})
    for rule, bound in tail_bounds(chances[0].args[0], p, goal, scope):
        if shown(inner.assuming(bound), abstract.op, *abstract.args):
            scope.cite(rule)
            return True
    return False


def _by_inequalities(goal: Node, scope: Scope) -> bool:
    """The moments become plain numbers, of which the givens and the standard inequalities hold."""
    simplified = _normal(goal, scope)
    if goal.op == "eq" and not has_moments(simplified):
        return False
    stated = [fact for fact in scope.facts if any(moments_in(fact)) and fact.op in ORDERS | {"eq", "ne"}]
    facts = [_normal(fact, scope) for fact in stated if fact.op != "eq"]
    moments = dict.fromkeys(moment for part in (simplified, *facts) for moment in moments_in(part))
    if len(moments) > _MOST_MOMENTS or not any(moments_in(goal)):
        return False
    with scope.uncited():
        rules = {
            lemma: rule for rule, lemma in standard_inequalities([goal, *stated, *moments], moments, scope)
        }
    if not rules and not facts:
        return False
    inner, names = scope, {}
    for moment in moments:
        inner, names[moment] = inner.fresh(moment, random=scope.is_random(moment))
    # Central moments make shorter polynomials.
    for moment in moments:
        parts = repeated_factors(moment.args[0]) if moment == expectation(moment.args[0]) else []
        if len(parts) == 2 and all(expectation(part) in names for part in parts):
            names[moment] = add(names[moment], mul(*(names[expectation(part)] for part in parts)))

    def follows(lemmas: list[Node]) -> bool:
        known = (replaced(fact, names) for fact in facts + lemmas)
        return shown(inner.assuming(*known), goal.op, replaced(simplified.args[0], names))

    # One rule alone makes the clearest proof, and the smallest problem.
    names_of_rules = list(dict.fromkeys(rules.values()))
    for chosen in [
        *([rule] for rule in names_of_rules),
        *([names_of_rules] if len(names_of_rules) != 1 else []),
    ]:
        if follows([lemma for lemma, rule in rules.items() if rule in chosen]):
            for rule in chosen:
                scope.cite(rule)
            return True
    return False


def _normal(fact: Node, scope: Scope) -> Node:
    return fact.with_args(scope.simplify(sub(*fact.args)), ZERO)
