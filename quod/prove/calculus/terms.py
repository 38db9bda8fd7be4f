"""Reading a simplified number as a function of one variable: its terms, factors, coefficients and sign."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from quod.prove import algebra
from quod.prove.order.effort import attempted
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import MINUS_ONE, ONE, TWO, ZERO, E, add, apply, mul, neg, number, power, relation
from quod.tree.node import Node

T = TypeVar("T")

MAX_DEGREE = 24
_WORK = 12_000


def summands(node: Node) -> tuple[Node, ...]:
    return node.args if node.op == "add" else () if node == ZERO else (node,)


def factors(term: Node) -> list[Node]:
    """Of a number, factors that are numbers: a row times a column stays together."""
    if term.op != "mul":
        return [term]
    found: list[Node] = []
    word: list[Node] = []
    for part in term.args:
        if not part.shape:
            found += factors(part)
            continue
        word.append(part)
        if not mul(*word).shape:
            found.append(mul(*word))
            word = []
    return found + word


def partition(parts: Iterable[T], varies: Callable[[T], bool]) -> tuple[list[T], list[T]]:
    """Those that are constant, and those that vary."""
    sides: tuple[list[T], list[T]] = ([], [])
    for part in parts:
        sides[varies(part)].append(part)
    return sides


def separate(term: Node, x: Node) -> tuple[Node, list[Node]]:
    """The constant part of a term, and its factors that depend on `x`."""
    constant, varying = partition(factors(term), lambda part: x.name in part.free)
    return mul(*constant), varying


def as_power(factor: Node) -> tuple[Node, Node]:
    if is_call(factor, "exp"):
        return E, factor.args[0]
    if factor.op != "power":
        return factor, ONE
    base, exponent = factor.args
    return (E, mul(base.args[0], exponent)) if is_call(base, "exp") else (base, exponent)


def raised(base: Node, exponent: Node) -> Node:
    return apply("exp", exponent) if base == E else base if exponent == ONE else power(base, exponent)


def is_call(node: Node, *names: str) -> bool:
    return node.op == "apply" and node.name in names


def whole(node: Node) -> int | None:
    return int(node.value) if node.op == "number" and node.value.denominator == 1 else None


def natural(node: Node) -> int | None:
    """The value of a whole number that is fit to be a degree."""
    value = whole(node)
    return value if value is not None and 0 <= value <= MAX_DEGREE else None


def is_integer(node: Node, scope: Scope) -> bool:
    return whole(node) is not None or (node.op != "number" and scope.evident(Node("integer", (node,))))


def shown(scope: Scope, op: str, left: Node | int, right: Node | int = 0) -> bool:
    return holds_cheaply(relation(op, left, right), scope)


def holds_cheaply(goal: Node, scope: Scope) -> bool:
    """For a side condition, which gets a small share of the budget."""
    return scope.remember(("shown", goal), lambda: attempted(scope, lambda: scope.holds(goal), _WORK), False)


def evident(scope: Scope, op: str, left: Node | int, right: Node | int = 0) -> bool:
    return scope.evident(relation(op, left, right))


def sign_of(node: Node, scope: Scope) -> int | None:
    """Of a simplified number; None unless it has one sign throughout the scope."""
    if node.op == "number":
        return (node.value > 0) - (node.value < 0)
    for ask in (evident, shown):
        if ask(scope, "gt", node):
            return 1
        if ask(scope, "lt", node):
            return -1
    return None


def plus(a: Node, b: Node, scope: Scope) -> Node:
    return number(a.value + b.value) if a.op == b.op == "number" else scope.simplify(add(a, b))


def times(a: Node, b: Node, scope: Scope) -> Node:
    return number(a.value * b.value) if a.op == b.op == "number" else scope.simplify(mul(a, b))


def minus(a: Node, b: Node, scope: Scope) -> Node:
    return plus(a, times(MINUS_ONE, b, scope), scope)


def monomials(node: Node, x: Node, scope: Scope) -> dict[Node, Node] | None:
    """The coefficient of each power of `x`, if the node is a sum of such powers."""
    found: dict[Node, Node] = {}
    for term in summands(scope.simplify(node)):
        constant, varying = separate(term, x)
        degree = ZERO
        for base, exponent in map(as_power, varying):
            if base != x or x.name in exponent.free:
                return None
            degree = plus(degree, exponent, scope)
        found[degree] = plus(found.get(degree, ZERO), constant, scope)
    return found


def polynomial(node: Node, x: Node, scope: Scope) -> list[Node] | None:
    """The coefficients, from the constant upwards."""
    found = monomials(node, x, scope)
    if found is None or any(natural(degree) is None for degree in found):
        return None
    top = max((int(degree.value) for degree in found), default=0)
    return [found.get(number(degree), ZERO) for degree in range(top + 1)]


def linear(node: Node, x: Node, scope: Scope) -> tuple[Node, Node] | None:
    """The intercept and the slope."""
    coefficients = polynomial(node, x, scope)
    if coefficients is None or len(coefficients) > 2:
        return None
    return coefficients[0], coefficients[1] if coefficients[1:] else ZERO


@dataclass
class Product:
    """A term as `constant * exp(exponent) * prod(base ** power)`, with each `power` constant."""

    constant: Node
    exponent: Node
    powers: dict[Node, Node]

    @staticmethod
    def of(term: Node, x: Node, scope: Scope) -> "Product | None":
        constant, varying = separate(term, x)
        product = Product(constant, ZERO, {})
        for base, exponent in map(as_power, varying):
            if base == E:
                product.exponent = add(product.exponent, exponent)
            elif x.name not in exponent.free:
                product.powers[base] = plus(product.powers.get(base, ZERO), exponent, scope)
            elif x.name not in base.free and evident(scope, "gt", base):
                product.exponent = add(product.exponent, mul(exponent, apply("log", base)))
            else:
                return None
        return product


def signed(sign: int, node: Node) -> Node:
    return node if sign > 0 else neg(node) if sign else ZERO


def between(scope: Scope, x: Node, low: Node, high: Node) -> Scope:
    ends = (("gt", low), ("lt", high))
    return scope.assuming(*(relation(op, x, end) for op, end in ends if not is_infinite(end)))


def cancelled(node: Node, scope: Scope) -> Node:
    """Simplified, with the common factors of its numerator and denominator gone."""
    coefficient, parts = algebra.factors(node, scope)
    return scope.simplify(mul(coefficient, *(power(base, exponent) for base, exponent in parts)))


def repeated_factors(term: Node) -> list[Node]:
    """With a square as two factors."""
    pairs = ((part, *as_power(part)) for part in factors(term))
    return [
        piece for part, base, k in pairs for piece in ([base, base] if k == TWO and base != E else [part])
    ]
