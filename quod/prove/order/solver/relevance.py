"""The facts that bear on a goal, in normal form."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from quod.prove.order.evidence.facts import PICKS
from quod.prove.order.forms import COMPARISONS, gap_of
from quod.prove.order.formulas import is_leaf, leaves
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.node import CONNECTIVES, OPTIMA, Node
from quod.tree.walk import subtrees

_MOST_FACTS = 60


def normal(proposition: Node, scope: Scope) -> Node:
    """With each comparison of numbers as one of a normal form with zero."""
    if proposition.op in CONNECTIVES:
        return proposition.with_args(*(normal(part, scope) for part in proposition.args))
    if proposition.op not in COMPARISONS or is_leaf(proposition):
        return proposition
    gap = scope.simplify(gap_of(proposition))
    return build.relation({"lt": "gt", "le": "ge"}.get(proposition.op, proposition.op), gap, 0)


def _versions(fact: Node, scope: Scope) -> list[Node]:
    """An equation also stays as written, since the algebra may rewrite it by itself."""
    if is_leaf(fact) or any(part.op in OPTIMA for part in subtrees(fact)):
        return [fact]
    with scope.uncited():
        found = normal(fact, scope)
    return [found, fact] if fact.op == "eq" or not leaves(found) else [found]


def usable_facts(nodes: Sequence[Node], scope: Scope) -> list[Node]:
    """With each `forall` at the indices that the nodes and the other facts mention."""
    picks = [part for node in scope.facts for part in leaves(node) if part.op in PICKS]
    facts = scope.facts_for(*nodes, *picks)
    scope.spend(len(facts))
    versions = (scope.remember(("versions", f), partial(_versions, f, scope), [f]) for f in facts)
    return list(dict.fromkeys(chain.from_iterable(versions)))


def linked(nodes: Sequence[Node], facts: Sequence[Node]) -> list[Node]:
    """The facts that a chain of shared leaves links to the nodes; all of them if the nodes have no leaf."""
    reached, pending = set(leaves(*nodes)), list(facts)
    if not reached:
        return [fact for fact in pending if not is_leaf(fact)][-_MOST_FACTS:]
    found: list[Node] = []
    while near := [fact for fact in pending if reached.intersection(leaves(fact))]:
        found += near
        reached.update(leaves(*near))
        pending = [fact for fact in pending if fact not in near]
    return found[:_MOST_FACTS]
