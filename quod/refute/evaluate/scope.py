"""Values by name, and the values of the trees in those names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from flint import fmpq

from quod.refute.exact.matrices import Matrix, as_matrix
from quod.refute.exact.meter import Unknown, spend
from quod.refute.exact.reals import whole
from quod.refute.exact.terms import Scalar
from quod.tree.node import Node, Shape

Value: TypeAlias = Any  # a scalar, a matrix, a tuple of matrices (a family) or an `Instance`
LONG_RANGE = 20_000
# By operator: (scope, node, its arguments...) to its value. The package fills it in.
OPERATORS: dict[str, Callable[..., Value]] = {}


@dataclass(frozen=True)
class Instance:
    """A concrete function that stands for a declared one: `body + offset`."""

    parameters: tuple[Node, ...]
    body: Node
    offset: Value


class Scope:
    """Values by name. A subtree is evaluated once, in the outermost scope that binds all of its symbols."""

    def __init__(self, values: Mapping[str, Value], parent: "Scope | None" = None) -> None:
        self.values = values
        self._parent = parent
        self._done: dict[Node, Value] = {}

    def binding(self, symbol: Node, value: Value) -> "Scope":
        return Scope({symbol.name: value}, self)

    def afresh(self) -> "Scope":
        """The same values, with nothing evaluated yet."""
        return Scope(self.values, self._parent and self._parent.afresh())

    def __getitem__(self, name: str) -> Value:
        if name in self.values:
            return self.values[name]
        if self._parent is None:
            raise Unknown(f"{name} has no value")
        return self._parent[name]

    def __call__(self, node: Node) -> Value:
        scope = self
        while scope._parent is not None and node.free.isdisjoint(scope.values):
            scope = scope._parent
        result = scope._done.get(node)
        if result is None:
            spend(5)
            if node.op not in OPERATORS:
                raise Unknown(f"`{node.name or node.op}` cannot be evaluated in this position")
            result = OPERATORS[node.op](scope, node, *node.args)
            if node.shape and not isinstance(result, Matrix | tuple):
                result = Matrix([[result]])
            elif not node.shape and isinstance(result, Matrix):
                result = result.rows[0][0]
            scope._done[node] = result
        return result

    def matrix(self, node: Node) -> Matrix:
        return as_matrix(self(node))

    def sizes(self, shape: Shape) -> tuple[int, int]:
        return (whole(self(shape[0])), whole(self(shape[1]))) if shape else (1, 1)

    def filled(self, shape: Shape, entry: Callable[[int, int], Scalar]) -> Value:
        return Matrix.tabulate(*self.sizes(shape), entry) if shape else entry(0, 0)

    def indices(self, low: Node, high: Node) -> range:
        span = range(whole(self(low)), whole(self(high)) + 1)
        if span.stop - span.start > 10 * LONG_RANGE:
            raise Unknown(f"a range of more than {10 * LONG_RANGE:,} terms")
        return span

    def over(self, index: Node, low: Node, high: Node) -> list["Scope"]:
        span = self.indices(low, high)
        spend(2 * len(span))
        return [self.binding(index, fmpq(k)) for k in span]


def members(family: Value) -> list[Value]:
    return list(family) if isinstance(family, tuple) else list(map(Matrix.column, as_matrix(family).rows))
