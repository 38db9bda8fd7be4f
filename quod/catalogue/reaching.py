"""Whether a proof's steps lead to its statement, using nothing but the transitivity of their relations."""

from collections import defaultdict
from collections.abc import Iterable

from quod.tree import build
from quod.tree.node import Node
from quod.tree.walk import conjuncts, unfold

_SYMMETRIC = ("eq", "iff")
# Each order, as the family that it chains with, whether it is strict, and whether it points backwards.
_ORDERS = {
    "le": ("number", False, False),
    "lt": ("number", True, False),
    "ge": ("number", False, True),
    "gt": ("number", True, True),
    "succeq": ("matrix", False, True),
    "succ": ("matrix", True, True),
    "implies": ("logic", False, False),
}


class Links:
    """The relations that the steps state, as a graph on their sides."""

    def __init__(self, steps: Iterable[Node]) -> None:
        self._stated = [part for step in steps for part in conjuncts(unfold(step))]
        self._edges: dict[Node, list[tuple[Node, str, bool]]] = defaultdict(list)
        for step in self._stated:
            self._edges[build.TRUE].append((step, "logic", False))
            if step.op in _SYMMETRIC:
                left, right = step.args
                self._edges[left].append((right, "", False))
                self._edges[right].append((left, "", False))
            elif step.op in _ORDERS:
                family, strict, backwards = _ORDERS[step.op]
                start, end = step.args[::-1] if backwards else step.args
                self._edges[start].append((end, family, strict))

    def reach(self, statement: Node) -> bool:
        return all(map(self._reach, conjuncts(unfold(statement))))

    def _reach(self, goal: Node) -> bool:
        if (goal, False) in self._from(build.TRUE, "logic"):
            return True
        if goal.op in _ORDERS:
            family, strict, backwards = _ORDERS[goal.op]
            start, end = goal.args[::-1] if backwards else goal.args
            found = self._from(start, family)
            return start != end and ((end, True) in found or (not strict and (end, False) in found))
        if goal.op in (*_SYMMETRIC, "approx", "ne", "property"):
            first, *rest = goal.args
            equals = {node for node, _ in self._from(first, "")} - {first}
            if goal.op in _SYMMETRIC:
                return rest[0] in equals
            return any(goal.with_args(node, *rest) in self._stated for node in equals)
        return False

    def _from(self, start: Node, family: str) -> set[tuple[Node, bool]]:
        """Where equalities and this family's orders lead, and whether by a strict one."""
        found, pending = {(start, False)}, [(start, False)]
        while pending:
            node, was_strict = pending.pop()
            for end, kind, strict in self._edges.get(node, ()):
                if kind in ("", family) and (state := (end, was_strict or strict)) not in found:
                    found.add(state)
                    pending.append(state)
        return found

    def respellings(self, statement: Node) -> list[Node]:
        """Equations that would join the statement to the steps, if it only spells their ends differently."""
        relations = [step for step in self._stated if len(step.args) == 2 and not step.args[0].is_proposition]
        sides = {side for step in relations for side in step.args}
        starts = [step.args[0] for step in relations if all(step.args[0] != s.args[1] for s in relations)]
        ends = [step.args[1] for step in relations if all(step.args[1] != s.args[0] for s in relations)]
        return [
            build.relation("eq", written, side)
            for goal in conjuncts(unfold(statement))
            if len(goal.args) == 2 and not self._reach(goal)
            for side, candidates in zip(goal.args, (starts, ends), strict=True)
            if side not in sides and not side.is_proposition
            for written in reversed(candidates)
            if written.shape == side.shape
        ]
