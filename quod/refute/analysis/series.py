"""Limits, series, and sums too long to add up."""

from contextlib import suppress
from itertools import pairwise

from flint import arb, fmpq, fmpq_poly

from quod.refute.analysis.asymptotics import Asymptote, towards
from quod.refute.analysis.pieces import pieces
from quod.refute.analysis.roots import value_at
from quod.refute.exact import terms
from quod.refute.exact.expansion import coefficients_in
from quod.refute.exact.meter import NoValue, Undefined, Unknown, attempt, meter
from quod.refute.exact.reals import (
    INFINITY,
    ONE,
    TWO,
    ZERO,
    Infinite,
    Real,
    ball,
    is_exactly,
    is_real,
    is_whole,
    sign,
    whole,
)
from quod.refute.exact.slopes import differentiate
from quod.refute.exact.terms import Deferred, Scalar, Term, Variable, unknowns_of

_TOLERANCE = 1e-13
_FAR = fmpq(2**120)


def limit(term: Scalar, x: Variable, point: Scalar, side: str) -> Scalar:
    if isinstance(point, Term) or not unknowns_of(term) <= {x}:
        return Deferred((term, point), [x], lambda term, point: limit(term, x, point, side))
    if isinstance(point, Infinite):
        # A power of a negative number makes it a sequence, whose even and odd terms are taken apart.
        halves = _by_parity(term, x, 0) if point is INFINITY and _alternating(term, x) else [term]
        try:
            found = [one_sided_limit(half, x, point, ONE * point.direction) for half in halves]
        except Undefined as error:
            raise Unknown(f"a limit of something that is undefined far out: {error}") from error
        return _common(found, "the limits of the even and the odd terms differ")
    found = []
    for step in {"+": [ONE], "-": [-ONE], "": [ONE, -ONE]}[side]:
        with suppress(Undefined):  # a limit is taken within the domain
            found.append(one_sided_limit(term, x, point, point + step))
    if not found:
        raise Unknown("a limit of something that is undefined near the point")
    return _common(found, "the limits from the left and the right differ")


def _common(found: list[Real], otherwise: str) -> Real:
    if is_exactly(terms.equal(found[0], found[-1]), ZERO):
        raise Undefined(otherwise)
    return found[0] if found[0] is found[-1] or type(found[0]) is type(found[-1]) is fmpq else ball(*found)


def one_sided_limit(term: Scalar, x: Variable, end: Real, inner: Real) -> Real:
    t = Variable(positive=True)
    along = terms.substitute(term, {x: towards(end, inner, t)})
    with attempt(100_000):
        return Asymptote(along, t, _FAR).limit()
    return _extrapolated([value_at(along, t, fmpq(2**bits)) for bits in range(4, 12)])


def _extrapolated(values: list[Real]) -> Real:
    """Richardson's estimate of where values at doubling arguments are heading."""
    meter().estimated = True
    values = list(map(arb, values))
    if abs(values[-1] - values[-2]) < _TOLERANCE and not abs(values[-1] - values[-2]) > abs(
        values[-2] - values[-3]
    ):
        return values[-1] + arb(0, _TOLERANCE)
    steps = [abs(b - a) for a, b in pairwise(values[-4:])]
    if not all(later < earlier for earlier, later in pairwise(steps)):
        raise Unknown("a limit or series does not settle soon enough to be estimated")
    for order in range(1, len(values) - 1):
        values = [(2**order * b - a) / (2**order - 1) for a, b in pairwise(values)]
    return values[1] + arb(0, 8) * (abs(values[1] - values[0]) + _TOLERANCE)


def long_sum(term: Scalar, k: Variable, first: Scalar, last: Scalar) -> Scalar:
    """From `first` to `last`, which may be infinite or depend on other unknowns."""
    if first is -INFINITY:
        mirrored = terms.substitute(term, {k: -k})
        if last is INFINITY:
            return long_sum(mirrored, k, ONE, last) + long_sum(term, k, ZERO, last)
        return long_sum(mirrored, k, -last, INFINITY)
    if last is not INFINITY:
        for end in (first, last):
            if not isinstance(end, Term):
                whole(end)
        with attempt(20_000):
            return _polynomial_sum(term, k, first, last)
    if last is INFINITY and is_whole(first):
        # Past its last kink the term is simpler, and often zero.
        *_, (tail, cut, _) = pieces(term, k, first - ONE, INFINITY)
        if type(cut) is fmpq and first <= cut < first + 200:
            head = [terms.substitute(term, {k: fmpq(j)}) for j in range(whole(first), int(cut.floor()) + 1)]
            rest = ZERO if is_exactly(tail, ZERO) else long_sum(tail, k, first + len(head), last)
            return terms.total([*head, rest])
    if isinstance(first, Term) or isinstance(last, Term) or not unknowns_of(term) <= {k}:
        return _deferred(term, k, first, last)
    if last is not INFINITY and last - first < 5000:
        return _partial(term, k, whole(first), whole(last))
    if last is INFINITY and _alternating(term, k):
        return _paired(term, k, whole(first))
    return _with_tail(term, k, whole(first), last)


