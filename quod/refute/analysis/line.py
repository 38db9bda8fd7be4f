"""The least value of a term in one unknown, from a list of candidates that is certain to be complete."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from flint import arb, fmpq

from quod.refute.analysis.asymptotics import Asymptote, inside, towards
from quod.refute.analysis.pieces import KINKS, Piece, pieces
from quod.refute.analysis.roots import middle, value_at, zero_between
from quod.refute.analysis.series import one_sided_limit
from quod.refute.exact import terms
from quod.refute.exact.expansion import Expansion, as_fraction, coefficients_in
from quod.refute.exact.meter import NoValue, Singular, Undefined, Unknown, attempt
from quod.refute.exact.reals import (
    INFINITY,
    ONE,
    ZERO,
    Infinite,
    Real,
    ball,
    is_exactly,
    is_real,
    sign,
    whole,
)
from quod.refute.exact.slopes import differentiation
from quod.refute.exact.terms import Scalar, Term, Variable

SEVERAL, NONE, UNCLEAR = (
    "the optimum is reached at more than one point",
    "no point reaches the optimum",
    "unclear",
)


@dataclass(frozen=True)
class Optimum:
    value: Scalar  # the infimum
    point: tuple[Scalar, ...] = ()
    flaw: str = ""  # why `point` is not the one optimiser

    def only_point(self) -> tuple[Scalar, ...]:
        if self.flaw == UNCLEAR:
            raise Unknown("an optimiser could not be singled out")
        if self.flaw:
            raise Undefined(self.flaw)
        return self.point


def minimise_on_line(objective: Scalar, x: Variable, domain: Scalar) -> Optimum:
    lattice = [
        part
        for part in terms.subterms(domain, x.unknowns)
        if part.op == "zero" and any(inner.op == "floor" for inner in terms.subterms(part, x.unknowns))
    ]
    stretches = list(pieces(terms.substitute(domain, dict.fromkeys(lattice, ONE)), x, -INFINITY, INFINITY))
    if any(type(stretch.term) is not fmpq for stretch in stretches):
        raise Unknown("the domain of an optimum could not be cut into intervals")
    points = [stretch.high for stretch in stretches[:-1]]
    candidates: list[Optimum] = []
    for _, low, high in (stretch for stretch in stretches if stretch.term):
        if lattice:
            first, last = (whole(terms.apply(op, end)) for op, end in (("ceil", low), ("floor", high)))
            if last - first > 2000:
                raise Unknown("an optimum over too many whole numbers")
            points += map(fmpq, range(first, last + 1))
            continue
        for piece in pieces(objective, x, low, high):
            points += [piece.high] if piece.high is not high else []
            candidates += _within(piece, x)
    reached = []
    for point in {point if type(point) is fmpq else id(point): point for point in points}.values():
        admitted = terms.substitute(domain, {x: point})
        if not is_exactly(admitted, ZERO):
            with suppress(Singular):
                value = value_at(objective, x, point)
                reached.append(Optimum(value, (point,), "" if type(admitted) is fmpq else UNCLEAR))
    return _least(reached, candidates, objective, x)


def _least(reached: list[Optimum], others: list[Optimum], objective: Scalar, x: Variable) -> Optimum:
    def repeats(limit: Optimum) -> bool:
        """A limit at an end adds nothing where the end itself is a candidate with that value."""
        return limit.flaw == NONE and any(
            is_real(limit.point[0])
            and (end.point[0] is limit.point[0] or is_exactly(end.point[0] - limit.point[0], ZERO))
            and (
                is_exactly(terms.equal(end.value, limit.value), ONE)
                or _is_smooth_at(objective, x, end.point[0])
            )
            for end in reached
        )

    candidates = reached + [other for other in others if not repeats(other)]
    best = [
        a for a in candidates if not any(is_exactly(terms.greater(a.value, b.value), ONE) for b in candidates)
    ]
    if not best:
        raise Singular("an optimum over an empty domain")
    if len(best) == 1:
        return best[0]
    if all(type(candidate.value) is not arb for candidate in best):
        attained = [candidate for candidate in best if candidate.flaw != NONE]
        if len(attained) < 2:
            return attained[0] if attained else best[0]
        flaws = [candidate.flaw for candidate in attained]
        return Optimum(best[0].value, flaw=SEVERAL if SEVERAL in flaws or flaws.count("") > 1 else UNCLEAR)
    value = best[0].value
    for candidate in best[1:]:
        value = terms.apply("min", value, candidate.value)
    return Optimum(value, flaw=UNCLEAR)


def _is_smooth_at(term: Scalar, x: Variable, point: Real) -> bool:
    jumps = (part for part in terms.subterms(term, x.unknowns) if part.op in ("positive", "zero", "sign"))
    return all(sign(value_at(jump.args[0], x, point)) for jump in jumps)


def _within(piece: Piece, x: Variable) -> Iterator[Optimum]:
    """The limits at the ends, and the stationary points between them."""
    term, low, high = piece
    if any(part.op in (*KINKS, "floor", "ceil", "table") for part in terms.subterms(term, x.unknowns)):
        raise Unknown("a kink of the objective could not be located")
    inner = inside(low, high)
    if not all(is_exactly(terms.greater(b, a), ONE) for a, b in ((low, inner), (inner, high))):
        raise Unknown("two kinks of the objective could not be told apart")
    quadratic = coefficients_in(term, x, 2)
    if quadratic and all(is_exactly(c, ZERO) for c in quadratic[1:]):
        yield Optimum(quadratic[0], (inner,), SEVERAL)
        return
    for end in (low, high):
        yield Optimum(_end_value(term, x, end, inner), (end,), NONE)
    if quadratic is None:
        yield from _stationary(term, x, low, high)
    elif not is_exactly(quadratic[2], ZERO):
        vertex = terms.divide(-quadratic[1], 2 * quadratic[2])
        within = terms.greater(vertex, low) * terms.greater(high, vertex)
        if type(within) is not fmpq:
            raise Unknown("a stationary point could not be told from a kink")
        if within:
            yield Optimum(value_at(term, x, vertex), (vertex,))


def _end_value(term: Scalar, x: Variable, end: Real, inner: Real) -> Real:
    if not isinstance(end, Infinite):
        with suppress(NoValue):
            if all(
                part.op != "power" or not isinstance(part.args[1], Term)
                for part in terms.subterms(term, x.unknowns)
            ):
                return value_at(term, x, end)
    return one_sided_limit(term, x, end, inner)


def _monotone_beyond(slope: Scalar, x: Variable, end: Real, inner: Real) -> Real:
    """A rational from which on, up to the end, the slope is not zero."""
    if type(end) is arb:
        if sign(value_at(slope, x, end + (inner - end) * ball(0, 2.0**-60))):
            return middle(end + (inner - end) / 2**61)
    else:
        t = Variable(positive=True)
        path = towards(end, inner, t)
        for start in (fmpq(2**bits) for bits in (4, 8, 20, 60) if is_real(end) or 2**bits > abs(inner)):
            with suppress(Unknown):
                if Asymptote(terms.substitute(slope, {x: path}), t, start).sign():
                    return value_at(path, t, start)
    raise Unknown("the objective could not be bounded towards an end of its domain")


def _stationary(term: Scalar, x: Variable, low: Real, high: Real) -> Iterator[Optimum]:
    differentiate = differentiation(x)
    slope = differentiate(term)
    bend = differentiate(slope)
    top = slope
    with attempt(5_000):  # terms that all but cancel may do so exactly over one denominator
        top = Expansion([x]).simplified(as_fraction(slope)[0])
    pending = [tuple(_monotone_beyond(slope, x, end, inside(low, high)) for end in (low, high))]
    while pending:
        a, b = pending.pop()
        span, centre = ball(a, b), a + (b - a) * fmpq(31, 64)  # off the middle, where zeros like to be
        with suppress(Unknown):
            value_at(term, x, span)
            if sign(value_at(slope, x, span)) or sign(value_at(top, x, span)):
                continue
            curvature = value_at(bend, x, span)
            if sign(value_at(slope, x, centre) + curvature * (span - centre)):
                continue
            signs = [sign(value_at(slope, x, end)) for end in (a, b)]
            if sign(curvature) and all(signs):
                if signs == [-1, 1]:
                    point = zero_between(slope, x, a, b)
                    yield Optimum(value_at(term, x, point), (point,))
                continue
        if b - a < fmpq(1, 2**50) * max(abs(a), abs(b), fmpq(1, 2**20)):
            yield Optimum(value_at(term, x, span), (span,), UNCLEAR)
        else:
            pending += [(a, centre), (centre, b)]
