"""The fundamental theorem of calculus. Antiderivatives are only proposed; each is differentiated back."""

from collections.abc import Iterator

from quod.prove.calculus.limits import one_sided
from quod.prove.calculus.proposals import proposed_antiderivative
from quod.prove.calculus.regularity import smooth
from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import Product, is_call, linear, natural, separate, shown, summands
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import MINUS_ONE, ONE, ZERO, add, apply, derivative, divide, mul, neg, power, relation, sub
from quod.tree.node import Node
from quod.tree.walk import substitute, subtrees

_DEPTH = 4


def by_antiderivative(body: Node, x: Node, low: Node, high: Node, scope: Scope, inside: Scope) -> Node | None:
    """`inside` has `x` strictly between the ends, which are in order."""
    if not smooth(body, x, inside):
        return None
    for primitive in _candidates(body, x, inside):
        if primitive is None or not smooth(primitive, x, inside):
            continue
        if not inside.holds(relation("eq", derivative(x, primitive), body)):
            continue
        values = [one_sided(primitive, x, end, side, scope, inside) for end, side in ((high, -1), (low, 1))]
        if any(value and is_infinite(value) for value in values):
            return None
        if values[0] and values[1]:
            scope.cite("fundamental theorem of calculus")
            return sub(values[0], values[1])
    return None


def _candidates(body: Node, x: Node, scope: Scope) -> Iterator[Node | None]:
    yield _primitive(body, x, scope, _DEPTH)
    yield proposed_antiderivative(body, x, scope)


def _primitive(body: Node, x: Node, scope: Scope, depth: int) -> Node | None:
    parts = []
    for term in summands(scope.simplify(body)):
        scope.spend(20)
        constant, varying = separate(term, x)
        term = mul(*varying)
        part = _elementary(term, x, scope)
        if part is None and depth:
            part = _by_substitution(term, x, scope, depth - 1) or _by_parts(term, x, scope, depth - 1)
        if part is None:
            return None
        parts.append(mul(constant, part))
    return add(*parts)


def _elementary(term: Node, x: Node, scope: Scope) -> Node | None:
    if term == apply("exp", x):
        return term
    if term in (apply("sin", x), apply("cos", x)):
        return apply("sin", x) if term.name == "cos" else neg(apply("cos", x))
    product = Product.of(term, x, scope)
    if product is None or product.exponent != ZERO or product.powers.keys() - {x}:
        return None
    degree = product.powers.get(x, ZERO)
    if degree == MINUS_ONE:
        return apply("log", x if shown(scope, "gt", x) else neg(x))
    return divide(power(x, add(degree, 1)), add(degree, 1)) if shown(scope, "ne", degree, -1) else None


def _by_substitution(term: Node, x: Node, scope: Scope, depth: int) -> Node | None:
    for inner in subtrees(term):
        if inner == x or inner == term or x.name not in inner.free or inner.shape:
            continue
        slope = scope.simplify(derivative(x, inner))
        if not scope.evident(relation("ne", slope, 0)) and len(summands(slope)) != 1:
            continue
        outer, u = scope.fresh()
        signs = [op for op in ("gt", "lt") if scope.evident(relation(op, inner, 0))]
        outer = outer.assuming(*(relation(op, u, 0) for op in signs))
        body = outer.simplify(divide(replaced(term, {inner: u}), slope))
        if x.name in body.free and inner.op == "add" and (line := linear(inner, x, scope)):
            body = substitute(body, {x.name: divide(sub(u, line[0]), line[1])})
        if x.name not in body.free and (primitive := _primitive(body, u, outer, depth)):
            return substitute(primitive, {u.name: inner})
    return None


def _by_parts(term: Node, x: Node, scope: Scope, depth: int) -> Node | None:
    product = Product.of(term, x, scope)
    if product is None:
        return None
    for base, exponent in sorted(product.powers.items(), key=lambda item: item[0] == x):
        if natural(exponent) and (base == x or is_call(base, "log", "arctan", "arccos", "Phi")):
            lowered = power(base, exponent)
            others = (power(other, degree) for other, degree in product.powers.items() if other != base)
            raised = _primitive(mul(ONE, apply("exp", product.exponent), *others), x, scope, depth)
            rest = raised and _primitive(mul(raised, derivative(x, lowered)), x, scope, depth)
            return raised and rest and sub(mul(lowered, raised), rest)
    return None
