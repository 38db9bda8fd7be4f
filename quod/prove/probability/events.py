"""Events as polynomials in the indicators of plain comparisons, so that a probability is an expectation."""

from itertools import permutations

from quod.prove.calculus.switches import replaced
from quod.prove.calculus.terms import evident, factors, is_call, partition, sign_of, summands, whole
from quod.prove.domains import is_total
from quod.prove.scope import Scope
from quod.tree.build import (
    ONE,
    TRUE,
    ZERO,
    add,
    apply,
    indicator,
    logic,
    mul,
    neg,
    over,
    power,
    relation,
    sub,
)
from quod.tree.node import MOMENTS, RANGES, Node

OPPOSITE = {"lt": "ge", "le": "gt", "gt": "le", "ge": "lt", "eq": "ne", "ne": "eq"}


def with_plain_events(node: Node, scope: Scope) -> Node:
    if node.op in MOMENTS or not scope.is_random(node):
        return node
    if node.op == "indicator":
        return indicator_of(node.args[0], scope)
    if node.op == "cases" and node.args[-2] == TRUE and all(is_total(part, scope) for part in node.args):
        value = node.args[-1]
        for condition, branch in reversed(list(zip(node.args[:-2:2], node.args[1:-2:2], strict=True))):
            value = add(value, mul(indicator(condition), sub(branch, value)))
        return with_plain_events(value, scope)
    if node.op in ("sum", "product"):
        inner, index, body = scope.inside(node)
        plain = with_plain_events(body, inner)
        return node if plain == body else node.with_args(index, *node.args[1:3], plain)
    if node.op in ("add", "mul", "neg", "divide") or (node.op == "power" and node.args[1].op == "number"):
        return node.with_args(*(with_plain_events(arg, scope) for arg in node.args))
    return node


def indicator_of(event: Node, scope: Scope) -> Node:
    scope.spend(5)
    if not scope.is_random(event):
        return indicator(event)
    args = event.args
    match event.op:
        case "and" | "chain":
            return mul(*(indicator_of(part, scope) for part in args))
        case "or":
            return _any([indicator_of(part, scope) for part in args])
        case "not":
            return sub(1, indicator_of(args[0], scope))
        case "implies":
            return indicator_of(logic("or", logic("not", args[0]), args[1]), scope)
        case "forall":
            inner, index, body = scope.inside(event)
            return over("product", index, *event.ends, indicator_of(body, inner))
        case "ne":
            return sub(1, indicator_of(Node("eq", args), scope))
        case "eq" | "gt" | "ge" if not args[0].shape:
            return _comparison(event.op, sub(*args), scope)
        case "lt" | "le":
            return _comparison("gt" if event.op == "lt" else "ge", sub(args[1], args[0]), scope)
    return indicator(event)


def _any(indicators: list[Node]) -> Node:
    return sub(1, mul(*(sub(1, part) for part in indicators)))


def _comparison(op: str, difference: Node, scope: Scope) -> Node:
    """The indicator of `difference op 0`, for eq, gt or ge."""
    difference = scope.simplify(difference)
    if not scope.is_random(difference):
        return indicator(relation(op, difference, 0))
    inner = (part for term in summands(difference) for part in factors(term) if part.op == "indicator")
    if switch := next(filter(scope.is_random, inner), None):
        on, off = (
            _comparison(op, replaced(difference, {switch: value}, MOMENTS), scope) for value in (ONE, ZERO)
        )
        return add(off, mul(indicator_of(switch.args[0], scope), sub(on, off)))
    if op != "eq" and (split := _through_extreme(op, difference, scope)):
        return split
    first = next(term for term in summands(difference) if scope.is_random(term))
    scale = scope.simplify(mul(*partition(factors(first), scope.is_random)[0]))
    sign = 1 if evident(scope, "gt", scale) else -1 if evident(scope, "lt", scale) else 0
    if not sign:
        scale = factors(first)[0] if factors(first)[0].op == "number" else ONE
        sign = 1 if scale.value > 0 else -1
    constants, varying = partition(
        summands(scope.simplify(Node("divide", (difference, scale)))), scope.is_random
    )
    sides = add(*varying), scope.simplify(neg(add(*constants)))
    if sign > 0 or op == "eq":
        return _solved(op, *sides, scope)
    return sub(1, _solved("ge" if op == "gt" else "gt", *sides, scope))


