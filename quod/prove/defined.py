"""Whether a claim has a meaning, and under which provisos."""

from quod.prove import order
from quod.prove.algebra.derivatives import is_abstract, worked_out
from quod.prove.domains import Need, needs
from quod.prove.scope import Scope, is_infinite
from quod.tree.node import DERIVATIVES, OPTIMA, RELATIONS, Node
from quod.tree.walk import negation, subtrees


def is_defined(node: Node, scope: Scope) -> bool:
    """Whether the node is shown to have a value, with no proviso."""
    return scope.remember(("defined", node), lambda: all(map(_is_met, needs(node, scope))), False)


def provisos_of(claim: Node, scope: Scope) -> tuple[Node, ...] | None:
    """What must be assumed for the claim to be defined; None if that is more than a proviso may say."""
    provisos: list[Node] = []
    # One at a time, since each may settle the later ones, and may be needed to state them.
    while need := _first_open(claim, scope.assuming(*provisos)):
        proviso = need.close(need.condition)
        if need.kind == "strict" or proviso is None or proviso in provisos or _is_impossible(need):
            return None
        provisos.append(proviso)
        if need.kind == "region" and not _is_shared(claim, scope, need):
            return None
    inside = scope.assuming(*provisos)
    exist = (
        _is_met(n) or _is_asserted(n.condition, claim, inside)
        for n in needs(claim, inside)
        if n.kind == "exists"
    )
    return tuple(provisos) if all(exist) else None


def _first_open(node: Node, scope: Scope) -> Need | None:
    unstated = (
        n for n in needs(node, scope) if n.kind != "exists" and n.close(n.condition) not in scope.facts
    )
    return next((need for need in unstated if not _is_met(need)), None)


def _is_impossible(need: Need) -> bool:
    return need.condition.op != "property" and need.scope.evident(negation(need.condition))


def _is_shared(claim: Node, scope: Scope, need: Need) -> bool:
    """Whether the need is met, but for its boundary, wherever either side is defined."""
    condition = need.condition
    region = need.close(Node("ge", condition.args) if condition.op == "gt" else condition)
    if claim.op not in RELATIONS or not region:
        return False
    for side in claim.args:
        conditions = (n.close(n.condition) for n in needs(side, scope) if n.kind in ("thin", "region"))
        if not scope.assuming(*filter(None, conditions)).holds(region):
            return False
    return True


def _is_met(need: Need) -> bool:
    condition, scope = need.condition, need.scope
    if need.kind == "exists":
        return _exists(condition, scope)
    if scope.evident(condition):
        return True
    # A bare symbol that no fact speaks of can be anything.
    subject = condition.args[0]
    if (
        need.kind == "thin"
        and subject.op == "symbol"
        and not any(subject.name in f.free for f in scope.facts)
    ):
        return False
    return scope.holds(condition)


def _exists(node: Node, scope: Scope) -> bool:
    if any(node in subtrees(fact) for fact in scope.facts if fact.op in RELATIONS):
        return True
    if node.op in DERIVATIVES or node.op == "at":
        return is_abstract(node) or worked_out(node, scope) is not None
    return scope.attempt.procedures.exists(node, scope)


def _is_asserted(node: Node, claim: Node, scope: Scope) -> bool:
    """To prove what a limit or an optimum equals is to prove that it exists."""
    if claim.op != "eq" or node not in claim.args or node.op not in OPTIMA | {"limit", "integral", "sum"}:
        return False
    other = claim.args[claim.args[0] == node]
    return order.is_optimum(node, other, scope) if node.op in OPTIMA else is_infinite(other)
