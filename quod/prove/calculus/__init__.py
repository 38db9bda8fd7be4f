from quod.prove.scope import Scope
from quod.tree.node import Node


def decide(goal: Node, scope: Scope) -> bool:
    return False


def eliminate(node: Node, scope: Scope) -> Node | None:
    return None
