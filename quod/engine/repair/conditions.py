"""The givens that authors tend to leave out, mildest first. None fixes a value or a size."""

from collections.abc import Iterator
from itertools import combinations

from quod.tree import build
from quod.tree.givens import Givens, Symbol
from quod.tree.node import Node
from quod.tree.plain import plain
from quod.tree.walk import unused_symbol

_SQUARE = ("symmetric", "invertible", "positive semidefinite", "positive definite", "orthogonal", "diagonal")
_BOUNDS = (("ne", 0), ("ge", 0), ("gt", 0), ("ge", 1), ("gt", 1), ("le", 1), ("lt", 1))


def _independence(random: list[Symbol]) -> Iterator[Node]:
    yield from (Node("independent_members", (symbol.node,)) for symbol in random if symbol.count)
    yield from (Node("independent", (a.node, b.node)) for a, b in combinations(random, 2))
    if len(random) > 2:
        yield Node("independent", tuple(symbol.node for symbol in random))


def _of_matrix(matrix: Node) -> Iterator[Node]:
    rows, columns = matrix.shape
    names = _SQUARE if rows == columns else ("full column rank", "full row rank")
    yield from (build.has_property(name, matrix) for name in names)
    if rows != columns:
        yield build.relation("eq", build.mul(build.transpose(matrix), matrix), build.identity(columns))
        yield build.relation("eq", build.mul(matrix, build.transpose(matrix)), build.identity(rows))


def _of_symbol(symbol: Symbol, taken: frozenset[str]) -> Iterator[Node]:
    node = symbol.node
    if symbol.parameters is not None:
        yield from (
            Node("function_property", (node,), name) for name in ("convex", "concave", "nondecreasing")
        )
    elif symbol.integer:
        yield from [build.relation("ge", node, least) for least in (0, 2, 3)] if not node.shape else []
    elif not node.shape:
        yield from (build.relation(op, node, bound) for op, bound in _BOUNDS)
    elif build.is_vector(node):
        index = unused_symbol(build.symbol("i"), taken)
        for op in ("ge", "gt"):
            yield build.over(
                "forall", index, 1, node.shape[0], build.relation(op, build.entry(node, index), 0)
            )
        if not symbol.count and not symbol.random:
            yield build.relation("ne", node, build.zeros(node.shape))
            yield build.relation("eq", build.norm(node), 1)
    elif not symbol.count and not symbol.random:
        yield from _of_matrix(node)
    if symbol.random and not symbol.count:
        yield build.relation("eq", build.expectation(node), build.zeros(node.shape))


def in_words(fact: Node) -> str:
    if fact.op in ("property", "function_property"):
        return f"{plain(fact.args[0])} {'has' if fact.name.startswith('full') else 'is'} {fact.name}"
    if fact.op == "independent":
        *others, last = map(plain, fact.args)
        return f"{', '.join(others)} and {last} are independent"
    return plain(fact)


def conditions(claim: Node, givens: Givens) -> Iterator[Node]:
    symbols = [symbol for name, symbol in givens.symbols.items() if name in claim.free]
    yield from _independence([symbol for symbol in symbols if symbol.random])
    for symbol in symbols:
        yield from _of_symbol(symbol, frozenset(givens.symbols))
    arrays = [symbol.node for symbol in symbols if symbol.node.shape and not symbol.count]
    for a, b in combinations(arrays, 2):
        if a.shape == b.shape and a.shape[0] == a.shape[1]:
            yield build.relation("eq", build.mul(a, b), build.mul(b, a))
        elif a.shape == b.shape and build.is_vector(a):
            yield build.relation("eq", build.mul(build.transpose(a), b), 0)
