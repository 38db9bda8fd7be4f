"""Expectations, variances and probabilities for every size and distribution, and inequalities between them."""

from quod.prove.scope import Scope
from quod.tree.node import MOMENTS, Node
from quod.tree.walk import subtrees


def decide(goal: Node, scope: Scope) -> bool:
    if not any(part.op in MOMENTS for part in subtrees(goal)):
        return False
    from quod.prove.probability.bounds import bounded

    return bounded(goal, scope)


def eliminate(node: Node, scope: Scope) -> Node | None:
    from quod.prove.probability.existence import MayNotExist
    from quod.prove.probability.moments import moment_value

    try:
        return moment_value(node, scope)
    except MayNotExist:
        return None
