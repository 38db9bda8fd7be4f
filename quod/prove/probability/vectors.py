"""Polynomial moments of normal variables, and of uniform points on a sphere or in a ball."""

from collections.abc import Callable

from quod.prove.calculus.terms import as_power, evident, holds_cheaply, natural
from quod.prove.probability.model import Draw, Model, draw_of, draws_in, with_members
from quod.prove.scope import Scope
from quod.tree.build import (
    HALF,
    ONE,
    ZERO,
    add,
    apply,
    covariance,
    dimensions,
    divide,
    entry,
    expectation,
    has_property,
    indicator,
    inverse,
    mul,
    relation,
    row,
    sub,
    transpose,
    variance,
)
from quod.tree.node import Node

_MOST_FACTORS = 8

Coordinate = tuple[Node, Node]  # a vector, or a number, and a place in it


def coordinate(node: Node, model: Model) -> Coordinate | None:
    """A number as an entry of something with a stated law."""
    if (draw := draw_of(node, model.scope)) and not node.shape and model.stated_law(draw):
        return node, ONE
    if node.op != "entry" or any(map(model.scope.is_random, node.args[1:])):
        return None
    vector = node.args[0] if len(node.args) == 2 else row(*node.args[:2])
    draw = draw_of(vector, model.scope)
    return (vector, node.args[-1]) if draw and model.stated_law(draw) else None


def squared_vector(node: Node, scope: Scope) -> Node | None:
    """The vector whose squared length the node is."""
    word = with_members(node, scope)
    square = word.op == "mul" and len(word.args) == 2 and word.args[0] == transpose(word.args[1])
    return word.args[1] if square and not word.shape else None


def vector_moment(parts: list[Node], scope: Scope) -> Node | None:
    """Of a product of entries of one vector, with powers of its norm if it is uniform."""
    model = Model.of(scope)
    vectors, places, radial = set(), [], []
    for base, exponent in map(as_power, parts):
        count, found = natural(exponent), coordinate(base, model)
        if (vector := squared_vector(base, scope)) and not scope.is_random(exponent):
            vectors.add(vector)
            radial.append(mul(2, exponent))
        elif count and found:
            vectors.add(found[0])
            places += [found[1]] * count
        else:
            return None
    draw = draw_of(vectors.pop(), scope)
    law = model.stated_law(draw) if draw and not vectors else None
    if law is None or scope.is_random(law) or (len(set(places)) > 1 and len(places) > _MOST_FACTORS):
        return None
    if law.name == "normal" and not radial:
        scope.cite("moments of the normal distribution (Isserlis)")
        mean, spread = law.args
        return pairings(places, lambda i: entry(mean, i), lambda i, j: entry(spread, i, j), scope)
    if law.name not in ("uniform_sphere", "uniform_ball"):
        return None
    scope.cite("moments of the sphere and the ball")
    d, degree = law.args[0], add(len(places), *radial)
    ways = pairings(places, lambda _: ZERO, lambda i, j: indicator(relation("eq", i, j)), scope)
    on_sphere = divide(ways, mul(*(add(d, step) for step in range(0, len(places), 2))))
    if law.name == "uniform_sphere":
        return on_sphere
    return mul(on_sphere, divide(d, add(d, degree))) if evident(scope, "gt", add(d, degree)) else None


def pairings(
    places: list[Node], mean: Callable[[Node], Node], spread: Callable[[Node, Node], Node], scope: Scope
) -> Node:
    """Stein's lemma, again and again."""
    known: dict[tuple[Node, ...], Node] = {(): ONE}

    def moment(rest: tuple[Node, ...]) -> Node:
        if rest not in known:
            scope.spend(len(rest))
            first, others = rest[0], rest[1:]
            paired = (
                mul(spread(first, other), moment(others[:k] + others[k + 1 :]))
                for k, other in enumerate(others)
            )
            known[rest] = scope.simplify(add(mul(mean(first), moment(others)), *paired))
        return known[rest]

    return moment(tuple(places))


