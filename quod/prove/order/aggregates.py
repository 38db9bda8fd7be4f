"""Sums, norms, inner products and traces, each seen as a sum of terms."""

from quod.prove.order.forms import is_word, product_parts, transposed
from quod.prove.scope import Scope, is_infinite
from quod.tree import build
from quod.tree.build import ONE, entry, mul
from quod.tree.node import Node
from quod.tree.walk import instance


class Range:
    """The indices of a finite sum, with the scope in which its terms are studied."""

    def __init__(self, low: Node, high: Node, outer: Scope) -> None:
        self.low, self.high, self.outer = low, high, outer
        self.inner, self.index = outer.index(low, high)

    def varies(self, node: Node) -> bool:
        return self.index.name in node.free

    def total(self, term: Node) -> Node:
        return build.over("sum", self.index, self.low, self.high, term)

    def term_of(self, leaf: Node) -> Node | None:
        """The term whose sum is the leaf; of a Euclidean norm, whose sum is its square."""
        if (self.low, self.high) not in ranges_of(leaf):
            return None
        first, i = leaf.args[0], self.index
        if leaf.op == "sum":
            return instance(leaf, i)
        if leaf.op == "trace":
            return entry(first, i, i)
        if leaf.op == "norm":
            return (
                build.apply("abs", entry(first, i)) if leaf.name == "1" else build.power(entry(first, i), 2)
            )
        letters = leaf.args
        cuts = [cut for cut in range(1, len(letters)) if letters[cut].shape[0] == self.high]
        cut = min(cuts, key=lambda place: abs(2 * place - len(letters)))
        return mul(entry(transposed(mul(*letters[:cut])), i), entry(mul(*letters[cut:]), i))

    def members(self) -> list[Node]:
        """The indices in the range that the outer scope can name."""
        symbols = (s.node for s in self.outer.symbols.values() if s.integer and not s.node.shape)
        return [
            index
            for index in symbols
            if index != self.high
            and self.outer.evident(build.relation("ge", index, self.low))
            and self.outer.evident(build.relation("le", index, self.high))
        ]


def ranges_of(leaf: Node) -> list[tuple[Node, Node]]:
    if leaf.op == "sum":
        return [] if any(map(is_infinite, leaf.args[1:3])) else [(leaf.args[1], leaf.args[2])]
    if leaf.op == "trace" or (leaf.op == "norm" and leaf.name in ("1", "2")):
        return [(ONE, leaf.args[0].shape[0])] if leaf.args[0].shape else []
    sizes = [letter.shape[0] for letter in leaf.args[1:]] if is_word(leaf) else []
    return [(ONE, size) for size in dict.fromkeys(sizes) if size != ONE]


def ranges_in(nodes: list[Node], scope: Scope) -> list[Range]:
    return [Range(*ends, scope) for ends in dict.fromkeys(ends for node in nodes for ends in ranges_of(node))]


def letters_of(leaf: Node) -> tuple[Node, ...]:
    """Of an inner product or a trace: the arrays whose product it is the trace of."""
    if leaf.op == "trace" and product_parts(leaf.args[0])[:2] == (1, ()):
        return product_parts(leaf.args[0])[2]
    return leaf.args if is_word(leaf) else ()
