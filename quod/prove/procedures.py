"""Which procedure serves which operator. Each package is imported when a claim first needs it."""

from functools import cache
from importlib import import_module

from quod.prove.algebra.normal import simplify
from quod.prove.order.signs import evident
from quod.prove.scope import Decider, Eliminator, Procedures, Scope
from quod.tree.node import MOMENTS, OPTIMA, ORDERS, Node

# Operators, and the function that serves them as `module:name` under `quod.prove`; tried from the top.
_DECIDERS = (
    ({"eq"}, "algebra.equality:decide"),
    (ORDERS | {"eq", "ne", "approx", "succ", "succeq", "property", "behaves", "integer"}, "order:decide"),
    ({"and", "chain", "or", "not", "implies", "iff", "forall"}, "order:decide"),
    (ORDERS | {"eq", "succ", "succeq", "property"}, "probability:decide"),
    (ORDERS | {"eq"}, "calculus:decide"),
)
_ELIMINATORS = (
    (MOMENTS, "probability:eliminate"),
    ({"integral", "limit", "sum", "product"}, "calculus:eliminate"),
    (OPTIMA | {"max_over", "min_over"}, "order:eliminate"),
)


class _Lazy:
    def __init__(self, path: str) -> None:
        self.module, self.name = path.split(":")

    def __call__(self, *arguments: object) -> object:
        return getattr(import_module(f"quod.prove.{self.module}"), self.name)(*arguments)


@cache
def _deciders(op: str) -> list[Decider]:
    return [_Lazy(path) for operators, path in _DECIDERS if op in operators]  # type: ignore[misc]


@cache
def _eliminators(op: str) -> list[Eliminator]:
    return [_Lazy(path) for operators, path in _ELIMINATORS if op in operators]  # type: ignore[misc]


def _exists(node: Node, scope: Scope) -> bool:
    path = (
        "probability:exists"
        if node.op in MOMENTS
        else "order:attained"
        if node.op in OPTIMA
        else "calculus:exists"
    )
    return bool(_Lazy(path)(node, scope))


PROCEDURES = Procedures(_deciders, _eliminators, evident, _exists, simplify)
