"""The sizes that `I`, a bold 1 and a bold 0 take from their context.

Each starts as an unknown. A clash of shapes settles one, and the formula is read again.
"""

from collections import Counter

from quod.errors import Span
from quod.tree import build
from quod.tree.node import Node


def is_unknown(size: Node) -> bool:
    return size.name.startswith("?")


def holds_unknown(*sizes: Node) -> bool:
    return any(name.startswith("?") for size in sizes for name in size.free)


class Sizes:
    def __init__(self) -> None:
        self._settled: dict[str, Node] = {}
        self.open: dict[str, tuple[Span, Node | None]] = {}  # each unknown's place and default, in this pass

    def at(self, span: Span, axis: str = "", default: Node | None = None) -> Node:
        size = build.symbol(f"?{span[0]}{axis}")
        while size.name in self._settled:
            size = self._settled[size.name]
        if is_unknown(size) and (default is None or size.name not in self.open):
            self.open[size.name] = (span, default)
        return size

    def settle(self, first: Node, second: Node) -> bool:
        """Make two sizes equal, if one is an unknown once the terms that they share are gone."""
        left, right = (Counter(size.args if size.op == "add" else [size]) for size in (first, second))
        if left - right and right - left:
            first, second = (build.add(*rest.elements()) for rest in (left - right, right - left))
        for unknown, size in ((first, second), (second, first)):
            if is_unknown(unknown) and unknown.name not in size.free and unknown.name not in self._settled:
                self._settled[unknown.name] = size
                return True
        return False
