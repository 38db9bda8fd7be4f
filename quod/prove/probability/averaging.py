"""The mean of a function of one random number with a known law: from the table, or through its density."""

from itertools import product

from quod.prove import calculus
from quod.prove.calculus.switches import holds_for_sign
from quod.prove.calculus.terms import (
    Product,
    evident,
    factors,
    is_integer,
    linear,
    natural,
    partition,
    shown,
    sign_of,
    summands,
)
from quod.prove.defined import is_defined
from quod.prove.probability.events import event_of
from quod.prove.probability.laws import Law
from quod.prove.scope import Scope, is_infinite
from quod.tables.distributions import DISTRIBUTIONS
from quod.tree.build import (
    ONE,
    TRUE,
    ZERO,
    add,
    apply,
    cases,
    derivative,
    divide,
    logic,
    mul,
    neg,
    over,
    power,
    sub,
)
from quod.tree.node import BOUND_FROM, MOMENTS, Node
from quod.tree.walk import conjuncts, substitute


def average(body: Node, x: Node, law: Law, scope: Scope) -> Node | None:
    """`scope` has `x` as a symbol that is not random."""
    inside = scope.assuming(law.support(x))
    # The body may be undefined at a value of no mass, and must not cancel against that mass.
    if law.discrete and not is_defined(body, inside):
        return None
    values = []
    for term in summands(inside.simplify(body)):
        constants, varying = partition(factors(term), lambda part: x.name in part.free)
        core = mul(*varying)
        value = _by_cdf(core, x, law, scope) or _by_table(core, x, law, scope) if varying else ONE
        value = value or _at_one_value(varying, x, law, scope) or _by_density(core, x, law, scope)
        if value is None:
            return None
        values.append(mul(*constants, value))
    return add(*values)


def _at_one_value(parts: list[Node], x: Node, law: Law, scope: Scope) -> Node | None:
    """Of a product with the indicator that `x` has one value."""
    for part in parts:
        event = event_of(part)
        line = linear(sub(*event.args), x, scope) if event and event.op == "eq" else None
        if not line or not evident(scope, "ne", line[1]):
            continue
        point = scope.simplify(neg(divide(*line)))
        if not law.discrete:
            return ZERO
        if is_integer(point, scope):
            inside = logic("and", *(part for part in conjuncts(law.support(point)) if part.op != "integer"))
            rest = substitute(mul(*(other for other in parts if other != part)), {x.name: point})
            scope.cite("the probability mass function")
            return cases((inside, mul(rest, law.density(point))), (TRUE, ZERO))
    return None


def _by_density(body: Node, x: Node, law: Law, scope: Scope) -> Node | None:
    total = over("sum" if law.discrete else "integral", x, law.low, law.high, mul(body, law.density(x)))
    scope.cite("an expectation as a sum or an integral")
    return total if law.discrete and not is_infinite(law.high) else calculus.eliminate(total, scope)


def _by_cdf(body: Node, x: Node, law: Law, scope: Scope) -> Node | None:
    event = event_of(body)
    line = linear(sub(*event.args), x, scope) if event else None
    sign = sign_of(line[1], scope) if line else None
    if not event or not line or not sign:
        return None
    point = scope.simplify(neg(divide(*line)))
    if law.discrete:
        if not is_integer(point, scope):
            return None
        inside = evident(scope, "ge", point, law.low) and (
            is_infinite(law.high) or evident(scope, "le", point, law.high)
        )
        on = law.density(point) if inside else None
    else:
        on = ZERO
    counts = [holds_for_sign(event.op, side) for side in (-sign, 0, sign)]
    # With F the CDF at the point, the three chances are F - on, on and 1 - F.
    weights = (counts[1] - counts[0], counts[0] - counts[2])
    values = (on if weights[0] else ZERO, _cdf(law, point, scope) if weights[1] else ZERO)
    if values[0] is None or values[1] is None:
        return None
    scope.cite("the distribution function")
    return add(int(counts[2]), mul(weights[0], values[0]), mul(weights[1], values[1]))


