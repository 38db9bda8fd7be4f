"""Limits: by continuity where that is enough, and otherwise from an asymptotic expansion."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Literal

from quod.prove.calculus.asymptotics import Expander
from quod.prove.calculus.expansions import NoExpansion, UnknownSign
from quod.prove.calculus.regularity import CONTINUOUS_OPERATORS, continuous_at
from quod.prove.calculus.switches import joined_cases
from quod.prove.calculus.terms import holds_cheaply, partition, shown, signed, summands
from quod.prove.defined import is_defined
from quod.prove.domains import needs
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import (
    INFINITY,
    add,
    divide,
    has_property,
    identity,
    inverse,
    mul,
    number,
    relation,
    zeros,
)
from quod.tree.node import Node
from quod.tree.walk import instance, negation

_LENGTHS = (2, 4, 7)
_MOST_SPLITS = 2


def limit_value(node: Node, scope: Scope) -> Node | None:
    """The value of a `limit` node, which may be infinite."""
    point = node.args[1]
    if is_infinite(point):
        sides = [-1 if point == INFINITY else 1]
    else:
        sides = {"+": [1], "-": [-1], "": [1, -1]}[node.name]
    values = []
    for side in sides:
        # At infinity, a formula that needs whole numbers is the term of a sequence.
        for integer in (False, True) if is_infinite(point) else (False,):
            near, x = scope.fresh(integer=integer)
            body = instance(node, x)
            if domain := _domain(body, x, point, side, scope, _beside(x, point, side, near)):
                break
        else:
            return None
        if domain == "outside":
            continue
        if (value := one_sided(body, x, point, side, scope, domain)) is None:
            return None
        values.append(value)
    if not values:
        return None
    if values[0] == values[-1]:
        return values[0]
    return values[0] if not any(map(is_infinite, values)) and shown(scope, "eq", *values) else None


def _beside(x: Node, point: Node, side: int, near: Scope) -> Scope:
    edge = number(-2 * side) if is_infinite(point) else point
    return near.assuming(relation("gt" if (side > 0) != is_infinite(point) else "lt", x, edge))


def _domain(
    body: Node, x: Node, point: Node, side: int, scope: Scope, near: Scope
) -> Scope | Literal["outside"] | None:
    """A scope close to the point in which the body is defined, unless that side lies outside its domain."""
    known = near
    for need in needs(body, near):
        condition = need.condition
        if need.kind == "exists":
            if not is_defined(condition, need.scope.assuming(*known.facts[len(near.facts) :])):
                return None
        elif not need.scope.evident(condition):
            settled = _eventually(condition, x, point, side, scope, known)
            if settled is False and need.scope is near:
                return "outside"
            if settled:
                known = known.assuming(condition)
            elif not holds_cheaply(condition, need.scope):
                return None
    return known


def _eventually(condition: Node, x: Node, point: Node, side: int, scope: Scope, near: Scope) -> bool | None:
    """The truth value that the condition keeps close to the point."""
    if x.name not in condition.free or not condition.free <= near.symbols.keys():
        return None
    if condition.op == "property":
        matrix = condition.args[0]
        for form in (matrix, near.simplify(divide(matrix, x))):
            value = _Approach(x, point, side, scope, near).finite(form)
            if condition.name == "invertible" and value and scope.holds(condition.with_args(value)):
                return True
        return None
    for length in _LENGTHS:
        with suppress(NoExpansion):
            return Expander(scope, near, x, point, side, length).eventually(condition)
    return None


def one_sided(body: Node, x: Node, point: Node, side: int, scope: Scope, near: Scope) -> Node | None:
    """From above for side 1, from below for -1. `near` adds `x`, and what holds close to the point."""
    return _by_signs(body, x, point, side, scope, _beside(x, point, side, near), _MOST_SPLITS)


def _by_signs(
    body: Node, x: Node, point: Node, side: int, scope: Scope, near: Scope, splits: int
) -> Node | None:
    approach = _Approach(x, point, side, scope, near)
    value = approach.limit(body)
    if value is None and (simplified := near.simplify(body)) != body:
        value = approach.limit(simplified)
    if value or not splits or approach.undecided is None:
        return value
    branches = []
    for op in ("gt", "lt", "eq"):
        case = relation(op, approach.undecided, 0)
        if not scope.holds(negation(case)):
            value = _by_signs(body, x, point, side, scope.assuming(case), near.assuming(case), splits - 1)
            if value is None or is_infinite(value):
                return None
            branches.append((case, value))
    return joined_cases(branches, scope) if branches else None


class _Approach:
    def __init__(self, x: Node, point: Node, side: int, scope: Scope, near: Scope) -> None:
        self.x, self.point, self.side, self.scope, self.near = x, point, side, scope, near
        self.undecided: Node | None = None  # a constant whose sign an expansion needed
        self._expanders: dict[int, Expander] = {}

    def limit(self, node: Node) -> Node | None:
        if self.x.name not in node.free:
            return node
        if node == self.x:
            return self.point
        if any(self.x.name in size.free for size in node.shape):
            return None
        self.scope.spend(5)
        value = self._by_continuity(node) or (None if node.shape else self._by_expansion(node))
        return value or self._by_pushing_through(node)

    def _by_pushing_through(self, node: Node) -> Node | None:
        """An inverse may have a limit on the other side of a factor, where it has another size."""
        for other in _pushed_through(node, self.near):
            equal = is_defined(other, self.near) and shown(self.near, "eq", node, other)
            if equal and (value := self._by_continuity(other)):
                return value
        return None

    def finite(self, node: Node) -> Node | None:
        value = self.limit(node)
        return None if value is None or is_infinite(value) else value

    def _by_continuity(self, node: Node) -> Node | None:
        if node.op in ("sum", "product"):
            return self._termwise(node)
        if node.op not in CONTINUOUS_OPERATORS:
            return None
        values = []
        for arg in node.args:
            if (value := self.finite(arg)) is None:
                return self._vanishing_inverse(node)
            values.append(value)
        reached = node.with_args(*values)
        varying = [self.x.name in arg.free for arg in node.args]
        return reached if continuous_at(reached, varying, self.scope) else None

    def _termwise(self, node: Node) -> Node | None:
        low, high = node.args[1:3]
        if is_infinite(low) or is_infinite(high) or self.x.name in low.free | high.free:
            return None
        scope, index, body = self.scope.inside(node)
        symbols = {**self.near.symbols, **scope.symbols}
        facts = tuple(dict.fromkeys(self.near.facts + scope.facts))
        near = Scope(replace(scope.givens, symbols=symbols, facts=facts), scope.attempt)
        value = _Approach(self.x, self.point, self.side, scope, near).finite(body)
        return value and node.with_args(index, low, high, value)

    def _vanishing_inverse(self, node: Node) -> Node | None:
        if node.op != "inverse" or not is_infinite(self.point):
            return None
        growth = self.finite(self.near.simplify(divide(node.args[0], self.x)))
        return zeros(node.shape) if growth and self.scope.holds(has_property("invertible", growth)) else None

    def _by_expansion(self, node: Node) -> Node | None:
        for length in _LENGTHS:
            if length not in self._expanders:
                self._expanders[length] = Expander(
                    self.scope, self.near, self.x, self.point, self.side, length
                )
            expander = self._expanders[length]
            try:
                expansion = expander.expand(node)
                if expansion.terms and expander.compare(expansion.terms[0][0], ()) > 0:
                    value = signed(expander.eventual_sign(expansion), INFINITY)
                else:
                    value = expander.parts(expansion)[1]
            except UnknownSign as stop:
                self.undecided = stop.quantity
                continue
            except NoExpansion:
                continue
            self.scope.cite("asymptotic expansion with remainder")
            return value
        return None


def _pushed_through(node: Node, scope: Scope) -> Iterator[Node]:
    """The product, with A (BA + cI)⁻¹ in the place of (AB + cI)⁻¹ A, or the reverse."""
    word = node.args if node.op == "mul" else ()
    for place, (first, second) in enumerate(pairwise(word)):
        forwards = first.op == "inverse"
        inverted, letter = (first, second) if forwards else (second, first)
        if inverted.op != "inverse" or not letter.shape:
            continue
        terms = []
        for term in summands(scope.simplify(inverted.args[0])):
            numbers, letters = partition(
                term.args if term.op == "mul" else [term], lambda part: bool(part.shape)
            )
            if letters[0].op == "identity":
                terms.append(mul(*numbers, identity(letter.shape[forwards])))
            elif len(letters) > 1 and letters[0 if forwards else -1] == letter:
                terms.append(
                    mul(*numbers, *([*letters[1:], letter] if forwards else [letter, *letters[:-1]]))
                )
            else:
                break
        else:
            pair = (letter, inverse(add(*terms)))
            yield mul(*word[:place], *(pair if forwards else pair[::-1]), *word[place + 2 :])
