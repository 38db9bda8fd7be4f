"""A proposition about numbers, put to Z3 with the facts and the lemmas that bear on it."""

from collections.abc import Iterator, Sequence
from functools import partial

from quod.prove.domains import is_total
from quod.prove.order.effort import attempted
from quod.prove.order.formulas import is_leaf, leaves, parts, with_values
from quod.prove.order.solver.declared_lemmas import declared_lemmas
from quod.prove.order.solver.function_lemmas import Lemma, function_lemmas
from quod.prove.order.solver.norm_lemmas import norm_lemmas
from quod.prove.order.solver.optimum_lemmas import optimum_lemmas
from quod.prove.order.solver.product_lemmas import product_lemmas
from quod.prove.order.solver.relevance import linked, normal, usable_facts
from quod.prove.order.solver.smt import follows
from quod.prove.order.solver.sum_lemmas import sum_lemmas
from quod.prove.scope import Scope
from quod.tree.build import neg, power
from quod.tree.node import Node

_WORK_OF_PRUNING = 3000
_RULE = "real arithmetic (Z3)"


def solved(goal: Node, scope: Scope) -> bool:
    """With sums and products of vectors as mere unknowns."""
    goal = normal(goal, scope)
    return scope.remember(
        ("solved", goal), lambda: _with_lemmas(goal, usable_facts([goal], scope), [], scope), False
    )


def solved_with_aggregates(written: Node, scope: Scope) -> bool:
    """With the classical inequalities between the sums, extremes and inner products that occur."""
    goal = normal(written, scope)
    with scope.uncited():
        found = list(dict.fromkeys(_aggregate_lemmas(written, goal, scope)))
        lemmas = list(dict.fromkeys((rule, normal(lemma, scope)) for rule, lemma in found))
    lemmas = [(rule, lemma) for rule, lemma in lemmas if len(leaves(lemma)) > 1 or not scope.evident(lemma)]
    if not lemmas:
        return False
    if any(leaf not in leaves(goal) for leaf in leaves(written)):
        # Multiplying out can turn one use of one lemma into a problem too large for Z3.
        restated = _restated(
            found, [leaf for leaf in leaves(written, *scope.facts) if not leaf.is_proposition], scope
        )
        if restated and _with_lemmas(written, scope.facts_for(written), restated, scope):
            return True
    return _with_lemmas(goal, usable_facts([goal, *(lemma for _, lemma in lemmas)], scope), lemmas, scope)


def _aggregate_lemmas(written: Node, goal: Node, scope: Scope) -> Iterator[Lemma]:
    normals = (goal, *usable_facts([goal], scope))
    # A leaf inside a case, or under a hypothesis, may have no value elsewhere.
    guarded = leaves(*(part for node in normals for part in parts(node) if part.op in ("cases", "implies")))
    known = [x for x in leaves(*normals) if not x.is_proposition and (x not in guarded or is_total(x, scope))]
    own = [
        x
        for x in leaves(written, *scope.facts)
        if not x.is_proposition and (x in known or is_total(x, scope))
    ]
    yield from sum_lemmas(own, known, scope)
    yield from product_lemmas(own, known, scope)
    yield from optimum_lemmas(written, scope)
    yield from norm_lemmas(own, scope)
    yield from declared_lemmas(known, scope)


def _restated(lemmas: list[Lemma], written: list[Node], scope: Scope) -> list[Lemma]:
    """Those lemmas that can be put in terms of the leaves as they were written."""
    with scope.uncited():
        options = [
            way for leaf in written for way in (leaf, neg(leaf), *[power(leaf, 2)] * (leaf.op == "norm"))
        ]
        names = {scope.simplify(option): option for option in reversed(options)}
        values = {
            leaf: leaf if leaf in written else scope.simplify(leaf)
            for _, lemma in lemmas
            for leaf in leaves(lemma)
        }
    values = {leaf: value if leaf in written else names.get(value, value) for leaf, value in values.items()}
    restated = ((rule, with_values(lemma, values)) for rule, lemma in lemmas)
    return [
        (rule, lemma)
        for rule, lemma in restated
        if all(x in written or x.op == "symbol" for x in leaves(lemma))
    ]


def _with_lemmas(goal: Node, facts: list[Node], lemmas: Sequence[Lemma], scope: Scope) -> bool:
    near = linked([goal], [*facts, *(lemma for _, lemma in lemmas)])
    facts = [fact for fact in facts if fact in near]
    lemmas = [(rule, lemma) for rule, lemma in lemmas if lemma in near]
    if is_leaf(goal) and not facts:
        return False
    more = list(function_lemmas([goal, *near], scope))
    used = _needed(goal, facts, lemmas, scope)
    if used is None and more:
        used = _needed(goal, facts, [*lemmas, *more], scope)
    for rule in () if used is None else (*used, _RULE):
        scope.cite(rule)
    return used is not None


def _needed(goal: Node, facts: list[Node], lemmas: Sequence[Lemma], scope: Scope) -> list[str] | None:
    """The rules that a proof cannot do without; None if there is no proof."""

    def suffice(rules: Sequence[str]) -> bool:
        return follows(goal, [*facts, *(lemma for rule, lemma in lemmas if not rule or rule in rules)], scope)

    rules = list(dict.fromkeys(rule for rule, _ in lemmas if rule))
    if not suffice(rules):
        return None
    for rule in tuple(rules):
        fewer = [other for other in rules if other != rule]
        if fewer and attempted(scope, partial(suffice, fewer), _WORK_OF_PRUNING):
            rules = fewer
    return rules
