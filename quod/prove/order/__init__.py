"""Logic, inequalities, matrix properties, convexity and optima.

`signs` is imported by every proof, so the rest is imported only when a goal needs it.
"""

from quod.prove.scope import Scope
from quod.tree.node import Node


def decide(goal: Node, scope: Scope) -> bool:
    from quod.prove.order.goals import decided

    return decided(goal, scope)


def eliminate(node: Node, scope: Scope) -> Node | None:
    from quod.prove.order.optimisation.optima import optimum_value

    return optimum_value(node, scope)


def attained(node: Node, scope: Scope) -> bool:
    """Whether the optimum exists and, for `argmin` and `argmax`, at just one point."""
    from quod.prove.order.optimisation.optima import is_attained

    return is_attained(node, scope)


def is_optimum(node: Node, candidate: Node, scope: Scope) -> bool:
    """Whether the optimum is attained, and is the candidate."""
    from quod.prove.order.optimisation.optima import equals_optimum

    return equals_optimum(node, candidate, scope)
