"""The fundamental theorem of calculus. Antiderivatives are only proposed; each is differentiated back."""

from quod.prove.calculus.elementary import elementary_primitive
from quod.prove.calculus.limits import one_sided
from quod.prove.calculus.proposals import partial_fractions
from quod.prove.calculus.regularity import smooth
from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import Product, is_call, linear, natural, polynomial, separate, summands, whole
from quod.prove.scope import Scope, is_infinite
from quod.tree.build import (
    ONE,
    ZERO,
    add,
    apply,
    derivative,
    divide,
    mul,
    power,
    relation,
    sub,
)
from quod.tree.node import Node
from quod.tree.walk import substitute, subtrees

_DEPTH = 4
_MOST_POLES = 6


def by_antiderivative(body: Node, x: Node, low: Node, high: Node, scope: Scope, inside: Scope) -> Node | None:
    """`inside` has `x` strictly between the ends, which are in order."""
    primitive = _primitive(body, x, inside, _DEPTH) if smooth(body, x, inside) else None
    primitive = primitive and inside.simplify(primitive)
    if primitive is None or not smooth(primitive, x, inside):
        return None
    if not inside.holds(relation("eq", derivative(x, primitive), body)):
        return None
    upper, lower = (one_sided(primitive, x, end, side, scope, inside) for end, side in ((high, -1), (low, 1)))
    if upper is None or lower is None or is_infinite(upper) or is_infinite(lower):
        return None
    scope.cite("fundamental theorem of calculus")
    return sub(upper, lower)


def _primitive(body: Node, x: Node, scope: Scope, depth: int) -> Node | None:
    parts = []
    for term in summands(scope.simplify(body)):
        scope.spend(20)
        constant, varying = separate(term, x)
        term = mul(*varying)
        part = elementary_primitive(term, x, scope)
        for method in (_by_partial_fractions, _by_substitution, _by_parts) if depth else ():
            part = part or method(term, x, scope, depth - 1)
        if part is None:
            return None
        parts.append(mul(constant, part))
    return add(*parts)


def _by_partial_fractions(term: Node, x: Node, scope: Scope, depth: int) -> Node | None:
    product = Product.of(term, x, scope)
    if product is None or product.exponent != ZERO:
        return None
    degrees = [(polynomial(base, x, scope), whole(count)) for base, count in product.powers.items()]
    if not all(coefficients and count for coefficients, count in degrees):
        return None
    poles = [
        (len(coefficients) - 1) * -count
        for coefficients, count in degrees
        if coefficients and count and count < 0
    ]
    parts = partial_fractions(term, x, scope) if len(degrees) > 1 and 0 < sum(poles) <= _MOST_POLES else None
    if parts is None or len(summands(scope.simplify(parts))) < 2:
        return None
    return _primitive(parts, x, scope, depth)


def _by_substitution(term: Node, x: Node, scope: Scope, depth: int) -> Node | None:
    for inner in subtrees(term):
        if inner in (x, term) or x.name not in inner.free or inner.shape:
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
