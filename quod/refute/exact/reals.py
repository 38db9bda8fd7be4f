"""Real numbers: a rational, or a ball that is certain to contain the number."""

from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

from flint import arb, fmpq, fmpz

from quod.refute.exact.meter import Singular, Undefined, Unknown, spend

Real: TypeAlias = Any  # fmpq or arb, and where a docstring says so an infinity

ZERO, ONE, TWO, HALF = fmpq(0), fmpq(1), fmpq(2), fmpq(1, 2)
EITHER = arb(0.5, 0.5)  # the value of a condition that the balls do not decide
MAX_BITS = 40_000  # a longer rational becomes a ball
_TOO_LARGE = "a number is too large, or too near a singularity, to be enclosed"


class Infinite:
    def __init__(self, direction: int) -> None:
        self.direction = direction

    def __neg__(self) -> "Infinite":
        return INFINITY if self.direction < 0 else MINUS_INFINITY

    def __add__(self, other: object) -> "Infinite":
        if other is self or is_real(other):
            return self
        raise Unknown("an infinite value takes part in a sum")

    def __mul__(self, other: object) -> "Infinite":
        direction = sign(other) if is_real(other) or isinstance(other, Infinite) else None
        if not direction:
            raise Unknown("an infinite value takes part in a product")
        return self if direction > 0 else -self

    def __sub__(self, other: Real) -> "Infinite":
        return self.__add__(-other)

    def __rsub__(self, other: Real) -> "Infinite":
        return (-self).__add__(other)

    def __float__(self) -> float:
        return self.direction * float("inf")

    __radd__, __rmul__ = __add__, __mul__


class LogOfZero:
    """Survives sums and factors, so that `0 log 0` is 0; any other use is singular."""

    def __add__(self, other: object) -> "LogOfZero":
        return self

    def __mul__(self, other: object) -> Real:
        if not is_real(other):
            return self.fail()
        return ZERO if sign(other) == 0 else self

    def __neg__(self) -> "LogOfZero":
        return self

    def fail(self) -> NoReturn:
        raise Singular("the logarithm of zero")

    __radd__ = __sub__ = __rsub__ = __add__
    __rmul__ = __mul__


INFINITY, MINUS_INFINITY, LOG_OF_ZERO = Infinite(1), Infinite(-1), LogOfZero()


def is_real(x: object) -> bool:
    return type(x) is fmpq or type(x) is arb


def is_whole(x: object) -> bool:
    return type(x) is fmpq and x.q == 1  # type: ignore[attr-defined]


def is_exactly(x: object, rational: Real) -> bool:
    return type(x) is fmpq and x == rational


def finite(x: Real) -> Real:
    if x is LOG_OF_ZERO:
        x.fail()
    if not is_real(x):
        raise Unknown("a number is needed where the value is infinite or not fixed")
    return x


def whole(x: Real) -> int:
    if not is_whole(x):
        raise Unknown("an index, a size or the end of a range is not a whole number")
    return int(x.p)


def settle(x: Real) -> Real:
    """A ball of radius zero becomes a rational, and an overlong rational a ball."""
    if type(x) is arb:
        if not x.is_finite():
            raise Unknown(_TOO_LARGE)
        if x.is_exact() and abs(x.man_exp()[1]) < MAX_BITS:
            return x.fmpq()
    elif type(x) is fmpq and (bits := x.height_bits()) > 256:
        spend(bits >> 6)
        if bits > MAX_BITS:
            return arb(x)
    return x


def sign(x: Real) -> int | None:
    """None where a ball does not tell. Takes infinities."""
    if type(x) is Infinite:
        return x.direction
    if x is LOG_OF_ZERO:
        x.fail()
    return 1 if x > 0 else -1 if x < 0 else 0 if x == 0 else None


def ball(low: Real, high: Real) -> Real:
    return arb(low).union(arb(high))


def to_float(x: Real) -> float:
    return float(arb(x)) if type(x) is fmpq else float(x)


def rational_near(x: float, digits: int = 12) -> Real:
    mantissa, exponent = f"{x:.{digits - 1}e}".split("e")
    return fmpq(int(mantissa.replace(".", ""))) * fmpq(10) ** (int(exponent) - digits + 1)


def simplest_between(low: Real, high: Real) -> Real:
    """The rational of least denominator in a closed interval with rational ends."""
    if low <= 0 <= high:
        return ZERO
    if high < 0:
        return -simplest_between(-high, -low)
    if low.ceil() <= high:
        return fmpq(low.ceil())
    base = low.floor()
    return base + 1 / simplest_between(1 / (high - base), 1 / (low - base))


