"""Small structural views of a node that need no normal form: terms, factors and linear forms."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from quod.tree import build, walk
from quod.tree.node import ORDERS, Node

# Coefficients by atom, with the constant under `ONE`; never changed once returned.
Form = dict[Node, Fraction]

COMPARISONS = ORDERS | {"eq", "ne"}


def negation(proposition: Node) -> Node:
    """Pushed through the connectives."""
    match proposition.op:
        case "and" | "chain":
            return build.logic("or", *map(negation, proposition.args))
        case "or":
            return build.logic("and", *map(negation, proposition.args))
        case "implies":
            return build.logic("and", proposition.args[0], negation(proposition.args[1]))
    return walk.negation(proposition)


def gap_of(relation: Node) -> Node:
    """What the relation compares with zero; of an inequality, the larger side less the smaller."""
    larger, smaller = relation.args[::-1] if relation.op in ("lt", "le") else relation.args
    return larger if is_zero(smaller) else build.sub(larger, smaller)


def is_zero(node: Node) -> bool:
    return node == build.ZERO or node.op == "zeros"


def is_call(node: Node, *names: str) -> bool:
    return node.op == "apply" and node.name in names


def terms(node: Node) -> tuple[Node, ...]:
    return node.args if node.op == "add" else () if is_zero(node) else (node,)


def _flattened(node: Node) -> Iterator[Node]:
    if node.op == "mul":
        word: list[Node] = []
        for part in (inner for arg in node.args for inner in _flattened(arg)):
            if not part.shape:
                yield part
                continue
            word.append(part)
            if word[0].shape[0] == build.ONE == part.shape[1]:
                yield build.mul(*word)
                word = []
        yield from word
    elif node.op == "neg":
        yield build.MINUS_ONE
        yield from _flattened(node.args[0])
    elif node.op == "divide":
        yield from _flattened(node.args[0])
        yield build.power(node.args[1], -1)
    elif node.op == "transpose" and node.args[0].op in ("mul", "neg", "divide", "transpose"):
        parts = list(_flattened(node.args[0]))
        yield from map(transposed, reversed(parts))
    else:
        yield node


def transposed(node: Node) -> Node:
    return node if not node.shape else node.args[0] if node.op == "transpose" else build.transpose(node)


@lru_cache(maxsize=8192)
def product_parts(node: Node) -> tuple[Fraction, tuple[Node, ...], tuple[Node, ...]]:
    """The rational coefficient, the other numbers, and the arrays. A 1 x 1 product is one number."""
    coefficient, numbers, arrays = Fraction(1), [], []
    for part in _flattened(node):
        if part.op == "number":
            coefficient *= part.value
        elif part.op == "power" and part.args[1] == build.MINUS_ONE and _rational(part.args[0]):
            coefficient /= part.args[0].value
        elif part.shape:
            arrays.append(part)
        else:
            numbers.append(part)
    return coefficient, tuple(numbers), tuple(arrays)


def _rational(node: Node) -> bool:
    return node.op == "number" and bool(node.value)


def is_word(node: Node) -> bool:
    """Whether it is a 1 x 1 product of arrays alone."""
    return node.op == "mul" and not node.shape and product_parts(node)[1] == (node,)


def bare_letters(array: Node) -> tuple[Node, ...]:
    """The factors of a product of arrays with no number among them; otherwise none."""
    coefficient, numbers, letters = product_parts(array)
    return letters if coefficient == 1 and not numbers else ()


def by_word(array: Node) -> dict[tuple[Node, ...], Node]:
    """The weight of each product of arrays in a sum."""
    groups: dict[tuple[Node, ...], list[Node]] = {}
    for coefficient, numbers, letters in map(product_parts, terms(array)):
        groups.setdefault(letters, []).append(build.mul(coefficient, *numbers))
    return {word: build.add(*weights) for word, weights in groups.items()}


def by_dependence(number: Node, symbol: Node) -> dict[Node, Node]:
    """The weight of each product that depends on the symbol, with the rest under `ONE`."""
    groups: dict[Node, list[Node]] = {}
    for coefficient, numbers, _ in map(product_parts, terms(number)):
        moving = [part for part in numbers if symbol.name in part.free]
        fixed = (part for part in numbers if part not in moving)
        groups.setdefault(build.mul(*moving), []).append(build.mul(coefficient, *fixed))
    return {moving: build.add(*weights) for moving, weights in groups.items()}


def combined(first: Form, second: Form, weight: Fraction | int = 1) -> Form:
    total = dict(first)
    for atom, coefficient in second.items():
        if value := total.get(atom, 0) + weight * coefficient:
            total[atom] = value
        else:
            total.pop(atom, None)
    return total


@lru_cache(maxsize=8192)
def linear(node: Node) -> Form:
    """Of a number."""
    if node.op == "number":
        return {build.ONE: node.value} if node.value else {}
    if node.op == "add":
        total: Form = {}
        for term in node.args:
            total = combined(total, linear(term))
        return total
    if node.op not in ("mul", "neg", "divide"):
        return {node: Fraction(1)}
    coefficient, numbers, _ = product_parts(node)
    if len(numbers) == 1 and numbers[0].op == "add":
        return combined({}, linear(numbers[0]), coefficient)
    return {build.mul(*sorted(numbers, key=lambda part: part.key)): coefficient} if coefficient else {}


def node_of(form: Form) -> Node:
    return build.add(*(atom if weight == 1 else build.mul(weight, atom) for atom, weight in form.items()))


def as_power(node: Node) -> tuple[Node, Fraction]:
    if node.op == "power" and node.args[1].op == "number":
        return node.args[0], node.args[1].value
    return node, Fraction(1)
