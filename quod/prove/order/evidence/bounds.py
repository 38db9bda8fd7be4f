"""An interval for a number, or for all the entries of an array, from structure and linear facts."""

from collections import Counter
from fractions import Fraction
from functools import reduce
from math import ceil, floor, inf

from quod.prove.order.evidence import structure
from quod.prove.order.evidence.facts import PICKS, Inequality, facts_about, speaks_of_entries
from quod.prove.order.evidence.intervals import (
    NONNEGATIVE,
    ON_BALLS,
    POSITIVE,
    REALS,
    UNIT,
    Interval,
    ball,
    closed,
    constant,
    enclosure,
    point,
)
from quod.prove.order.evidence.nesting import UNDER_INDICES
from quod.prove.order.evidence.wholeness import is_integer, is_whole_form
from quod.prove.order.forms import Form, combined, is_word, linear, node_of, product_parts
from quod.prove.scope import Scope, is_infinite
from quod.tables.functions import FUNCTIONS
from quod.tree import build
from quod.tree.build import ONE
from quod.tree.node import Node
from quod.tree.walk import instance

_CHAIN = 3  # how many facts one bound may combine


def bounds(node: Node, scope: Scope) -> Interval:
    if node.op == "number":
        return point(node.value)
    return scope.remember(("bounds", node), lambda: _bounds(node, scope), REALS)


def _bounds(node: Node, scope: Scope) -> Interval:
    scope.spend(2)
    if node.shape:
        return _structural(node, scope)
    form, facts = linear(node), facts_about(node, scope)
    found = _summed(form, scope)
    if found.low == found.high:
        return found
    if any(atom in facts.inequalities for atom in form):
        below = _lowest(form, facts.inequalities, _CHAIN, scope)
        above = _lowest(combined({}, form, -1), facts.inequalities, _CHAIN, scope)
        found = found.meet(below).meet(above.negated())
    if 0 in (found.low, found.high) and any(proportional(form, other) for other in facts.nonzero):
        found = found.without_zero()
    return found.whole() if is_whole_form(form, scope) else found


def proportional(form: Form, other: Form) -> bool:
    return form.keys() == other.keys() and len({form[atom] / other[atom] for atom in form}) == 1


def _summed(form: Form, scope: Scope) -> Interval:
    total = point(0)
    for atom, weight in form.items():
        total = total.plus(point(weight) if atom == ONE else _of_atom(atom, scope).scaled(weight))
    return total


def _lowest(form: Form, facts: dict[Node, tuple[Inequality, ...]], depth: int, scope: Scope) -> Interval:
    """A lower bound, by taking away multiples of facts that each cancel an atom."""
    best = _summed(form, scope)._replace(high=inf, high_open=True)
    for atom, weight in form.items() if depth else ():
        for fact, strict in facts.get(atom, ()):
            if len(fact) - (ONE in fact) < 2 or (ratio := weight / fact[atom]) < 0:
                continue
            scope.spend(3)
            slack = NONNEGATIVE if not strict else closed(1, inf) if is_whole_form(fact, scope) else POSITIVE
            rest = _lowest(combined(form, fact, -ratio), facts, depth - 1, scope)
            best = best.meet(rest.plus(slack.scaled(ratio)))
    return best


def _of_atom(atom: Node, scope: Scope) -> Interval:
    """From its structure, and the facts about it alone."""

    def stated() -> Interval:
        found, facts = REALS, facts_about(atom, scope)
        for form, strict in facts.inequalities.get(atom, ()):
            if len(form) - (ONE in form) == 1:
                found = found.meet(Interval(-form.get(ONE, 0), inf, strict).scaled(1 / form[atom]))
        if any(form.keys() == {atom} for form in facts.nonzero):
            found = found.without_zero()
        return found

    def compute() -> Interval:
        found = _structural(atom, scope).meet(stated())
        return found.whole() if is_integer(atom, scope) else found

    return scope.remember(("atom", atom), compute, REALS)


