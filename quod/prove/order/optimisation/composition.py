"""Convexity from the way a function is put together."""

from quod.prove.order.domain import is_affine, within
from quod.prove.order.effort import attempted
from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.evidence.intervals import POSITIVE, REALS
from quod.prove.order.evidence.structure import definiteness, is_injective, mirrors
from quod.prove.order.forms import is_call, is_word, product_parts, transposed
from quod.prove.order.formulas import is_leaf, parts, with_values
from quod.prove.order.solver.function_lemmas import declared_behaviours
from quod.prove.scope import Scope
from quod.tree import build
from quod.tree.build import ONE, mul, relation
from quod.tree.node import Node
from quod.tree.walk import instance, substitute, subtrees

_WORK_OF_OUTER = 12_000


def has_abstract_part(body: Node, x: Node) -> bool:
    return any(part.op == "call" and x.name in part.free for part in subtrees(body))


def is_convex_by_rules(body: Node, x: Node, strict: bool, scope: Scope) -> bool:
    return _Rules(x, scope).bends(body, 1, strict)


class _Rules:
    def __init__(self, x: Node, scope: Scope) -> None:
        self.x, self.scope = x, scope

    def moves(self, node: Node) -> bool:
        return self.x.name in node.free

    def is_affine(self, node: Node) -> bool:
        return is_affine(node, self.x.name)

    def bends(self, node: Node, sign: int, strict: bool = False) -> bool:
        """Whether the node times the sign is convex."""
        if self.is_affine(node):
            return not strict
        key = ("bends", self.x, node, sign, strict)
        return self.scope.remember(
            key, lambda: self._by_operator(node, sign, strict) or self._composed(node, sign, strict), False
        )

    def _by_operator(self, node: Node, sign: int, strict: bool) -> bool:
        self.scope.spend(5)
        args = node.args
        match node.op:
            case "add":
                weakly = all(self.bends(arg, sign) for arg in args)
                return weakly and (not strict or any(self.bends(arg, sign, True) for arg in args))
            case "mul" if is_word(node):
                return sign > 0 and self._is_quadratic_form(args, strict)
            case "mul" | "neg" | "divide":
                return self._scaled(node, sign, strict)
            case "apply" if node.name == ("max" if sign > 0 else "min"):
                return all(self.bends(arg, sign, strict) for arg in args)
            case "apply" if node.name == "log" and sign > 0 and not strict:
                return self._is_log_convex(args[0])
            case "norm":
                return sign > 0 and not strict and self.is_affine(args[0])
            case "power" if args[0].op == "norm" and args[0].name in ("2", "F") and args[1] == build.TWO:
                return sign > 0 and self._is_quadratic_form(
                    (transposed(args[0].args[0]), args[0].args[0]), strict
                )
            case "power" if is_word(args[0]) and args[1] == build.HALF:
                return sign > 0 and not strict and self._is_quadratic_form(args[0].args, False)
            case "call":
                return self._declared(node, sign, strict)
            case "expectation" if not any(map(self.moves, args[1:])) and not self.scope.is_random(self.x):
                return self.bends(args[0], sign, strict)
            case "maximum" | "minimum" if not strict and not self.moves(args[1]):
                scope, point = self.scope.fresh(args[0])
                scope = scope.assuming(substitute(args[1], {args[0].name: point}))
                return (sign > 0) == (node.op == "maximum") and _Rules(self.x, scope).bends(
                    instance(node, point), sign
                )
            case "only" if not self.moves(args[0]):
                return self.bends(args[1], sign, strict)
            case "sum" | "max_over" | "min_over" if not any(map(self.moves, args[1:3])):
                return self._ranged(node, sign, strict)
        return False

    def _scaled(self, node: Node, sign: int, strict: bool) -> bool:
        coefficient, numbers, _ = product_parts(node)
        moving = mul(*filter(self.moves, numbers))
        weight = mul(coefficient, *(number for number in numbers if not self.moves(number)))
        return moving != node and any(
            self.bends(moving, sign * turn, strict)
            and self.scope.holds(relation("gt" if strict else "ge", mul(turn, weight), 0))
            for turn in (1, -1)
            if not self.scope.evident(relation("lt", mul(turn, weight), 0))
        )

    def _ranged(self, node: Node, sign: int, strict: bool) -> bool:
        if node.op == ("min_over" if sign > 0 else "max_over"):
            return False
        inner, index, body = self.scope.inside(node)
        inhabited = node.op != "sum" or self.scope.evident(relation("le", *node.args[1:3]))
        if (inhabited or not strict) and _Rules(self.x, inner).bends(body, sign, strict):
            return True
        # A sum with one strictly convex function for each entry.
        if node.op != "sum" or not build.is_vector(self.x) or node.args[1:3] != (ONE, self.x.shape[0]):
            return False
        return strict and _Rules(self.x, inner)._outer_behaves(
            body, build.entry(self.x, index), "strictly convex", sign
        )

    def _is_quadratic_form(self, letters: tuple[Node, ...], strict: bool) -> bool:
        """Of u^T M u, where u is affine and M is semidefinite."""
        moving = [place for place, letter in enumerate(letters) if self.moves(letter)]
        if (
            len(moving) != 2
            or moving != [0, len(letters) - 1]
            or not mirrors(letters[0], letters[-1], self.scope)
        ):
            return False
        metric = definiteness(mul(*letters[1:-1]), self.scope)
        firm = metric == POSITIVE and self._is_one_to_one(letters[-1]) if strict else metric != REALS
        return firm and self.is_affine(letters[-1])

    def _is_one_to_one(self, affine: Node) -> bool:
        if affine == self.x:
            return True
        moving = list(filter(self.moves, affine.args))
        if len(moving) != 1 or affine.op not in ("add", "neg", "divide", "mul"):
            return False
        fixed = [arg for arg in affine.args if affine.op == "mul" and arg != moving[0]]
        ordered = all(not arg.shape for arg in fixed) or (
            affine.args[-1] == moving[0] and bool(moving[0].shape)
        )
        return (
            ordered and all(is_injective(arg, self.scope) for arg in fixed) and self._is_one_to_one(moving[0])
        )

    def _is_log_convex(self, node: Node) -> bool:
        """Sums and products of such functions are again so, by Hölder's inequality."""
        if not self.moves(node):
            return self.scope.evident(relation("ge", node, 0))
        if is_call(node, "gamma"):
            return self.is_affine(node.args[0]) and self.scope.evident(relation("gt", node.args[0], 0))
        if is_call(node, "exp"):
            return self.bends(node.args[0], 1)
        if node.op == "sum" and not any(map(self.moves, node.args[1:3])):
            inner, _, body = self.scope.inside(node)
            return _Rules(self.x, inner)._is_log_convex(body)
        if node.op == "divide" and not self.moves(node.args[1]):
            return all(map(self._is_log_convex, node.args))
        return node.op in ("add", "mul") and not is_leaf(node) and all(map(self._is_log_convex, node.args))

    def _declared(self, call: Node, sign: int, strict: bool) -> bool:
        behaviours = declared_behaviours(call.name, self.scope)
        if ("strictly " if strict else "") + ("convex" if sign > 0 else "concave") not in behaviours:
            return False
        if all(map(self.is_affine, call.args)):
            return not strict or any(map(self._is_one_to_one, call.args))
        turns = [turn for name, turn in (("nondecreasing", 1), ("nonincreasing", -1)) if name in behaviours]
        single = len(call.args) == 1 and not call.args[0].shape and not strict
        return single and any(self.bends(call.args[0], sign * turn) for turn in turns)

    def _outer_behaves(self, node: Node, inner: Node, name: str, sign: int) -> bool:
        """Of the function φ with node = sign φ(inner), over the range of the inner one."""
        scope, z = self.scope.remember(
            ("range", inner), lambda: within(bounds(inner, self.scope), self.scope), (self.scope, inner)
        )
        outer = with_values(node, {inner: z})
        goal = build.behaves(name, z, mul(sign, outer))
        return not self.moves(outer) and attempted(scope, lambda: scope.holds(goal), _WORK_OF_OUTER)

    def _composed(self, node: Node, sign: int, strict: bool) -> bool:
        """φ(u(x)), where the inner function is a number through which all the dependence on x passes."""
        for inner in reversed(parts(node)[1:]):
            if (
                inner == self.x
                or inner.is_proposition
                or not self.moves(inner)
                or self.moves(with_values(node, {inner: ONE}))
            ):
                continue
            if self.is_affine(inner):
                if not strict or self._is_one_to_one(inner):
                    return self._outer_behaves(node, inner, "strictly convex" if strict else "convex", sign)
                continue
            for turn, name in (
                (1, "increasing" if strict else "nondecreasing"),
                (-1, "decreasing" if strict else "nonincreasing"),
            ):
                if self.bends(inner, turn, strict) and all(
                    self._outer_behaves(node, inner, n, sign) for n in ("convex", name)
                ):
                    return True
        return False
