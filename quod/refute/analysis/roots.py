"""Enclosing a zero of a continuous term between two points where its signs differ."""

from flint import arb, fmpq

from quod.refute.exact.meter import Unknown
from quod.refute.exact.reals import Real, ball, finite, sign, simplest_between
from quod.refute.exact.terms import Scalar, Variable, substitute

_WIDTH = fmpq(1, 2**130)


def value_at(term: Scalar, x: Variable, point: Real) -> Real:
    return finite(substitute(term, {x: point}))


def middle(x: Real) -> Real:
    return arb(x).mid().fmpq()


def zero_between(term: Scalar, x: Variable, low: Real, high: Real, width: Real = _WIDTH) -> Real:
    """By false position, halving a stale end's value. The term has opposite signs at the ends of a ball."""
    at_low, at_high = value_at(term, x, low), value_at(term, x, high)
    width *= max(abs(low), abs(high))
    stale = 0
    for step in range(200):
        if high - low <= width:
            break
        guess = middle((low * at_high - high * at_low) / (at_high - at_low)) if step % 4 < 3 else low
        if not low < guess < high:
            guess = (low + high) / 2
        value = value_at(term, x, guess)
        if not sign(value):
            near = [guess - width, guess + width]
            if [sign(value_at(term, x, end)) for end in near] == [sign(at_low), sign(at_high)]:
                low, high = near
            break
        if sign(value) == sign(at_low):
            low, at_low, at_high, stale = guess, value, at_high / 2 if stale == 1 else at_high, 1
        else:
            high, at_high, at_low, stale = guess, value, at_low / 2 if stale == -1 else at_low, -1
    if high - low > width * 2**64:
        raise Unknown("a zero could not be narrowed down")
    simple = simplest_between(low, high)
    return simple if simple.height_bits() < 40 and sign(value_at(term, x, simple)) == 0 else ball(low, high)