def _solved(op: str, quantity: Node, level: Node, scope: Scope) -> Node:
    """The indicator of a comparison with a constant, with floors, exponentials and logarithms undone."""
    if is_call(quantity, "floor"):
        reaches, exceeds = (
            _comparison("ge", sub(quantity.args[0], edge), scope)
            for edge in (apply("ceil", level), add(apply("floor", level), 1))
        )
        return {"ge": reaches, "gt": exceeds, "eq": sub(reaches, exceeds)}[op]
    if is_call(quantity, "exp") and evident(scope, "gt", level):
        return _comparison(op, sub(quantity.args[0], apply("log", level)), scope)
    sides = [ONE], [apply("exp", level)]
    for term in summands(quantity):
        *scale, logarithm = factors(term)
        count = whole(mul(*scale))
        if not count or not is_call(logarithm, "log"):
            return indicator(relation(op, quantity, level))
        sides[count < 0].append(power(logarithm.args[0], abs(count)))
    return _comparison(op, sub(mul(*sides[0]), mul(*sides[1])), scope)


def _through_extreme(op: str, difference: Node, scope: Scope) -> Node | None:
    """A maximum is large when one of its terms is, and a minimum when all are."""
    terms = summands(difference)
    for place, term in enumerate(terms):
        constants, varying = partition(factors(term), scope.is_random)
        extreme = varying[0] if len(varying) == 1 else ONE
        if not (extreme.op in ("min_over", "max_over") or is_call(extreme, "abs")):
            continue
        sign = sign_of(scope.simplify(mul(*constants)), scope)
        if not sign or (extreme.op in RANGES and extreme.args[3].op == "only"):
            continue
        rest = add(*terms[:place], *terms[place + 1 :])
        every = (sign > 0) == (extreme.op == "min_over")
        if extreme.op == "apply":
            options = [extreme.args[0], neg(extreme.args[0])]
            parts = [_comparison(op, add(mul(*constants, option), rest), scope) for option in options]
            return mul(*parts) if every else _any(parts)
        ends, (inner, index, option) = extreme.ends, scope.inside(extreme)
        part = _comparison(op, add(mul(*constants, option), rest), inner)
        return (
            over("product", index, *ends, part)
            if every
            else sub(1, over("product", index, *ends, sub(1, part)))
        )
    return None


def event_of(factor: Node) -> Node | None:
    """The comparison that a factor is the indicator of."""
    event = factor.args[0] if factor.op == "indicator" else None
    return event if event and event.op in OPPOSITE and not event.args[0].shape else None


def without_implied(parts: list[Node], scope: Scope) -> list[Node] | None:
    """Without the indicators that follow from another; None if two exclude each other."""
    parts = list(parts)
    for first, second in permutations([part for part in parts if event_of(part)], 2):
        a, b = first.args[0], second.args[0]
        if first not in parts or second not in parts or not scope.givens.random_names(a) & b.free:
            continue
        given = scope.assuming(a)
        if given.evident(Node(OPPOSITE[b.op], b.args)):
            return None
        if given.evident(b):
            parts.remove(second)
    return parts


def canonical_indicator(factor: Node, scope: Scope) -> list[tuple[int, Node]]:
    """As a signed sum of 1, and of the indicators of `>` and of `=` with a normal form on each side."""
    event = event_of(factor)
    if event is None:
        return [(1, factor)]
    plain = indicator_of(event, scope)
    sign, offset = 1, []
    while plain.op == "add" and len(plain.args) == 2 and plain.args[0] == ONE and plain.args[1].op == "neg":
        offset.append((sign, ONE))
        sign, plain = -sign, plain.args[1].args[0]
    found = event_of(plain)
    if found is None:
        return [(1, factor)]
    ops = ("gt", "eq") if found.op == "ge" else (found.op,)
    return offset + [(sign, indicator(Node(op, found.args))) for op in ops]
