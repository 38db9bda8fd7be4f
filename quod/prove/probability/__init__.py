"""Expectations, variances and probabilities for every size and law, and inequalities between them."""

from quod.prove.probability.views import unconditional
from quod.prove.scope import Scope
from quod.tree.node import Node
from quod.tree.walk import has_moments


def decide(goal: Node, scope: Scope) -> bool:
    if not has_moments(goal):
        return False
    from quod.prove.probability.bounds import bounded

    return bounded(goal, unconditional(scope, "shown"))


def eliminate(node: Node, scope: Scope) -> Node | None:
    from quod.prove.probability.moments import moment_value

    return moment_value(node, unconditional(scope, "aside"))


def exists(node: Node, scope: Scope) -> bool:
    """Whether a moment is finite. Those of "any distribution" are, by convention."""
    from quod.prove.probability.moments import is_finite

    return is_finite(node, unconditional(scope, "aside"))