def _deferred(term: Scalar, k: Variable, first: Scalar, last: Scalar) -> Scalar:
    def slope(unknown: Variable) -> Scalar:
        if unknown in unknowns_of(first) | unknowns_of(last):
            raise Unknown("a derivative by the end of a sum")
        meter().estimated = True  # term by term, which a series need not allow
        return long_sum(differentiate(term, unknown), k, first, last)

    return Deferred((term, first, last), [k], lambda term, first, last: long_sum(term, k, first, last), slope)


def _partial(term: Scalar, k: Variable, first: int, last: int) -> Real:
    values = [value_at(term, k, fmpq(index)) for index in range(first, last + 1)]
    return terms.total(map(arb, values) if len(values) > 100 else values)


def _polynomial_sum(term: Scalar, k: Variable, first: Scalar, last: Scalar) -> Scalar:
    coefficients = coefficients_in(term, k, 30)
    if coefficients is None:
        raise Unknown("not a polynomial")
    parts = [
        c * b * (terms.power(last + ONE, j) - terms.power(first, j)) * fmpq(1, degree + 1)
        for degree, c in enumerate(coefficients)
        if not is_exactly(c, ZERO)
        for j, b in enumerate(fmpq_poly.bernoulli_poly(degree + 1).coeffs())
    ]
    return terms.select(terms.greater(first, last), lambda: ZERO, lambda: terms.total(parts))


def _alternating(term: Scalar, k: Variable) -> list[Term]:
    parts = terms.subterms(term, k.unknowns)
    return [part for part in parts if part.op == "power" and is_real(part.args[0]) and part.args[0] < 0]


def _by_parity(term: Scalar, k: Variable, first: int) -> list[Scalar]:
    """The terms at `first + 2k` and at the next index, free of powers of negative numbers."""
    halves = []
    for offset in (first, first + 1):
        signs = {}
        for part in _alternating(term, k):
            line = coefficients_in(part.args[1], k, 1)
            if line is None or not all(map(is_whole, line)):
                raise Unknown("a fractional power of a negative number in a series")
            signs[part] = terms.power(-ONE, line[0] + line[1] * offset) * terms.power(
                -part.args[0], part.args[1]
            )
        halves.append(terms.substitute(terms.substitute(term, signs), {k: TWO * k + offset}))
    return halves


def _paired(term: Scalar, k: Variable, first: int) -> Real:
    halves = _by_parity(term, k, first)
    remaining = sign(Asymptote(halves[0], k, _FAR).limit())
    if remaining:
        raise Undefined("the series diverges")
    if remaining is None:
        raise Unknown("the terms of a series may not tend to zero")
    return _with_tail(terms.total(halves), k, 0, INFINITY)


def _with_tail(term: Scalar, k: Variable, first: int, last: Real) -> Real:
    reach, tail = 0, None
    for start in (max(first, 0) + length for length in (40, 300, 2000)):
        with suppress(NoValue):
            reach, tail = start, Asymptote(term, k, fmpq(start)).tail(True, last)
            if isinstance(tail, Infinite):
                _partial(term, k, first, first + 20)  # a singular term is a proviso
                return tail
            if arb(tail).rad() < _TOLERANCE:
                break
    if tail is not None:
        return _partial(term, k, first, reach) + tail
    if last is not INFINITY:
        raise Unknown(f"a sum of {last - first + 1} terms is too long to add up")
    sums = [_partial(term, k, first, first + 7)]
    for length in (8, 16, 32, 64, 128, 256):
        sums.append(sums[-1] + _partial(term, k, first + length, first + 2 * length - 1))
    return _extrapolated(sums)
