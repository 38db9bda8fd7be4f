"""What the named distributions say about the values of their variables and parameters."""

from quod.prove.scope import Scope
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree.node import Node
from quod.tree.walk import conjuncts


def support_facts(scope: Scope) -> tuple[Node, ...]:
    """Facts that hold with probability one; those of a family are under `forall`."""
    return tuple(part for fact in scope.facts for part in _consequences(fact))


def _consequences(fact: Node) -> list[Node]:
    if fact.op == "forall":
        parts = (part for inner in conjuncts(fact.args[3]) for part in _consequences(inner))
        return [
            fact.with_args(*fact.args[:3], part) if fact.args[0].name in part.free else part for part in parts
        ]
    if fact.op != "distributed":
        return []
    variable, law = fact.args
    distribution = DISTRIBUTIONS[law.name]
    return [*conjuncts(distribution.domain(*law.args)), *conjuncts(distribution.support(variable, *law.args))]
