"""The tower rule: E[g(Y) E[X | Y]] = E[g(Y) X]."""

from functools import partial

from quod.prove.calculus.terms import partition
from quod.prove.probability.model import determined_by, draw_of
from quod.prove.probability.stated import moments_in, stated_conditions
from quod.prove.scope import Scope
from quod.tree.build import expectation, mul
from quod.tree.node import MOMENTS, Node
from quod.tree.walk import subtrees


def conditions_of(given: Node) -> tuple[Node, ...]:
    return given.args if given.op == "tuple" else (given,)


def is_known(node: Node, conditions: tuple[Node, ...], scope: Scope) -> bool:
    """Whether the node is a function of the conditions."""
    if node in conditions or determined_by(
        node, filter(None, (draw_of(part, scope) for part in conditions)), scope
    ):
        return True
    if node.op in MOMENTS:
        return all(is_known(part, conditions, scope) for part in conditions_of(node.args[-1]))
    plain = (
        node.op in ("add", "neg", "mul", "divide", "power", "apply", "call", "indicator")
        or node.is_proposition
    )
    return plain and all(is_known(arg, conditions, scope) for arg in node.args)


def by_tower(parts: list[Node], scope: Scope) -> Node | None:
    """With the same expectation, and either without its one conditional mean or with nothing else."""
    for mean in dict.fromkeys(mean for part in parts for mean in _conditional_means(part, scope)):
        given = mean.args[1]
        unknown, known = partition(parts, partial(is_known, conditions=conditions_of(given), scope=scope))
        if unknown:
            projected = scope.simplify(expectation(mul(*unknown), given))
            scope.cite("the tower rule")
            return mul(projected, *known) if is_known(projected, conditions_of(given), scope) else None
        others = [part for part in parts if part != mean]
        if len(others) == len(parts) - 1 and not any(_conditional_means(part, scope) for part in others):
            scope.cite("the tower rule")
            return mul(mean.args[0], *others)
    return None


def _conditional_means(node: Node, scope: Scope) -> list[Node]:
    return [
        mean
        for mean in moments_in(node)
        if mean.op == "expectation"
        and scope.is_random(mean)
        and not any(condition.is_proposition for condition in conditions_of(mean.args[1]))
    ]


def by_stated_conditional(parts: list[Node], scope: Scope) -> Node | None:
    """With the unknown factors replaced by their conditional mean, where the givens settle that."""
    for given in stated_conditions(scope):
        conditions = tuple(map(scope.simplify, conditions_of(given)))
        unknown, known = partition(parts, partial(is_known, conditions=conditions, scope=scope))
        if not unknown or any(condition.is_proposition for condition in conditions):
            continue
        projected = scope.simplify(expectation(mul(*unknown), given))
        if not any(part.op in MOMENTS and scope.is_random(part) for part in subtrees(projected)):
            scope.cite("the tower rule")
            return mul(projected, *known) if is_known(projected, conditions, scope) else None
    return None
