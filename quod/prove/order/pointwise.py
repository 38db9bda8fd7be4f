"""A goal about random quantities holds at every outcome, so they can be taken for plain numbers."""

from dataclasses import replace

from quod.prove.scope import Scope
from quod.tree.node import BOUND_FROM, DERIVATIVES, MOMENTS, Node
from quod.tree.walk import subtrees

_CHANCE = MOMENTS | {"distributed", "independent", "independent_members", "identical_members"}


def _involves_chance(node: Node) -> bool:
    return any(part.op in _CHANCE for part in subtrees(node))


def pointwise(goal: Node, scope: Scope) -> tuple[Node, Scope] | None:
    """The goal with a new symbol for each moment, which a case split on an outcome must not change."""
    if not goal.args[0].is_proposition and goal.op != "behaves":
        goal = goal.with_args(
            *(scope.simplify(side) if _involves_chance(side) else side for side in goal.args)
        )
    names: dict[Node, Node] = {}
    for part in subtrees(goal):
        if part.op in MOMENTS:
            scope, names[part] = scope.fresh(part)

    def frozen(node: Node, bound: frozenset[str] = frozenset()) -> Node:
        if node in names and not node.free & bound:
            return names[node]
        if node.op in BOUND_FROM or node.op in DERIVATIVES or node.op == "behaves":
            bound |= node.args[0].free
        return node.with_args(*(frozen(arg, bound) for arg in node.args))

    if _involves_chance(frozen(goal)):
        return None
    facts = tuple(fact for fact in map(frozen, scope.facts) if not _involves_chance(fact))
    symbols = {name: replace(symbol, random=False) for name, symbol in scope.symbols.items()}
    return frozen(goal), Scope(replace(scope.givens, symbols=symbols, facts=facts), scope.attempt)
