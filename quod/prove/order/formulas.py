"""A number seen as a formula of its leaves: the symbols, entries, sums and moments that arithmetic joins."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from quod.prove.order.forms import COMPARISONS, product_parts
from quod.tree import build
from quod.tree.node import CONNECTIVES, Node

_ARITHMETIC = {"number", "constant", "add", "neg", "mul", "divide", "power", "apply", "cases", "indicator"}
_OPEN = _ARITHMETIC | CONNECTIVES | COMPARISONS


def is_leaf(node: Node) -> bool:
    return node.op not in _OPEN or any(arg.shape for arg in node.args)


@lru_cache(maxsize=4096)
def parts(node: Node) -> tuple[Node, ...]:
    """The subtrees down to the leaves, parents first."""
    below = () if is_leaf(node) else (part for arg in node.args for part in parts(arg))
    return tuple(dict.fromkeys((node, *below)))


def leaves(*nodes: Node) -> list[Node]:
    return list(dict.fromkeys(part for node in nodes for part in parts(node) if is_leaf(part)))


def with_values(node: Node, values: Mapping[Node, Node]) -> Node:
    """With other values for some parts. The inside of a leaf stays as it is."""
    if node in values:
        return values[node]
    return (
        node
        if is_leaf(node) or not node.args
        else node.with_args(*(with_values(a, values) for a in node.args))
    )


def is_transcendental(node: Node) -> bool:
    """Of the root operator."""
    if node.op == "power":
        return node.args[1].op != "number"
    return node.op == "apply" and node.name not in ("abs", "sign", "max", "min", "floor", "ceil")


def cofactors(term: Node) -> Iterator[tuple[Node, Node]]:
    """Each factor of a product of numbers, with the product of the others."""
    coefficient, numbers, _ = product_parts(term)
    for position, factor in enumerate(numbers):
        yield factor, build.mul(coefficient, *numbers[:position], *numbers[position + 1 :])
