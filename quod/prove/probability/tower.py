"""The tower rule: E[g(Y) E[X | Y]] = E[g(Y) X]."""

from functools import partial

from quod.prove.calculus.terms import as_power, partition
from quod.prove.probability.model import determined_by, draw_of
from quod.prove.scope import Scope
from quod.tree.build import ONE, expectation, mul
from quod.tree.node import MOMENTS, Node


def conditions_of(given: Node) -> tuple[Node, ...]:
    return given.args if given.op == "tuple" else (given,)


def is_known(node: Node, conditions: tuple[Node, ...], scope: Scope) -> bool:
    """Whether the node is a function of the conditions."""
    if node in conditions or determined_by(node, filter(None, map(draw_of, conditions)), scope):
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
    for place, part in enumerate(parts):
        base, exponent = as_power(part)
        if base.op != "expectation" or len(base.args) != 2:
            continue
        conditions = conditions_of(base.args[1])
        if any(condition.is_proposition for condition in conditions):
            continue
        others = parts[:place] + parts[place + 1 :]
        unknown, known = partition(others, partial(is_known, conditions=conditions, scope=scope))
        if unknown:
            projected = scope.simplify(expectation(mul(*unknown), base.args[1]))
            scope.cite("the tower rule")
            return mul(part, projected, *known) if is_known(projected, conditions, scope) else None
        if exponent == ONE and not any(as_power(other)[0].op == "expectation" for other in known):
            scope.cite("the tower rule")
            return mul(base.args[0], *known)
    return None
