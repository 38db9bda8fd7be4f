"""Integrals of terms: piece by piece, in closed form for powers times exponentials, else by quadrature."""

from collections.abc import Callable

from flint import fmpq

from quod.refute.analysis.pieces import Piece, is_continuous, pieces
from quod.refute.analysis.quadrature import add_up, quadrature
from quod.refute.exact import terms
from quod.refute.exact.expansion import Expansion, Factors, base_of, coefficients_in
from quod.refute.exact.meter import Divergent, Undefined, Unknown, attempt, meter
from quod.refute.exact.reals import (
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Infinite,
    Real,
    is_exactly,
    is_real,
    is_whole,
    sign,
)
from quod.refute.exact.slopes import differentiate
from quod.refute.exact.terms import Deferred, Scalar, Term, Variable, apply, divide, power, unknowns_of

_NO_FORM = "no closed form"


def integrate(term: Scalar, x: Variable, low: Scalar, high: Scalar) -> Scalar:
    try:
        return terms.select(
            terms.greater(low, high),
            lambda: -integrate_up(term, x, high, low),
            lambda: integrate_up(term, x, low, high),
        )
    except Divergent:
        raise
    except Undefined as error:
        raise Unknown(f"an integrand is undefined: {error}") from error


def integrate_up(term: Scalar, x: Variable, low: Scalar, high: Scalar) -> Scalar:
    """Where `low` is known not to be above `high`."""
    if low is high or is_exactly(terms.equal(low, high), ONE):
        return ZERO
    parts = (part for piece in pieces(term, x, low, high) for part in _between_poles(piece, x))
    return add_up([_over_piece(part, x) for part in parts])


def _between_poles(piece: Piece, x: Variable) -> list[Piece]:
    """An integral may be improper only at its ends."""
    term, low, high = piece
    powers = (part.args for part in terms.subterms(term, x.unknowns) if part.op == "power")
    for base in (base for base, k in powers if is_real(k) and k < 0 and base.unknowns == x.unknowns):
        line = coefficients_in(base.args[0] if base.op in ("power", "abs") else base, x, 1)
        if line and all(type(c) is fmpq for c in line) and line[1]:
            pole = -line[0] / line[1]
            if is_exactly(terms.greater(pole, low) * terms.greater(high, pole), ONE):
                return _between_poles(Piece(term, low, pole), x) + _between_poles(Piece(term, pole, high), x)
    return [piece]


def _over_piece(piece: Piece, x: Variable) -> Scalar:
    term, low, high = piece
    with attempt(60_000):
        monomials = Expansion([x]).monomials(term)
        return terms.total([c * _closed_form(factors, x, low, high) for c, factors in monomials])
    if unknowns_of(term) <= {x} and not isinstance(low, Term) and not isinstance(high, Term):
        return quadrature(term, x, low, high)

    def slope(unknown: Variable) -> Scalar:
        """Leibniz's rule, which is certain for a continuous integrand on a bounded range."""
        if not is_continuous(term, unknown):
            raise Unknown("the derivative of an integral whose integrand jumps")
        inner = differentiate(term, unknown)
        if not is_exactly(inner, ZERO) and (isinstance(low, Infinite) or isinstance(high, Infinite)):
            meter().estimated = True
        moving = [(end, side) for end, side in ((high, ONE), (low, -ONE)) if unknown in unknowns_of(end)]
        edges = (
            side * terms.substitute(term, {x: end}) * differentiate(end, unknown) for end, side in moving
        )
        return integrate_up(inner, x, low, high) + terms.total(edges)

    return Deferred(piece, [x], lambda term, low, high: integrate_up(term, x, low, high), slope)


def _closed_form(factors: Factors, x: Variable, low: Scalar, high: Scalar) -> Scalar:
    """Of x^k exp(a x^2 + b x + c)."""
    k = sum((times for atom, times in factors if base_of(atom) is x), ZERO)
    if any(atom.op != "exp" and base_of(atom) is not x for atom, _ in factors):
        raise Unknown(_NO_FORM)
    exponent = coefficients_in(terms.total(t * atom.args[0] for atom, t in factors if atom.op == "exp"), x, 2)
    natural = is_whole(k) and 0 <= k < 200
    if exponent is None or not (natural or (is_real(low) and low >= 0)):
        raise Unknown(_NO_FORM)
    c, b, a = exponent
    if is_exactly(a, ZERO) and is_exactly(b, ZERO):
        return apply("exp", c) * (_power_primitive(k, high) - _power_primitive(k, low))
    if not natural:
        if not (is_exactly(a, ZERO) and is_exactly(low, ZERO) and high is INFINITY and k > -1):
            raise Unknown(_NO_FORM)
        return _if_negative(b, lambda: apply("exp", c) * apply("gamma", k + 1) * power(-b, -k - 1))
    if is_exactly(a, ZERO):
        return _exponential_primitive(int(k.p), b, c, high) - _exponential_primitive(int(k.p), b, c, low)
    return _if_negative(a, lambda: _gaussian_integral(int(k.p), a, b, c, low, high))


def _if_negative(rate: Scalar, value: Callable[[], Scalar]) -> Scalar:
    if is_real(rate) and not rate < 0:
        raise Unknown(_NO_FORM)
    return terms.select(terms.greater(ZERO, rate), value, terms.undefined)


def _power_primitive(k: Real, end: Scalar) -> Scalar:
    if isinstance(end, Infinite):
        return ZERO if k < -1 else INFINITY if end is INFINITY or k.p % 2 else -INFINITY
    if k <= -1 and is_exactly(end, ZERO):
        return -INFINITY
    return apply("log", end) if k == -1 else divide(power(end, k + 1), k + 1)


def _exponential_primitive(k: int, b: Scalar, c: Scalar, end: Scalar) -> Scalar:
    if isinstance(end, Infinite):
        if is_real(b) and sign(b) == end.direction:
            return INFINITY * fmpq(end.direction ** (k + 1))
        return _if_negative(b * fmpq(end.direction), lambda: ZERO)
    factor = ZERO
    for order in range(k + 1):
        factor = divide(power(end, order) - order * factor, b)
    return factor * apply("exp", b * end + c)


def _gaussian_integral(k: int, a: Scalar, b: Scalar, c: Scalar, low: Scalar, high: Scalar) -> Scalar:
    centre = divide(-HALF * b, a)

    def mass_below(end: Scalar, side: Real) -> Scalar:
        if isinstance(end, Infinite):
            return ONE if end.direction == side else ZERO
        return apply("Phi", side * (end - centre) * terms.square_root(-2 * a))

    def edge(order: int, end: Scalar) -> Scalar:
        return (
            ZERO if isinstance(end, Infinite) else power(end, order) * apply("exp", (a * end + b) * end + c)
        )

    side = -ONE if high is INFINITY else ONE  # a far tail is then a small number, not a difference
    mass = side * (mass_below(high, side) - mass_below(low, side))
    before, current = (
        ZERO,
        mass * apply("exp", c + HALF * b * centre) * terms.square_root(divide(apply("pi"), -a)),
    )
    for order in range(k):
        before, current = (
            current,
            divide(edge(order, high) - edge(order, low) - order * before - b * current, 2 * a),
        )
    return current
