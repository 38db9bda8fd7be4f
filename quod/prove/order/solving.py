"""A proposition about numbers, put to Z3 with the facts and the lemmas that bear on it."""

from collections.abc import Sequence
from itertools import chain

from quod.prove.domains import is_total
from quod.prove.order.declared_lemmas import declared_lemmas
from quod.prove.order.effort import cited
from quod.prove.order.formulas import is_leaf, leaves, parts
from quod.prove.order.function_lemmas import Lemma, function_lemmas
from quod.prove.order.norm_lemmas import norm_lemmas
from quod.prove.order.product_lemmas import product_lemmas
from quod.prove.order.relevance import linked, normal, usable_facts
from quod.prove.order.smt import follows
from quod.prove.order.sum_lemmas import sum_lemmas
from quod.prove.scope import Scope
from quod.tree.build import relation
from quod.tree.node import Node

_RULE = "real arithmetic (Z3)"


def solved(goal: Node, scope: Scope) -> bool:
    """With sums and products of vectors as mere unknowns."""
    goal = normal(goal, scope)
    return scope.remember(
        ("solved", goal), lambda: _with_lemmas(goal, usable_facts([goal], scope), [], scope), False
    )


def solved_with_aggregates(goal: Node, scope: Scope) -> bool:
    """With the classical inequalities between the sums, extremes and inner products that occur."""
    written = [leaf for leaf in leaves(goal, *scope.facts) if not leaf.is_proposition]
    goal = normal(goal, scope)
    facts = usable_facts([goal], scope)
    known = [leaf for leaf in leaves(goal, *facts) if not leaf.is_proposition]
    # A leaf inside a case, or under a hypothesis, may have no value elsewhere.
    guarded = leaves(
        *(part for node in (goal, *facts) for part in parts(node) if part.op in ("cases", "implies"))
    )
    known = [leaf for leaf in known if leaf not in guarded or is_total(leaf, scope)]
    written = [leaf for leaf in written if leaf in known or is_total(leaf, scope)]
    found = chain(
        sum_lemmas(written, known, scope),
        product_lemmas(written, known, scope),
        norm_lemmas(written, scope),
        declared_lemmas(known, scope),
    )
    with scope.uncited():
        lemmas = list(dict.fromkeys((rule, normal(lemma, scope)) for rule, lemma in found))
    lemmas = [(rule, lemma) for rule, lemma in lemmas if not scope.evident(lemma) or len(leaves(lemma)) > 1]
    for rule, lemma in lemmas:
        # Z3 would lose itself in the roots of a goal that is just one lemma.
        if (
            rule
            and lemma.op == goal.op == "ge"
            and scope.evident(relation("ge", goal.args[0], lemma.args[0]))
        ):
            return cited(scope, rule)
    facts = usable_facts([goal, *(lemma for _, lemma in lemmas)], scope)
    return bool(lemmas) and _with_lemmas(goal, facts, lemmas, scope)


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
        if len(rules) > 1 and suffice(fewer := [other for other in rules if other != rule]):
            rules = fewer
    return rules
