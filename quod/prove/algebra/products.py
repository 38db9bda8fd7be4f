"""Products and extremes over a range."""

from quod.prove.algebra.core import Algebra
from quod.prove.algebra.factoring import factored, upward
from quod.prove.algebra.polynomial import Poly, minus, plus, to_node
from quod.prove.algebra.sums import Summation, length, picked_at, written_out
from quod.prove.domains import is_total
from quod.prove.scope import is_infinite
from quod.tree import build
from quod.tree.build import add, mul, relation, sub
from quod.tree.node import Node
from quod.tree.walk import instance, substitute

_LONGEST_WRITTEN_EXTREME = 4


def product(algebra: Algebra, node: Node) -> Poly:
    """A product of positive factors is the exponential of a sum."""
    if any(map(is_infinite, node.ends)):
        return algebra.lexicon.fallback(algebra, node)
    if (parts := written_out(algebra, node)) is not None:
        return algebra.of(mul(*parts))
    over = Summation(algebra, node.ends)
    if split := _but_one(over, node):
        return algebra.of(split)
    body = over.inner.of(instance(node, over.index))
    whole = over.node(to_node(body), "product")
    is_formula = over.varies(to_node(body)) and not picked_at(to_node(body), over.index)
    if is_formula and (found := algebra.eliminated(whole)) is not None:
        return found
    coefficient, bases = upward(over.inner, factored(over.inner, body))
    algebra.scope.cite("laws of products")
    count = length(algebra, over.low, over.high)
    result = algebra.of(build.power(coefficient, count))
    for base, exponent in bases:
        factor = to_node(base)
        if not over.varies(factor):
            if not (over.inhabited or is_total(build.power(factor, exponent), algebra.scope)):
                return algebra.atom(whole)
            part = algebra.of(build.power(factor, mul(exponent, count)))
        elif over.inner.evidently("gt", factor):
            part = algebra.of(build.apply("exp", mul(exponent, over.node(build.apply("log", factor)))))
        elif moved := over.reindexed(factor, "product") if exponent.denominator == 1 else None:
            part = algebra.of(build.power(moved, exponent))
        elif exponent.denominator == 1:
            part = algebra.atom(over.node(factor, "product"))
            part = part if exponent == 1 else algebra.of(build.power(to_node(part), exponent))
        else:
            part = algebra.atom(over.node(build.power(factor, exponent), "product"))
        result = algebra.times(result, part)
    return result


def _but_one(over: Summation, node: Node) -> Node | None:
    """A product with a case of its own for one index, with that factor taken out."""
    body = instance(node, over.index)
    if body.op != "cases" or len(body.args) != 4 or body.args[0].op not in ("eq", "ne"):
        return None
    place = over.solution(body.args[0])
    if place is None or over.outer.scope.is_random(place):
        return None
    usual, special = body.args[1::2] if body.args[0].op == "ne" else body.args[:0:-2]
    at = {over.index.name: place}
    if is_total(build.divide(1, usual), over.inner.scope):
        rest = build.divide(over.node(usual, "product"), substitute(usual, at))
    else:
        ranges = (over.low, sub(place, 1)), (add(place, 1), over.high)
        rest = mul(*(build.over("product", over.index, *ends, usual) for ends in ranges))
    return mul(substitute(special, at), rest)


def extreme(algebra: Algebra, node: Node) -> Poly:
    """What does not vary with the index comes outside."""
    if any(map(is_infinite, node.ends)) or node.args[3].op == "only":
        return algebra.lexicon.fallback(algebra, node)
    if (parts := written_out(algebra, node)) and len(parts) <= _LONGEST_WRITTEN_EXTREME:
        best = parts[0]
        for part in parts[1:]:
            best = build.apply(node.op[:3], best, part)
        return algebra.of(best)
    over = Summation(algebra, node.ends)
    body = over.inner.of(instance(node, over.index))
    varying = {m: value for m, value in body.items() if any(over.varies(atom) for atom, _ in m[0])}
    if not varying:
        return body
    if varying != body:
        return plus(minus(body, varying), algebra.of(over.node(to_node(varying), node.op)))
    coefficient, bases = factored(over.inner, body)
    powers = [build.power(to_node(base), exponent) for base, exponent in bases]
    scale = algebra.simplified(mul(coefficient, *(p for p in powers if not over.varies(p))))
    rest = mul(*filter(over.varies, powers))
    if scale != build.ONE:
        opposite = "min_over" if node.op == "max_over" else "max_over"
        for sign, op in (("ge", node.op), ("le", opposite)):
            if algebra.scope.evident(relation(sign, scale, 0)):
                return algebra.of(mul(scale, over.node(rest, op)))
    return algebra.lexicon.fallback(algebra, node)