def jointly_normal(draws: list[Draw], model: Model) -> bool:
    sources = []
    for draw in draws:
        whole, law = Draw(draw.name), None
        if law := model.stated_law(whole):
            sources.append(whole)
        elif model.independent_members(draw.name) and (member := model.member_law(draw.name)):
            sources.append(whole)
            law = member[2]
        elif law := model.stated_law(draw):
            sources.append(draw)
        if law is None or law.name != "normal" or model.scope.is_random(law):
            return False
    return model.mutually_independent(sources)


def degree(node: Node, scope: Scope) -> int | None:
    """A bound on the degree of a polynomial in the random symbols."""
    if not scope.is_random(node):
        return 0
    if node.op == "symbol":
        return 1
    if node.op == "power":
        count, inner = natural(node.args[1]), degree(node.args[0], scope)
        return None if count is None or inner is None else count * inner
    inner_degrees = [degree(arg, scope) for arg in node.args]
    degrees = [value for value in inner_degrees if value is not None]
    if len(degrees) < len(inner_degrees):
        return None
    match node.op:
        case "add" | "neg" | "transpose" | "trace" | "diag" | "diagonal" | "block":
            return max(degrees)
        case "mul" | "hadamard":
            return sum(degrees)
        case "entry" | "row" | "column" | "member" | "divide" if not any(degrees[1:]):
            return degrees[0]
        case "sum" | "tabulate" if not any(degrees[:3]) and node.args[2].op != "constant":
            return degrees[3]
    return None


def normal_product(parts: list[Node], others: list[Node], scope: Scope) -> list[Node] | None:
    """The factors, repeated by their powers, if they and the others are linear in jointly normal draws."""
    places = []
    for base, exponent in map(as_power, parts):
        count = natural(exponent)
        if count is None or degree(base, scope) != 1:
            return None
        places += [base] * count
    draws = [draw for node in (*others, *places) for draw in draws_in(node, scope)]
    fits = len(places) <= _MOST_FACTORS and all(degree(other, scope) == 1 for other in others)
    return places if fits and jointly_normal(draws, Model.of(scope)) else None


def tilted_moment(parts: list[Node], exponent: Node, scope: Scope) -> Node | None:
    """Of the product times exp(exponent): the exponential moves the mean, and keeps the covariance."""
    places = normal_product(parts, [exponent], scope)
    if places is None:
        return None
    scope.cite("the normal moment generating function")
    weight = apply("exp", add(expectation(exponent), mul(HALF, variance(exponent))))
    return mul(
        weight, pairings(places, lambda a: add(expectation(a), covariance(a, exponent)), covariance, scope)
    )


def regressed_moment(parts: list[Node], known: dict[Node, Node], scope: Scope) -> Node | None:
    """Of the product, given the values of normal numbers or vectors."""
    places = normal_product(parts, list(known), scope)
    if places is None or any(dimensions(quantity)[1] != ONE for quantity in known):
        return None
    # Gram-Schmidt: what is new in each condition, its distance from its mean, and its precision.
    news: list[tuple[Node, Node, Node]] = []
    for quantity, value in known.items():
        fresh, distance = quantity, sub(value, expectation(quantity))
        for earlier, gap, precision in news:
            slope = mul(covariance(quantity, earlier), precision)
            fresh, distance = sub(fresh, mul(slope, earlier)), sub(distance, mul(slope, gap))
        spread = scope.simplify(variance(fresh))
        regular = has_property("invertible", spread) if spread.shape else relation("gt", spread, 0)
        if not holds_cheaply(regular, scope):
            return None
        news.append((fresh, distance, inverse(spread)))
    scope.cite("conditioning in the normal distribution")
    return pairings(
        places,
        lambda a: add(expectation(a), *(mul(covariance(a, u), precision, gap) for u, gap, precision in news)),
        lambda a, b: sub(
            covariance(a, b),
            add(*(mul(covariance(a, u), precision, covariance(u, b)) for u, _, precision in news)),
        ),
        scope,
    )
