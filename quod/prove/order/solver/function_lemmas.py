"""Instances of standard facts about functions, at the arguments that a problem mentions."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from quod.prove.domains import is_total
from quod.prove.order.evidence.bounds import bounds
from quod.prove.order.forms import (
    COMPARISONS,
    combined,
    is_call,
    is_zero,
    linear,
    node_of,
    product_parts,
    terms,
)
from quod.prove.order.formulas import is_leaf, is_transcendental, leaves, parts
from quod.prove.scope import Scope
from quod.tables.functions import FUNCTIONS
from quod.tree.build import (
    HALF,
    ONE,
    PI,
    TRUE,
    ZERO,
    add,
    apply,
    divide,
    logic,
    mul,
    neg,
    power,
    relation,
    sub,
)
from quod.tree.node import Node

Lemma = tuple[str, Node]  # the rule's name, and its instance
_MOST_PAIRS = 10


def _given(condition: Node, *consequences: Node) -> Node:
    return logic("implies", condition, logic("and", *consequences))


def _same_sign(first: Node, second: Node) -> Node:
    return logic(
        "and", *(logic("iff", relation(op, first, 0), relation(op, second, 0)) for op in ("gt", "lt"))
    )


def _above(larger: Node, smaller: Node, touching: Node) -> Node:
    """With equality only where `touching` is zero."""
    return logic(
        "or",
        relation("gt", larger, smaller),
        logic("and", relation("eq", larger, smaller), relation("eq", touching, 0)),
    )


def declared_behaviours(name: str, scope: Scope) -> set[str]:
    stated = {f.name for f in scope.facts if f.op == "function_property" and f.args[0].name == name}
    weaker = {"increasing": "nondecreasing", "decreasing": "nonincreasing"}
    return stated | {weaker.get(each, each.removeprefix("strictly ")) for each in stated}


def function_lemmas(nodes: Sequence[Node], scope: Scope) -> Iterator[Lemma]:
    everything = list(dict.fromkeys(part for node in nodes for part in parts(node)))
    groups: dict[str, list[Node]] = {}
    for part in everything:
        if is_transcendental(part) or is_call(part, "floor") or part.op in ("call", "entry"):
            groups.setdefault(f"{part.op} {part.name}", []).append(part)
            yield from _of_one(part) if leaves(part) else ()
    for group in groups.values():
        for first, second in list(combinations(group, 2))[:_MOST_PAIRS]:
            yield from _of_two(first, second, scope) if leaves(first, second) else ()
    for part in everything:
        if part.op in COMPARISONS and not is_leaf(part) and is_zero(part.args[1]):
            for other in (logarithmic(part.args[0], scope), exponentiated(part.args[0], scope)):
                if other and is_total(part.args[0], scope):
                    yield "the logarithm is increasing", _same_sign(part.args[0], other)


def _of_one(node: Node) -> Iterator[Lemma]:
    x = node.args[0] if node.args else ZERO
    match node.op, node.name:
        case "apply", "exp":
            yield "exp(x) ≥ 1 + x", _above(node, add(1, x), x)
            yield "exp(x) ≥ 1 + x", _above(ONE, mul(node, sub(1, x)), x)
        case "apply", "log":
            below = _above(mul(x, node), sub(x, 1), sub(x, 1))
            yield "log x ≤ x − 1", _given(relation("gt", x, 0), _above(sub(x, 1), node, sub(x, 1)), below)
            if is_call(x, "gamma"):
                yield _stirling(node, node_of(linear(sub(x.args[0], 1))))
        case "apply", "floor":
            yield (
                "bounds of the floor",
                logic("and", relation("le", node, x), relation("lt", x, add(node, 1))),
            )
        case "apply", "sin" | "arctan":
            yield f"|{node.name} x| ≤ |x|", _above(mul(x, x), mul(node, node), x)
            if node.name == "sin":
                yield "sin² + cos² = 1", relation("eq", add(mul(node, node), power(apply("cos", x), 2)), 1)
            else:
                yield (
                    "arctan is increasing",
                    logic("and", _same_sign(x, node), relation("lt", apply("abs", mul(2, node)), PI)),
                )
        case "apply", "arccos":
            yield (
                "arccos is decreasing",
                _given(
                    FUNCTIONS["arccos"].domain(x),
                    _same_sign(sub(PI, node), add(x, 1)),
                    _same_sign(sub(PI, mul(2, node)), x),
                ),
            )
        case "apply", "Phi":
            yield "Φ is increasing", _same_sign(x, sub(mul(2, node), 1))
        case "power", _:
            exponent = node.args[1]
            yield (
                "monotonicity of powers",
                _given(relation("gt", x, 0), _same_sign(sub(node, 1), mul(exponent, sub(x, 1)))),
            )
            steeper = _same_sign(sub(node, x), mul(sub(exponent, 1), sub(x, 1)))
            yield "monotonicity of powers", _given(relation("gt", x, 0), steeper)
            excess, bend = sub(node, add(1, mul(exponent, sub(x, 1)))), mul(exponent, sub(exponent, 1))
            inside = logic(
                "or", relation("gt", x, 0), logic("and", relation("eq", x, 0), relation("gt", exponent, 0))
            )
            yield "Bernoulli's inequality", _given(inside, _same_sign(excess, mul(bend, power(sub(x, 1), 2))))


def _stirling(log_factorial: Node, x: Node) -> Lemma:
    constant = mul(HALF, add(apply("log", 2), apply("log", PI)))
    error = sub(log_factorial, add(mul(add(x, HALF), apply("log", x)), neg(x), constant))
    small = relation("gt", error, 0), relation("lt", mul(12, x, error), 1)
    return "Stirling's formula", _given(relation("gt", x, 0), *small)


def _of_two(first: Node, second: Node, scope: Scope) -> Iterator[Lemma]:
    pairs = list(zip(first.args, second.args, strict=False))
    if len(first.args) != len(second.args) or any(a != b and (a.shape or b.shape) for a, b in pairs):
        return
    differing = [(a, b) for a, b in pairs if a != b]
    rise = sub(first, second)
    equal = logic("and", *(relation("eq", a, b) for a, b in differing))
    if first.op in ("call", "entry") or is_call(first, "sin", "cos"):
        yield "", _given(equal, relation("eq", first, second))
    if len(differing) != 1:
        return
    ((x, y),) = differing
    run = sub(x, y)
    if first.op == "power":
        base, exponent = first.args
        if base == second.args[0]:
            yield (
                "monotonicity of powers",
                _given(relation("gt", base, 0), _same_sign(rise, mul(run, sub(base, 1)))),
            )
        else:
            op = "ge" if bounds(exponent, scope).positive else "gt"
            inside = logic("and", relation(op, x, 0), relation(op, y, 0))
            yield "monotonicity of powers", _given(inside, _same_sign(rise, mul(run, exponent)))
    elif len(pairs) == 1 or first.op == "entry":
        yield from _monotone(first, x, y, rise, scope)
    if is_call(first, "exp"):
        for a, b, step in ((first, second, run), (second, first, neg(run))):
            yield "exp(x) ≥ 1 + x", relation("ge", a, mul(b, add(1, step)))
    elif is_call(first, "log"):
        inside = logic("and", relation("gt", x, 0), relation("gt", y, 0))
        yield "log x ≤ x − 1", _given(inside, _above(run, mul(y, rise), run), _above(mul(x, rise), run, run))
    elif is_call(first, "sin", "cos", "arctan"):
        if first.name != "arctan":
            shift, direction = (divide(PI, 2), run) if first.name == "sin" else (ZERO, neg(run))
            ends = (
                relation(op, add(z, shift), end) for z in (x, y) for op, end in (("ge", ZERO), ("le", PI))
            )
            yield f"monotonicity of {first.name}", _given(logic("and", *ends), _same_sign(rise, direction))
        yield "the mean value theorem", relation("le", apply("abs", rise), apply("abs", run))


def _monotone(node: Node, x: Node, y: Node, rise: Node, scope: Scope) -> Iterator[Lemma]:
    inside, rule = TRUE, f"monotonicity of {node.name}"
    if node.op == "entry":
        ordered = any(
            f.op in ("eigenvalues", "singular_values") and f.args[0] == node.args[0] for f in scope.facts
        )
        behaviours, rule = {"nonincreasing"} if ordered else set(), "the order of the spectrum"
    elif node.op == "call":
        behaviours = declared_behaviours(node.name, scope)
    else:
        function = FUNCTIONS[node.name]
        behaviours = {function.direction}
        inside = logic("and", function.domain(x), function.domain(y))
    for strict, weak, run in (
        ("increasing", "nondecreasing", sub(x, y)),
        ("decreasing", "nonincreasing", sub(y, x)),
    ):
        if strict in behaviours:
            yield rule, _given(inside, _same_sign(rise, run))
        elif weak in behaviours:
            yield (
                rule,
                logic("and", *(_given(relation(op, run, 0), relation(op, rise, 0)) for op in ("ge", "le"))),
            )


def is_exponential(node: Node) -> bool:
    return is_call(node, "exp") or node.op == "product" or (node.op == "power" and is_transcendental(node))


def logarithmic(gap: Node, scope: Scope) -> Node | None:
    """A number of the same sign, from the logarithms of two positive sides, if that frees an exponent."""
    for term in terms(gap):
        if any(map(is_exponential, product_parts(term)[1])):
            rest = add(*(other for other in terms(gap) if other != term))
            larger, smaller = (term, neg(rest)) if product_parts(term)[0] > 0 else (rest, neg(term))
            larger, smaller = scope.simplify(larger), scope.simplify(smaller)
            if all(scope.evident(relation("gt", side, 0)) for side in (larger, smaller)):
                return scope.simplify(sub(apply("log", larger), apply("log", smaller)))
    return None


def exponentiated(gap: Node, scope: Scope) -> Node | None:
    """A number of the same sign as a rational combination of logarithms, plus a rest that has none."""
    form = linear(gap)
    logs = {atom: weight for atom, weight in form.items() if is_call(atom, "log")}
    rest = node_of(combined(form, logs, -1))
    if not logs or any(is_call(part, "log") for part in parts(rest)):
        return None
    if not all(
        abs(w.numerator) * w.denominator <= 12 and scope.evident(relation("gt", x.args[0], 0))
        for x, w in logs.items()
    ):
        return None
    above, below = (
        mul(*(power(x.args[0], abs(w)) for x, w in logs.items() if sign * w > 0)) for sign in (1, -1)
    )
    return sub(mul(above, scope.simplify(apply("exp", rest))), below)
