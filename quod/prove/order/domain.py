"""Fresh variables that range over an interval, or over a convex set that holds what the facts allow."""

from collections.abc import Iterable
from math import inf

from quod.prove.order.evidence.intervals import Interval
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.node import ORDERS, Node
from quod.tree.walk import conjuncts, substitute

_CONVEX_PROPERTIES = ("symmetric", "positive definite", "positive semidefinite", "diagonal")
_LINEAR = ("add", "neg", "transpose", "trace", "diag", "diagonal", "block")


def confined(interval: Interval, number: Node) -> tuple[Node, ...]:
    ends = (
        (interval.low, "gt" if interval.low_open else "ge"),
        (interval.high, "lt" if interval.high_open else "le"),
    )
    return tuple(build.relation(op, number, end) for end, op in ends if abs(end) != inf)


def within(interval: Interval, scope: Scope) -> tuple[Scope, Node]:
    scope, variable = scope.fresh()
    return scope.assuming(*confined(interval, variable)), variable


def is_affine(node: Node, name: str) -> bool:
    """By its structure."""
    if name not in node.free or node.op == "symbol":
        return True
    moving = [arg for arg in node.args if name in arg.free]
    if node.op in _LINEAR:
        return all(is_affine(arg, name) for arg in moving)
    place = {"divide": 0, "entry": 0, "row": 0, "column": 0, "member": 0, "sum": 3, "tabulate": 3}.get(
        node.op
    )
    single = node.op in ("mul", "hadamard") or (place is not None and moving == [node.args[place]])
    return single and len(moving) == 1 and is_affine(moving[0], name)


def is_convex_constraint(fact: Node, name: str) -> bool:
    if fact.op == "forall":
        fixed = all(name not in end.free for end in fact.args[1:3])
        return fixed and all(is_convex_constraint(part, name) for part in conjuncts(fact.args[3]))
    if fact.op in ORDERS:
        smaller, larger = fact.args if fact.op in ("lt", "le") else fact.args[::-1]
        if smaller.op == "power" and smaller.args[1] == build.TWO and name not in larger.free:
            smaller = smaller.args[0]
        if smaller.op == "norm" or (smaller.op == "apply" and smaller.name == "abs"):
            smaller = smaller.args[0]
        return is_affine(smaller, name) and is_affine(larger, name)
    linear = fact.op in ("eq", "succ", "succeq") or (
        fact.op == "property" and fact.name in _CONVEX_PROPERTIES
    )
    return name not in fact.free or (linear and all(is_affine(arg, name) for arg in fact.args))


def convex_constraints(variable: Node, scope: Scope) -> list[Node]:
    """Those of the facts about the variable that each describe a convex set."""
    facts = [fact for fact in scope.facts if variable.name in fact.free]
    return [fact for fact in facts if is_convex_constraint(fact, variable.name)]


def another(
    variable: Node, constraints: list[Node], scope: Scope, integer: bool = False
) -> tuple[Scope, Node]:
    """A fresh symbol that satisfies the variable's constraints, and no others."""
    scope, fresh = scope.fresh(variable, integer)
    return scope.assuming(*(substitute(fact, {variable.name: fresh}) for fact in constraints)), fresh


def opened(constraints: Iterable[Node], x: Node) -> list[Node]:
    """The strict versions of those that are a closed end for x."""
    ends = (
        f
        for f in constraints
        if f.op in ("le", "ge") and x in f.args and not all(x.name in a.free for a in f.args)
    )
    return [Node("lt" if end.op == "le" else "gt", end.args) for end in ends]
