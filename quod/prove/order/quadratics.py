"""Functions that are quadratic in a vector or a matrix."""

from dataclasses import dataclass

from quod.prove.order.forms import product_parts, terms, transposed
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import add, mul, neg
from quod.tree.node import DERIVATIVES, Node
from quod.tree.walk import substitute, subtrees


@dataclass(frozen=True)
class Quadratic:
    """tr(Xᵀ H X) / 2 + tr(Gᵀ X) + c, where X is the variable or, if `flipped`, its transpose."""

    curvature: Node
    slope: Node
    constant: Node
    flipped: bool = False

    def _step(self) -> Node:
        return neg(mul(build.inverse(self.curvature), self.slope))

    def minimiser(self) -> Node:
        return transposed(self._step()) if self.flipped else self._step()

    def least_value(self) -> Node:
        return add(self.constant, mul(build.HALF, build.trace(mul(transposed(self.slope), self._step()))))


def _is_polynomial(node: Node, name: str) -> bool:
    if name not in node.free or node.op == "symbol":
        return True
    if node.op == "power":
        return node.args[1] == build.TWO and _is_polynomial(node.args[0], name)
    operators = ("add", "mul", "transpose", "trace", "entry", "row", "column", "sum", "tabulate", "diag")
    return node.op in operators and all(_is_polynomial(arg, name) for arg in node.args)


def quadratic(body: Node, variable: Node, scope: Scope) -> Quadratic | None:
    """The scope must have no fact about the variable."""
    name, body = variable.name, scope.simplify(body)
    if name not in body.free or not _is_polynomial(body, name):
        return None
    at_zero = {name: build.zeros(variable.shape)}
    gradient = scope.simplify(build.gradient(variable, body))
    if any(part.op in DERIVATIVES and part.args[0] == variable for part in subtrees(gradient)):
        return None
    slope, constant = (scope.simplify(substitute(node, at_zero)) for node in (gradient, body))
    if not variable.shape or build.is_vector(variable):
        curvature = scope.simplify(build.jacobian(variable, gradient))
        return None if name in curvature.free else Quadratic(curvature, slope, constant)
    for flipped in (False, True):
        turn = transposed if flipped else lambda node: node
        moving = scope.simplify(turn(build.sub(gradient, slope)))
        if factor := _left_factor(moving, turn(variable), name):
            return Quadratic(scope.simplify(factor), scope.simplify(turn(slope)), constant, flipped)
    return None


def _left_factor(product: Node, last: Node, name: str) -> Node | None:
    found = [build.zeros((last.shape[0], last.shape[0]))]
    for term in terms(product):
        coefficient, numbers, letters = product_parts(term)
        if letters[-1] != last or any(name in part.free for part in numbers + letters[:-1]):
            return None
        found.append(mul(coefficient, *numbers, *letters[:-1], build.identity(last.shape[0])))
    return add(*found)