def _structural(node: Node, scope: Scope) -> Interval:
    args = node.args
    match node.op:
        case "symbol" if node.shape:
            return _of_every_entry(node, scope)
        case "constant":
            return REALS if node.name == "inf" else constant(node.name)
        case "ones" | "zeros":
            return point(int(node.op == "ones"))
        case "identity" | "indicator" | "probability":
            return UNIT
        case "add":
            return reduce(Interval.plus, (bounds(arg, scope) for arg in args))
        case "mul" | "neg" | "divide":
            return _of_product(node, scope)
        case "hadamard":
            first, second = (bounds(arg, scope) for arg in args)
            return first.raised(Fraction(2)) if args[0] == args[1] else first.times(second)
        case "power":
            return _of_power(args[0], args[1], scope)
        case "apply":
            return _of_function(node, scope)
        case "cases":
            return reduce(Interval.hull, (bounds(value, scope) for value in args[1::2]))
        case "diag":
            return bounds(args[0], scope).hull(point(0))
        case "block":
            return reduce(Interval.hull, (bounds(arg, scope) for arg in args))
        case "transpose" | "only":
            return bounds(args[-1], scope)
        case "sum" | "product" | "max_over" | "min_over" | "tabulate" | "integral":
            return UNDER_INDICES.enter(lambda: _of_range(node, scope), REALS)
        case "variance" | "rank":
            return NONNEGATIVE
        case "norm":
            return POSITIVE if structure.is_nonzero(args[0], scope) else NONNEGATIVE
        case "trace" | "det":
            return structure.sign_of_spectrum(node, scope)
        case "entry" if len(args) == 3 and args[1] == args[2]:
            return structure.definiteness(args[0], scope).meet(_of_picked(node, scope))
        case op if op in PICKS:
            return _of_picked(node, scope)
        case "diagonal":
            return structure.definiteness(args[0], scope).meet(bounds(args[0], scope))
    return REALS


def _of_picked(node: Node, scope: Scope) -> Interval:
    array = node.args[0]
    if array.op != "symbol":
        return bounds(array, scope)
    if node.shape:
        return _of_every_entry(node, scope)
    found = REALS
    for fact in facts_about(node, scope).others:
        if fact.op == "eigenvalues" and fact.args[0] == array:
            found = found.meet(structure.definiteness(fact.args[1], scope))
        elif fact.op == "singular_values" and fact.args[0] == array:
            # As many as there are columns, so that each is the root of an eigenvalue of X^T X.
            full = array.shape[0] == fact.args[1].shape[1] and structure.is_injective(fact.args[1], scope)
            found = found.meet(POSITIVE if full else NONNEGATIVE)
    return found


def _of_every_entry(array: Node, scope: Scope) -> Interval:
    """Of a symbol, or of a row, column or member of one."""
    if not speaks_of_entries(array.args[0] if array.args else array, scope):
        return REALS
    rows, columns = array.shape
    scope, row = scope.index(ONE, rows)
    scope, column = (scope, ONE) if columns == ONE else scope.index(ONE, columns)
    if array.op in ("row", "column"):
        row, column = (array.args[1], row) if array.op == "row" else (row, array.args[1])
        array = array.args[0]
    return UNDER_INDICES.enter(lambda: bounds(build.entry(array, row, column), scope), REALS)


def _of_product(node: Node, scope: Scope) -> Interval:
    if is_word(node):
        return _of_letters(node.args, scope).meet(structure.definiteness_of_word(node.args, scope))
    coefficient, numbers, arrays = product_parts(node)
    found = _of_letters(arrays, scope).scaled(coefficient)
    for factor, count in Counter(numbers).items():
        found = found.times(_power(factor, Fraction(count), scope))
    return found.meet(_of_share(numbers, scope).scaled(coefficient)) if not arrays else found


def _of_share(numbers: tuple[Node, ...], scope: Scope) -> Interval:
    """A part over its whole, such as a / (a + b), is at most 1."""
    if len(numbers) == 2:
        for part, inverse in (numbers, numbers[::-1]):
            if inverse.op == "power" and inverse.args[1] == build.MINUS_ONE and part.free & inverse.free:
                whole = inverse.args[0]
                rest = bounds(node_of(combined(linear(whole), linear(part), -1)), scope)
                return point(1).plus(rest.times(bounds(whole, scope).reciprocal()).negated())
    return REALS


def _of_letters(letters: tuple[Node, ...], scope: Scope) -> Interval:
    found = point(1)
    for position, letter in enumerate(letters):
        found = found.times(bounds(letter, scope))
        if found == REALS:
            break
        if position:
            found = found.times(bounds(letter.shape[0], scope).meet(closed(1, inf)))
    return found


