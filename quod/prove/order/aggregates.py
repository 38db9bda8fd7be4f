"""Sums, norms, inner products and traces, each seen as a sum of terms."""

from collections.abc import Iterator

from quod.prove.order.forms import bare_letters, is_word, transposed
from quod.prove.order.formulas import cofactors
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
        if leaf.op == "sum" and leaf.args[1:3] == (self.low, self.high):
            return instance(leaf, i)
        for factor, weight in _nested_sums(leaf) if leaf.op == "sum" else ():
            if term := self.term_of(factor):
                return leaf.with_args(*leaf.args[:3], mul(weight, term))
        if leaf.op == "entry":
            *left, last = first.args
            return mul(entry(mul(*left), leaf.args[1], i), entry(last, i))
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
        symbols = (
            s.node for s in self.outer.symbols.values() if s.integer and not (s.random or s.node.shape)
        )
        return [
            index
            for index in symbols
            if index != self.high
            and self.outer.evident(build.relation("ge", index, self.low))
            and self.outer.evident(build.relation("le", index, self.high))
        ]


class Grid(Range):
    """Two ranges, the second inside the first. Only its terms and totals have a meaning."""

    def __init__(self, first: Range, second: Range) -> None:
        self.first, self.second, self.outer, self.inner = first, second, first.outer, second.inner

    def varies(self, node: Node) -> bool:
        return self.first.varies(node) or self.second.varies(node)

    def total(self, term: Node) -> Node:
        return self.first.total(self.second.total(term))


def _nested_sums(total: Node) -> Iterator[tuple[Node, Node]]:
    """Each factor of the body that is a sum which may be brought outside, with the other factors."""
    index, _, _, body = total.args
    for factor, weight in cofactors(body):
        ends = [end for ends in ranges_of(factor) for end in ends] if factor.op in ("sum", "entry") else []
        if ends and all(index.name not in end.free for end in ends):
            yield factor, weight


def ranges_of(leaf: Node) -> list[tuple[Node, Node]]:
    if leaf.op == "sum":
        if any(map(is_infinite, leaf.args[1:3])):
            return []
        nested = (
            () if leaf.shape else (ends for factor, _ in _nested_sums(leaf) for ends in ranges_of(factor))
        )
        return [(leaf.args[1], leaf.args[2]), *nested]
    if leaf.op == "entry" and len(leaf.args) == 2 and (product := leaf.args[0]).op == "mul":
        plain = all(letter.shape for letter in product.args) and build.is_vector(product.args[-1])
        return [(ONE, product.args[-1].shape[0])] if plain else []
    if leaf.op == "trace" or (leaf.op == "norm" and leaf.name in ("1", "2")):
        return [(ONE, leaf.args[0].shape[0])] if leaf.args[0].shape else []
    sizes = [letter.shape[0] for letter in leaf.args[1:]] if is_word(leaf) else []
    return [(ONE, size) for size in dict.fromkeys(sizes) if size != ONE]


def ranges_in(nodes: list[Node], scope: Scope) -> list[Range]:
    return [Range(*ends, scope) for ends in dict.fromkeys(ends for node in nodes for ends in ranges_of(node))]


def letters_of(leaf: Node) -> tuple[Node, ...]:
    """Of an inner product, an entry or a trace: the arrays whose product it is the trace of."""
    if leaf.op not in ("trace", "entry"):
        return leaf.args if is_word(leaf) else ()
    array, *places = leaf.args
    letters = bare_letters(array)
    if not places or not letters:
        return letters
    row, *column = (build.column(build.identity(n), i) for n, i in zip(array.shape, places, strict=False))
    return (transposed(row), *letters, *column) if column or len(letters) > 1 else ()
