"""Integrals, limits, series and closed forms of sums and products."""

from quod.prove.scope import Scope
from quod.tree.node import Node


def decide(goal: Node, scope: Scope) -> bool:
    from quod.prove.calculus.goals import decided

    return decided(goal, scope)


def eliminate(node: Node, scope: Scope) -> Node | None:
    """What gets a value is shown to converge."""
    from quod.prove.calculus.goals import finite_value

    return finite_value(node, scope)


def exists(node: Node, scope: Scope) -> bool:
    """Whether an integral, a limit or a series is shown to converge."""
    from quod.prove.calculus.convergence import converges

    return eliminate(node, scope) is not None or converges(node, scope)