def power(base: Real, exponent: Real) -> Real:
    if is_whole(exponent):
        return _whole_power(base, int(exponent.p))
    direction = sign(base)
    if direction == 1:
        if type(base) is fmpq and type(exponent) is fmpq and exponent.q < 64:
            degree = int(exponent.q)
            root = fmpq(base.p.root(degree), base.q.root(degree))
            if root**degree == base:
                return _whole_power(root, int(exponent.p))
        return arb(base) ** arb(exponent)
    if direction == -1 and (type(exponent) is fmpq or not exponent.contains_integer()):
        raise Undefined("a root or fractional power of a negative number")
    if direction == 0 and sign(exponent):
        return _whole_power(base, sign(exponent) or 0)
    raise Unknown("the sign of a base could not be decided")


def _whole_power(base: Real, exponent: int) -> Real:
    if exponent <= 0:
        if exponent == 0:
            return ONE
        if sign(base) == 0:
            raise Singular("a denominator is zero")
        return 1 / _whole_power(base, -exponent)
    if type(base) is fmpq:
        if base.height_bits() <= 1:
            return base ** (2 - exponent % 2)
        if base.height_bits() * exponent <= MAX_BITS:
            return base**exponent
        base = arb(base)
    if exponent.bit_length() > 4096:
        raise Unknown(_TOO_LARGE)
    if sign(base) is not None:
        return base**exponent
    reach = base.abs_upper() ** exponent
    return ball(-reach if exponent % 2 else 0, reach)


def _log(x: Real) -> Real:
    if sign(x) == -1:
        raise Undefined("the logarithm of a negative number")
    return LOG_OF_ZERO if sign(x) == 0 else arb(x).log()


def _inverse_circular(method: str) -> Callable[[Real], Real]:
    def function(x: Real) -> Real:
        if abs(x) > 1:
            raise Undefined("an inverse sine or cosine outside [-1, 1]")
        return getattr(arb(x), method)()

    return function


def _off_poles(x: Real) -> Real:
    if is_whole(x) and x <= 0:
        raise Singular("a pole of the gamma function")
    return arb(x)


def _gamma(x: Real) -> Real:
    if is_whole(x) and 0 < x < 3000:
        return fmpq(fmpz.fac_ui(int(x.p) - 1))
    spend(20)
    return _off_poles(x).gamma()


def _binomial(n: Real, k: Real) -> Real:
    if not is_whole(k):
        raise Unknown("a binomial coefficient whose lower index is not whole")
    if is_whole(n) and n >= 0:
        k = min(k, n - k)
    if k < 0:
        return ZERO
    if k > 2000:
        return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()
    spend(int(k.p))
    result = ONE
    for step in range(int(k.p)):
        result = result * (n - step) / (step + 1)
    return result


def _polygamma(order: Real, x: Real) -> Real:
    spend(100)
    if order == 0:
        return _off_poles(x).digamma()
    return (-1) ** (whole(order) + 1) * _gamma(order + 1) * arb(order + 1).zeta(_off_poles(x))


def _sign(x: Real) -> Real:
    direction = sign(x)
    return arb(0, 1) if direction is None else fmpq(direction)


def _larger(a: Real, b: Real) -> Real:
    direction = sign(a - b)
    return arb(a).max(arb(b)) if direction is None else a if direction > 0 else b


def _positive(x: Real) -> Real:
    return ONE if x > 0 else ZERO if x <= 0 else EITHER


def _zero(x: Real) -> Real:
    direction = sign(x)
    return EITHER if direction is None else ZERO if direction else ONE


def _flat(x: Real) -> Real:
    if not sign(x):
        raise Singular("a derivative at a kink or a jump")
    return ZERO


def _floor(x: Real) -> Real:
    return fmpq(x.floor()) if type(x) is fmpq else x.floor()


def _of_ball(method: str) -> Callable[[Real], Real]:
    return lambda x: getattr(arb(x), method)()


# Besides the built-in functions: 1[x > 0], 1[x = 0], and the derivative of a step at zero.
FUNCTIONS: dict[str, Callable[..., Real]] = {
    **{name: _of_ball(name) for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh", "erf")},
    "log": _log,
    "arcsin": _inverse_circular("asin"),
    "arccos": _inverse_circular("acos"),
    "arctan": _of_ball("atan"),
    "abs": abs,
    "sign": _sign,
    "max": _larger,
    "min": lambda a, b: -_larger(-a, -b),
    "floor": _floor,
    "ceil": lambda x: -_floor(-x),
    "gamma": _gamma,
    "factorial": lambda x: _gamma(x + 1),
    "digamma": lambda x: _polygamma(ZERO, x),
    "polygamma": _polygamma,
    "binomial": _binomial,
    "Phi": lambda x: (-arb(x) / arb(2).sqrt()).erfc() / 2,
    "pi": arb.pi,
    "power": power,
    "positive": _positive,
    "zero": _zero,
    "flat": _flat,
}