def _power(base: Node, exponent: Fraction, scope: Scope) -> Interval:
    found = bounds(base, scope)
    if exponent == 1:
        return found
    found = found.raised(exponent)
    return found.without_zero() if not found.low and scope.evident(build.relation("ne", base, 0)) else found


def _of_power(base: Node, exponent: Node, scope: Scope) -> Interval:
    exponents, bases = bounds(exponent, scope), bounds(base, scope)
    if exponents.low == exponents.high:
        return _power(base, Fraction(exponents.low), scope)
    if bases.low < 0:
        size = _general_power(bases.magnitude(), exponents)
        return size if is_integer(build.divide(exponent, 2), scope) else size.hull(size.negated())
    return _general_power(bases, exponents)


def _general_power(bases: Interval, exponents: Interval) -> Interval:
    found = bases.through(ON_BALLS["log"]).times(exponents).through(ON_BALLS["exp"]).meet(POSITIVE)
    if bases.positive:
        return found
    return found.hull(point(0) if exponents.positive else UNIT)


def _of_function(node: Node, scope: Scope) -> Interval:
    name, function = node.name, FUNCTIONS[node.name]
    x, *others = (bounds(arg, scope) for arg in node.args)
    found = REALS
    match name:
        case "max":
            return reduce(Interval.larger, others, x)
        case "min":
            return reduce(Interval.larger, map(Interval.negated, others), x.negated()).negated()
        case "abs":
            nonzero = not node.shape and scope.evident(build.relation("ne", node.args[0], 0))
            return x.magnitude().without_zero() if nonzero else x.magnitude()
        case "sign":
            return closed(1 if x.positive else -int(x.low < 0), -1 if x.negative else int(x.high > 0))
        case "floor" | "ceil":
            rounded = floor if name == "floor" else ceil
            return closed(*(end if abs(end) == inf else rounded(end) for end in x[:2]))
        case "gamma" | "factorial":
            return POSITIVE if x.plus(point(int(name == "factorial"))).positive else REALS
        case "binomial" if not node.shape and x.low >= 0:
            if bounds(build.sub(*node.args), scope).low >= 0:
                return closed(int(others[0].low >= 0), inf)
            return NONNEGATIVE if is_integer(node.args[0], scope) else REALS
        case "sin" | "cos" if not node.shape:
            found = _of_wave(name, node.args[0], x, scope)
        case "arccos":
            found = x.negated().through(lambda value: (-value).acos())
        case _ if function.direction == "increasing":
            found = x.through(ON_BALLS[name])
    low = -inf if function.low is None else bounds(function.low, scope).low
    high = inf if function.high is None else bounds(function.high, scope).high
    return found.meet(closed(low, high) if function.attains else Interval(low, high))


def _of_wave(name: str, angle: Node, angles: Interval, scope: Scope) -> Interval:
    """The sine has the sign of its angle within half a turn of zero."""
    if inf in (-angles.low, angles.high):
        return REALS
    found = enclosure(ON_BALLS[name](ball(angles.low).union(ball(angles.high))))
    angle = angle if name == "sin" else build.add(angle, build.divide(build.PI, 2))
    for sign in (1, -1):
        signed = build.mul(sign, angle)
        margin = bounds(signed, scope).hull(bounds(build.sub(build.PI, signed), scope))
        if margin.low >= 0:
            return found.meet((POSITIVE if margin.positive else NONNEGATIVE).scaled(sign))
    return found


def _of_range(node: Node, scope: Scope) -> Interval:
    low, high = node.args[1:3]
    endless = is_infinite(low) or is_infinite(high)
    length = POSITIVE if endless else bounds(build.sub(high, low), scope)
    if node.op == "integral":
        if length.low < 0 or low == build.INFINITY or (is_infinite(high) and high != build.INFINITY):
            return REALS
        inner, variable = scope.index(low, high, integer=False)
        return bounds(instance(node, variable), inner).times(length)
    inner, _, body = scope.inside(node)
    each = bounds(body, inner)
    count = length.plus(point(1)).larger(point(0))
    if node.op == "sum":
        return each.times(count)
    if node.op == "product":
        found = _general_power(each, count) if each.low >= 0 else REALS
        return found.hull(point(0)) if endless else found
    return each
