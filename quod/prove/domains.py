"""What an expression needs in order to have a value."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from quod.prove.scope import Scope, is_infinite
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.build import ONE, logic, relation
from quod.tree.node import DERIVATIVES, MOMENTS, OPTIMA, RANGES, Node
from quod.tree.walk import conjuncts, has_moments, instance, negation, subtrees, unused_symbol

# A `thin` need fails only where something vanishes; a `region` is the domain of a root or a logarithm; a
# `strict` need is never made a proviso. For `exists`, the condition is the limit, moment or optimum itself.
Kind = Literal["thin", "region", "strict", "exists"]


@dataclass(frozen=True)
class Need:
    kind: Kind
    condition: Node
    scope: Scope  # in which the condition is to be shown
    close: Callable[[Node], Node | None] = lambda condition: (
        condition
    )  # as a statement about the outermost scope


def is_total(node: Node, scope: Scope) -> bool:
    """Whether cheap reasoning shows that the node has a value."""
    return scope.remember(("total", node), lambda: all(map(_is_evident, needs(node, scope))), False)


def _is_evident(need: Need) -> bool:
    if need.kind == "exists":
        return need.condition.op in MOMENTS and need.scope.attempt.procedures.exists(
            need.condition, need.scope
        )
    return need.scope.evident(need.condition)


def vanishing_log(scope: Scope, product: Node) -> tuple[Node, Node] | None:
    """For a product such as p log p, with 0 log 0 = 0: the factor with the log, and when it counts."""
    if product.shape or any(factor.shape for factor in product.args):
        return None
    for position, factor in enumerate(product.args):
        log = factor.args[0] if factor.op == "divide" else factor
        if log.op == "apply" and log.name == "log" and not scope.evident(relation("gt", log.args[0], 0)):
            others = product.args[:position] + product.args[position + 1 :]
            signed = [other.args[0] if other.op == "neg" else other for other in others]
            nonzero = [
                relation("gt" if scope.evident(relation("ge", part, 0)) else "ne", part, 0)
                for part in signed
                if part.op != "number"
            ]
            if any(scope.evident(relation("eq", part, 0)) for part in signed):
                if scope.evident(relation("eq", log.args[0], 0)) or _is_zero_ratio(scope, log.args[0]):
                    return factor, build.FALSE
            elif log.args[0] in signed or (
                nonzero and scope.assuming(*nonzero).evident(relation("gt", log.args[0], 0))
            ):
                return factor, logic("and", *nonzero)
    return None


def _is_zero_ratio(scope: Scope, node: Node) -> bool:
    return node.op == "divide" and scope.evident(relation("eq", node.args[0], 0))


def needs(node: Node, scope: Scope) -> Iterator[Need]:
    """Those of the parts come before those of the whole."""
    return _Walk(scope).of(node)


class _Walk:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.seen: set[Node] = set()

    def of(self, node: Node) -> Iterator[Need]:
        if not node.args or node in self.seen:
            return
        self.seen.add(node)
        self.scope.spend()
        if node.op in RANGES or node.op in OPTIMA or node.op in ("limit", "at"):
            yield from self._binder(node)
        elif node.op == "cases":
            yield from self._cases(node)
        elif node.op in ("implies", "only"):
            yield from self.of(node.args[0])
            yield from self._under(node.args[0], node.args[1])
        elif node.op == "mul" and (found := vanishing_log(self.scope, node)):
            factor, nonzero = found
            for other in node.args:
                yield from self.of(other) if other != factor else self._under(nonzero, factor)
        else:
            for arg in node.args:
                yield from self.of(arg)
            yield from (Need(kind, condition, self.scope) for kind, condition in self._own(node))

    def _own(self, node: Node) -> Iterator[tuple[Kind, Node]]:
        args = node.args
        match node.op:
            case "divide":
                yield "thin", relation("ne", args[1], 0)
            case "inverse":
                yield "thin", build.has_property("invertible", args[0])
            case "power":
                yield from self._power(*args)
            case "matrix_power":
                natural = self.scope.evident(relation("ge", args[1], 0))
                if not self.scope.evident(Node("integer", args[1:])):
                    yield "strict", build.has_property("positive semidefinite", args[0])
                if not natural:
                    yield "thin", build.has_property("invertible", args[0])
            case "apply" if node.shape:
                yield from self._entrywise(node)
            case "apply":
                for condition in conjuncts(FUNCTIONS[node.name].domain(*args)):
                    yield self._by_extent(condition)
            case "entry" | "row" | "column" | "member":
                yield from self._in_range(node)
            case op if op in MOMENTS:
                given = args[2 if op == "covariance" else 1 :]
                events = [
                    e
                    for part in given
                    for e in (part.args if part.op == "tuple" else [part])
                    if e.is_proposition
                ]
                chance = build.probability(logic("and", *events))
                # A value of a continuous quantity has no probability, and may still be conditioned on.
                exact = (
                    len(events) == 1 and events[0].op == "eq" and self.scope.simplify(chance) == build.ZERO
                )
                if events and not exact:
                    yield "thin", relation("gt", chance, 0)
                yield "exists", node
            case op if op in DERIVATIVES:
                yield "exists", node

    def _by_extent(self, condition: Node) -> tuple[Kind, Node]:
        if (
            condition.op == "gt"
            and not self.scope.evident(condition)
            and self.scope.evident(Node("ge", condition.args))
        ):
            return "thin", condition
        return (
            "thin" if condition.op == "ne" else "strict" if condition.op == "integer" else "region",
            condition,
        )

    def _power(self, base: Node, exponent: Node) -> Iterator[tuple[Kind, Node]]:
        evident = self.scope.evident
        if exponent.op == "number" and exponent.value >= 0 and exponent.value.denominator == 1:
            return
        if evident(relation("gt", base, 0)):
            return
        natural = evident(relation("ge", exponent, 0))
        if evident(Node("integer", (exponent,))):
            if not natural:
                yield "thin", relation("ne", base, 0)
        else:
            kind, condition = self._by_extent(relation("ge" if natural else "gt", base, 0))
            # A negative base has a value at some exponents, which a proviso must not hide.
            yield "strict" if kind == "region" and exponent.free else kind, condition

    def _entrywise(self, node: Node) -> Iterator[tuple[Kind, Node]]:
        indices: list[Node] = []
        sizes = [size for size in node.shape if size != ONE]
        for _ in sizes:
            indices.append(unused_symbol(build.symbol("j"), node.free | {index.name for index in indices}))
        entries = [build.entry(arg, *indices) if arg.shape else arg for arg in node.args]
        for condition in conjuncts(FUNCTIONS[node.name].domain(*entries)):
            for index, size in zip(indices, sizes, strict=True):
                condition = build.over("forall", index, ONE, size, condition)
            yield "region", condition

    def _in_range(self, node: Node) -> Iterator[tuple[Kind, Node]]:
        array, *places = node.args
        sizes = array.shape[::-1] if node.op == "column" else array.shape
        if node.op == "member":
            count = self.scope.symbols[array.name].count if array.name in self.scope.symbols else None
            sizes = (count or build.ZERO,)
        if has_moments(array) and any(map(self.scope.is_random, places)):
            yield "strict", build.FALSE
        for place, size in zip(places, sizes, strict=False):
            yield "strict", Node("integer", (place,))
            yield "strict", relation("ge", place, 1)
            if not is_infinite(size):
                yield "strict", relation("le", place, size)

    def _under(self, guard: Node, node: Node) -> Iterator[Need]:
        if self.scope.evident(negation(guard)):
            return
        if self.scope.is_random(guard) and has_moments(node):
            yield from self.of(node)
            return
        for need in needs(node, self.scope.assuming(guard)):
            yield _wrapped(need, lambda condition: logic("implies", guard, condition))

    def _cases(self, node: Node) -> Iterator[Need]:
        condition, value, *rest = node.args
        yield from self.of(condition)
        yield from self._under(condition, value)
        if rest:
            yield from self._under(negation(condition), node.with_args(*rest))
        else:
            yield Need("strict", condition, self.scope)

    def _binder(self, node: Node) -> Iterator[Need]:
        variable = node.args[0]
        if self._would_be_averaged(node):
            yield Need("strict", build.FALSE, self.scope)
        if node.op == "at":
            yield from self.of(node.args[1])
            body = node.args[2]
            while body.op in DERIVATIVES:
                body = body.args[1]
            yield from self.of(instance(node.with_args(*node.args[:2], body), node.args[1]))
            yield Need("exists", node, self.scope)
            return
        ends = node.ends if node.op in RANGES else node.args[1:2] if node.op == "limit" else ()
        for end in ends:
            yield from self.of(end)
        if node.op in OPTIMA or node.op in ("integral", "limit"):
            # Whether the body is defined as its variable moves is part of whether the whole exists.
            distant = node.op == "limit" and node.args[1] == build.INFINITY
            inner, fresh = self.scope.fresh(variable, integer=distant)
            inner = inner.assuming(relation("ge", fresh, 1)) if distant else inner
            for need in needs(instance(node, fresh), inner):
                closed = None if need.kind == "exists" else need.close(need.condition)
                if closed and fresh.name not in closed.free:
                    yield need
            yield Need("exists", node, self.scope)
            return
        yield from (
            Need("strict", Node("integer", (end,)), self.scope) for end in ends if not is_infinite(end)
        )
        inner, index, body = self.scope.inside(node)
        for need in needs(body, inner):
            yield _wrapped(need, lambda condition: _for_all(node, index, condition))
        if node.op in ("max_over", "min_over"):
            yield from self._inhabited(node)
        if node.op != "forall" and any(map(is_infinite, ends)):
            yield Need("exists", node, self.scope)

    def _would_be_averaged(self, binder: Node) -> bool:
        """Whether a rule might put a random value for the bound variable inside a moment."""
        inside = (part for part in subtrees(binder.args[-1]) if part.op in MOMENTS)
        if not any(binder.args[0].name in moment.free for moment in inside):
            return False
        return any(map(self.scope.is_random, [binder] if binder.op in OPTIMA else binder.args[1:-1]))

    def _inhabited(self, node: Node) -> Iterator[Need]:
        index, low, high, body = node.args
        if body.op != "only":
            yield Need("strict", relation("le", low, high), self.scope)
            return
        at_ends = (instance(node.with_args(index, low, high, body.args[0]), end) for end in (low, high))
        yield Need("strict", logic("and", relation("le", low, high), logic("or", *at_ends)), self.scope)


def _wrapped(need: Need, wrap: Callable[[Node], Node]) -> Need:
    def close(condition: Node) -> Node | None:
        inner = need.close(condition)
        return inner and wrap(inner)

    return replace(need, close=close)


def _for_all(binder: Node, index: Node, condition: Node) -> Node:
    """In the author's own letter."""
    if index.name not in condition.free:
        return condition
    letter = unused_symbol(binder.args[0], condition.free)
    general = build.over("forall", index, *binder.ends, condition)
    return build.over("forall", letter, *binder.ends, instance(general, letter))
