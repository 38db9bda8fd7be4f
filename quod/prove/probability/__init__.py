"""Expectations, variances and probabilities for every size and distribution, and inequalities between them."""

from quod.prove.probability.supports import unconditional
from quod.prove.scope import Scope
from quod.tree.node import MOMENTS, Node
from quod.tree.walk import subtrees


def decide(goal: Node, scope: Scope) -> bool:
    if not any(part.op in MOMENTS for part in subtrees(goal)):
        return False
    from quod.prove.probability.bounds import bounded

    return bounded(goal, unconditional(scope))


def eliminate(node: Node, scope: Scope) -> Node | None:
    from quod.prove.probability.moments import moment_value

    return moment_value(node, unconditional(scope))


def exists(node: Node, scope: Scope) -> bool:
    """Whether a moment is finite. Those of "any distribution" are, by convention."""
    from quod.prove.probability.moments import is_finite

    return is_finite(node, unconditional(scope))