def _cdf(law: Law, point: Node, scope: Scope) -> Node | None:
    low = sub(law.low, 1) if law.discrete else law.low
    above = is_infinite(law.low) or shown(scope, "ge", point, low)
    below = is_infinite(law.high) or shown(scope, "le", point, law.high)
    if above and below:
        return law.cdf(point) if law.cdf else None
    if not above and shown(scope, "le", point, low):
        return ZERO
    return ONE if not below and shown(scope, "ge", point, law.high) else None


def _by_table(body: Node, x: Node, law: Law, scope: Scope) -> Node | None:
    """Of x^k exp(a + t x)."""
    term = Product.of(body, x, scope)
    if law.named is None or term is None or term.powers.keys() - {x}:
        return None
    entry, parameters = DISTRIBUTIONS[law.named.name], law.named.args
    order, line = natural(term.powers.get(x, ZERO)), linear(term.exponent, x, scope)
    if order is None or line is None:
        return None
    if line[1] == ZERO and order <= 2 and entry.mean and entry.variance:
        mean = entry.mean(*parameters)
        value = (ONE, mean, add(entry.variance(*parameters), power(mean, 2)))[order]
    elif line[1] == ZERO and entry.moment:
        value = entry.moment(term.powers[x], *parameters)
    elif entry.mgf and scope.holds(entry.mgf_exists(line[1], *parameters)):
        inner, t = scope.fresh()
        inner, value = inner.assuming(entry.mgf_exists(t, *parameters)), entry.mgf(t, *parameters)
        for _ in range(order):
            value = inner.simplify(derivative(t, value))
        value = substitute(value, {t.name: line[1]})
    else:
        return None
    scope.cite(f"moments of the {entry.name} distribution")
    return mul(apply("exp", line[0]), value)


def quantities(node: Node, scope: Scope) -> list[Node]:
    """The random numbers that the node might be a function of, the largest first."""
    if not scope.is_random(node) or node.shape:
        return []
    found = []
    if node.op == "add":
        varying = partition(node.args, scope.is_random)[1]
        scale = mul(*partition(factors(varying[0]), scope.is_random)[0])
        found += [divide(add(*varying), scale)] if evident(scope, "ne", scale) else []
        found.append(add(*varying))
    elif node.op == "mul":
        found += partition(factors(node), scope.is_random)[1]
    elif not node.is_proposition and node.op != "indicator":
        found.append(node)
    if node.op in ("add", "mul", "power", "apply", "indicator", "cases", "neg") or node.is_proposition:
        found += [part for arg in node.args for part in quantities(arg, scope)]
    if event := event_of(node):
        found = quantities(scope.simplify(sub(*event.args)), scope) + found
    return list(dict.fromkeys(map(scope.simplify, found)))


def in_terms_of(node: Node, quantity: Node, x: Node, scope: Scope) -> Node:
    """With `x` for the quantity, wherever that stands alone or as a multiple in a sum."""
    if node == quantity:
        return x
    if node.shape or not scope.is_random(node):
        return node
    if event := event_of(node):
        difference = in_terms_of(scope.simplify(sub(*event.args)), quantity, x, scope)
        return node.with_args(event.with_args(difference, ZERO))
    if node.op == "add" and quantity.op == "add":
        for own, term in product(quantity.args, node.args):
            (scale, first), (multiple, varying) = (
                partition(factors(t), scope.is_random) for t in (own, term)
            )
            if varying and varying == first and evident(scope, "ne", mul(*scale)):
                ratio = divide(mul(*multiple), mul(*scale))
                if not scope.is_random(rest := scope.simplify(sub(node, mul(ratio, quantity)))):
                    return add(rest, mul(ratio, x))
    if node.op == "mul":
        parts = factors(node)
        return mul(*(in_terms_of(part, quantity, x, scope) for part in parts)) if parts != [node] else node
    if node.op in BOUND_FROM or node.op in MOMENTS:
        return node
    return node.with_args(*(in_terms_of(arg, quantity, x, scope) for arg in node.args))
