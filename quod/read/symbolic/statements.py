"""From SymPy's relations, logic and predicates to a tree."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import sympy

from quod.errors import ReadError
from quod.read import arrays
from quod.read.parser import Parser
from quod.tree import build
from quod.tree.build import TRUE
from quod.tree.node import Node

_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_PROPERTIES = {
    "symmetric": "symmetric", "positive_definite": "positive definite", "invertible": "invertible",
    "orthogonal": "orthogonal", "diagonal": "diagonal",
}  # fmt: skip
SIGNS = {
    "positive": "gt",
    "negative": "lt",
    "zero": "eq",
    "nonnegative": "ge",
    "nonpositive": "le",
    "nonzero": "ne",
}


class Statements(ABC):
    parser: Parser

    @abstractmethod
    def node(self, value: Any) -> Node: ...

    def nodes(self, values: Sequence[Any]) -> list[Node]:
        return [self.node(value) for value in values]

    def compared(self, op: str, left: Any, right: Any) -> Node:
        return arrays.compare(self.parser, op, self.node(left), self.node(right), 0)

    def _Relational(self, value: Any) -> Node:
        return self.compared(_RELATIONS[value.rel_op], *value.args)

    def _BooleanAtom(self, value: Any) -> Node:
        return TRUE if value else build.FALSE

    def _And(self, value: Any) -> Node:
        return build.logic(type(value).__name__.lower(), *self.nodes(value.args))

    _Or = _Implies = _And

    def _Equivalent(self, value: Any) -> Node:
        first, *others = self.nodes(value.args)
        return build.logic("and", *(build.logic("iff", first, other) for other in others))

    def _Contains(self, value: Any) -> Node:
        member, values = value.args
        if values == sympy.S.Reals:
            return TRUE
        if not isinstance(values, sympy.Interval | sympy.FiniteSet):
            raise ReadError("quod reads membership of an `Interval` or a `FiniteSet`")
        if isinstance(values, sympy.FiniteSet):
            return build.logic("or", *(self.compared("eq", member, other) for other in values.args))
        ends = (
            ("gt" if values.left_open else "ge", values.start),
            ("lt" if values.right_open else "le", values.end),
        )
        return build.logic(
            "and", *(self.compared(op, member, end) for op, end in ends if not end.is_infinite)
        )

    def _AppliedPredicate(self, value: Any) -> Node:
        name, arguments = str(value.function.name), value.arguments
        if name in _RELATIONS.values():
            return self.compared(name, *arguments)
        if name in SIGNS:
            return self.compared(SIGNS[name], arguments[0], sympy.S.Zero)
        if name == "integer":
            return Node("integer", (self.node(arguments[0]),))
        if name not in _PROPERTIES:
            raise ReadError(f"quod does not know `Q.{name}`: state it in LaTeX")
        return build.has_property(_PROPERTIES[name], self.node(arguments[0]))
