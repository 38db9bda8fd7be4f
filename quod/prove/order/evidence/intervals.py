"""Intervals with rational ends, open or closed. Each operation encloses its values where it is defined."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor, inf
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

End = Any  # an int or a Fraction, or an infinite float
_BITS = 300  # longer ends are rounded outwards
_HUGE = 2**_BITS
_PRECISION = 64


class Interval(NamedTuple):
    low: End = -inf
    high: End = inf
    low_open: bool = True
    high_open: bool = True

    @property
    def positive(self) -> bool:
        return bool(self.low > 0 or (self.low == 0 and self.low_open))

    @property
    def negative(self) -> bool:
        return bool(self.high < 0 or (self.high == 0 and self.high_open))

    @property
    def nonzero(self) -> bool:
        return self.positive or self.negative

    def negated(self) -> "Interval":
        return Interval(-self.high, -self.low, self.high_open, self.low_open)

    def plus(self, other: "Interval") -> "Interval":
        return Interval(
            -inf if -inf in (self.low, other.low) else self.low + other.low,
            inf if inf in (self.high, other.high) else self.high + other.high,
            self.low_open or other.low_open,
            self.high_open or other.high_open,
        )

    def times(self, other: "Interval") -> "Interval":
        corners = [_corner(a, b) for a in self._ends() for b in other._ends()]
        low, low_open = min(corners)
        high, high_closed = max((value, not is_open) for value, is_open in corners)
        return Interval(low, high, low_open, not high_closed)._shortened()

    def scaled(self, weight: End) -> "Interval":
        return self if weight == 1 else self.negated() if weight == -1 else self.times(point(weight))

    def meet(self, other: "Interval") -> "Interval":
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not high_closed)

    def hull(self, other: "Interval") -> "Interval":
        low, low_open = min((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = max((self.high, not self.high_open), (other.high, not other.high_open))
        return Interval(low, high, low_open, not high_closed)

    def larger(self, other: "Interval") -> "Interval":
        """Of the maximum of two numbers."""
        below, above = self.meet(other), self.hull(other)
        return Interval(below.low, above.high, below.low_open, above.high_open)

    def magnitude(self) -> "Interval":
        return self.larger(self.negated()).meet(NONNEGATIVE)

    def without_zero(self) -> "Interval":
        return Interval(self.low, self.high, self.low_open or not self.low, self.high_open or not self.high)

    def interior(self) -> "Interval":
        return Interval(self.low, self.high)

    def whole(self) -> "Interval":
        """Of an integer in this interval."""
        low = self.low if self.low == -inf else floor(self.low) + 1 if self.low_open else ceil(self.low)
        high = self.high if self.high == inf else ceil(self.high) - 1 if self.high_open else floor(self.high)
        return closed(low, high)

    def reciprocal(self) -> "Interval":
        if self.low < 0:
            return self.negated().reciprocal().negated() if self.high <= 0 else REALS
        if self.high <= 0:
            return REALS
        low = 0 if self.high == inf else 1 / Fraction(self.high)
        high = 1 / Fraction(self.low) if self.low else inf
        return Interval(low, high, self.high_open, self.low_open or not self.low)

    def raised(self, exponent: Fraction) -> "Interval":
        if exponent <= 0:
            return self.raised(-exponent).reciprocal() if exponent else point(1)
        if exponent.denominator == 1 and exponent % 2 and self.low < 0:
            size = self.magnitude().raised(exponent)
            return size.negated() if self.high <= 0 else size.hull(size.negated())
        base = self.magnitude() if exponent.denominator == 1 else self.meet(NONNEGATIVE)
        if base.high <= 0:
            return point(0)
        if exponent.denominator == 1 and exponent < 20:
            return base._replace(
                low=base.low**exponent.numerator, high=_raised(base.high, exponent)
            )._shortened()
        powers = base.through(lambda x: x ** ball(exponent) if x != 0 else x)
        return powers.meet(POSITIVE if base.positive else NONNEGATIVE)

    def through(self, increasing: Callable[[Any], Any]) -> "Interval":
        """The image under a strictly increasing function of balls."""
        with ctx.workprec(_PRECISION):
            low = -inf if self.low == -inf else enclosure(increasing(ball(self.low))).low
            high = inf if self.high == inf else enclosure(increasing(ball(self.high))).high
        return Interval(low, high, self.low_open or low == -inf, self.high_open or high == inf)

    def _ends(self) -> tuple[tuple[End, bool], tuple[End, bool]]:
        return (self.low, self.low_open), (self.high, self.high_open)

    def _shortened(self) -> "Interval":
        if _short(self.low) and _short(self.high):
            return self
        wider = self.through(lambda x: x + 0)
        return (
            wider.meet(POSITIVE)
            if self.positive
            else wider.meet(POSITIVE.negated())
            if self.negative
            else wider
        )


def point(value: End) -> Interval:
    return Interval(value, value, False, False)


def closed(low: End, high: End) -> Interval:
    return Interval(low, high, low == -inf, high == inf)


REALS, POSITIVE, NONNEGATIVE, UNIT = Interval(), Interval(0), closed(0, inf), closed(0, 1)


def _raised(end: End, exponent: Fraction) -> End:
    return end if end == inf else end**exponent.numerator


def _short(end: End) -> bool:
    return isinstance(end, float) or max(abs(end.numerator), end.denominator) <= _HUGE


def _corner(first: tuple[End, bool], second: tuple[End, bool]) -> tuple[End, bool]:
    (a, a_open), (b, b_open) = first, second
    if not a or not b:
        return 0, (bool(a) or a_open) and (bool(b) or b_open)
    if isinstance(a, float) or isinstance(b, float):
        return (inf if (a > 0) == (b > 0) else -inf), True
    return a * b, a_open or b_open


def ball(value: End) -> Any:
    return arb(fmpq(value.numerator, value.denominator))


def _at_most(exact: Any) -> End:
    """A short rational that does not exceed a ball of no width."""
    mantissa, exponent = map(int, exact.man_exp())
    size = mantissa.bit_length() + exponent
    if size > _BITS:
        return _HUGE if mantissa > 0 else -inf
    if size < -_BITS // 2:
        return 0 if mantissa > 0 else Fraction(-1, 2 ** (_BITS // 2))
    return mantissa * Fraction(2) ** exponent


def enclosure(value: Any) -> Interval:
    return closed(_at_most(value.lower()), -_at_most((-value).lower())) if value.is_finite() else REALS


@lru_cache(maxsize=2)
def constant(name: str) -> Interval:
    with ctx.workprec(_PRECISION):
        return enclosure(arb.pi() if name == "pi" else arb.const_e())


# The table's functions on balls. Outside its domain each gives a ball that is not finite.
ON_BALLS: dict[str, Callable[[Any], Any]] = {
    "exp": arb.exp, "log": arb.log, "sin": arb.sin, "cos": arb.cos, "tan": arb.tan, "arcsin": arb.asin,
    "arccos": arb.acos, "arctan": arb.atan, "sinh": arb.sinh, "cosh": arb.cosh, "tanh": arb.tanh,
    "abs": abs, "sign": arb.sgn, "floor": arb.floor, "ceil": arb.ceil, "gamma": arb.gamma,
    "digamma": arb.digamma, "erf": arb.erf, "Phi": lambda x: (-x / arb(2).sqrt()).erfc() / 2,
}  # fmt: skip
