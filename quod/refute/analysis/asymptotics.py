"""A term in t as a short sum of scales, with balls for coefficients that hold for every t past a start.

One expansion gives a limit, the sign far out, and bounds on the tail of an integral or a series. A scale is
exp(sum of c t^p log(t)^q), with log log t under the key (0, 0); so t^a has the one coefficient a, at (0, 1).
"""

from collections.abc import Callable
from functools import reduce
from math import factorial
from typing import Any, TypeAlias

from flint import arb, fmpq

from quod.refute.exact import reals, terms
from quod.refute.exact.meter import Undefined, Unknown, spend
from quod.refute.exact.reals import EITHER, HALF, INFINITY, ONE, TWO, ZERO, Real, ball, settle, sign
from quod.refute.exact.slopes import differentiation, normal_density
from quod.refute.exact.terms import Scalar, Variable, apply

Key: TypeAlias = tuple[Real, Real]
Scale: TypeAlias = tuple[tuple[Key, Real], ...]  # fastest first
Series: TypeAlias = list[tuple[Scale, Real]]  # largest first

_POWER, _LOG_POWER = (ZERO, ONE), (ZERO, ZERO)
_LENGTH, _ORDER = 6, 4
_UNCLEAR = "the behaviour at an end of the range could not be bounded"


def _scale(parts: dict[Key, Real]) -> Scale:
    kept = [(key, settle(c)) for key, c in parts.items() if sign(c) != 0]
    return tuple(sorted(kept, key=lambda part: part[0], reverse=True))


def _times(first: Scale, second: Scale) -> Scale:
    parts = dict(first)
    for key, c in second:
        parts[key] = parts[key] + c if key in parts else c
    return _scale(parts)


def _over(first: Scale, second: Scale) -> Scale:
    parts = dict(first)
    for key, c in second:
        parts[key] = ZERO if parts.get(key) is c else parts.get(key, ZERO) - c
    return _scale(parts)


def _growth(scale: Scale) -> int:
    direction = sign(scale[0][1]) if scale else 0
    if direction is None:
        raise Unknown(_UNCLEAR)
    return direction


def _power_of_t(exponent: Real) -> Scale:
    return _scale({_POWER: exponent})


def _constant(value: Real) -> Series:
    return [] if sign(reals.finite(value)) == 0 else [((), value)]


def _scaled(series: Series, factor: Real) -> Series:
    return [(scale, settle(c * factor)) for scale, c in series] if sign(factor) != 0 else []


class Asymptote:
    """A term for t >= start, which is at least 16."""

    def __init__(self, term: Scalar, t: Variable, start: Real) -> None:
        self._start = arb(start)
        self._series: Series = terms.interpret(term, {t: [(_power_of_t(ONE), ONE)]}, self._operation)

    def sign(self) -> int:
        return self._sign(self._series)

    def limit(self) -> Real:
        """May be infinite."""
        if self._series and _growth(self._series[0][0]) > 0:
            return INFINITY * fmpq(self.sign())
        return next((c for scale, c in self._series if not scale), ZERO)

    def tail(self, discrete: bool, end: Real = INFINITY) -> Real:
        """The integral from the start to the end, or the sum over the whole numbers after the start."""
        if end is INFINITY and self._series and _growth(_times(self._series[0][0], _power_of_t(ONE))) >= 0:
            return INFINITY * fmpq(self.sign())
        return terms.total(c * self._tail(scale, discrete, end) for scale, c in self._series)

    def _tail(self, scale: Scale, discrete: bool, end: Real) -> Real:
        start, exponent = self._start, dict(scale).get(_POWER, ZERO)
        if all(key == _POWER for key, _ in scale) and type(exponent) is fmpq:

            def beyond(x: Real) -> Real:
                if x is INFINITY:
                    return ZERO
                if discrete:
                    return -arb(x + 1).digamma() if exponent == -1 else arb(-exponent).zeta(arb(x + 1))
                return -arb(x).log() if exponent == -1 else -(arb(x) ** (exponent + 1)) / (exponent + 1)

            return beyond(start) - beyond(end)
        # Below a multiple of t^-(1 + excess), whose sum is below its integral.
        excess = (-1 - arb(exponent).upper()) / 2 if scale[0][0] == _POWER else arb(1)
        if not excess > 0:
            raise Unknown(_UNCLEAR)
        return self._range(_times(scale, _power_of_t(1 + excess))) * start**-excess / excess

    def _size(self, key: Key) -> Real:
        log = self._start.log()
        return log.log() if key == _LOG_POWER else self._start ** key[0] * log ** key[1]

    def _range(self, scale: Scale) -> Real:
        """A ball around the values of a scale that does not grow."""
        if not scale:
            return ONE
        spend(20 * len(scale))
        lead, rate = scale[0]
        for key, c in scale[1:]:
            p, q = (a - b for a, b in zip(_POWER if key == _LOG_POWER else key, lead, strict=True))
            if q > 0 and not q <= -p * self._start.log():  # the ratio to the lead must be falling already
                raise Unknown(_UNCLEAR)
            rate = rate + c * ball(0, self._size(key) / self._size(lead))
        if not rate < 0:
            raise Unknown(_UNCLEAR)
        return ball(0, (arb(rate).upper() * self._size(lead)).upper().exp())

    def _factor(self, series: Series) -> Real:
        """The series divided by its leading scale."""
        return terms.total(c * self._range(_over(scale, series[0][0])) for scale, c in series)

    def _sign(self, series: Series) -> int:
        direction = sign(self._factor(series))
        if direction is None:
            raise Unknown(_UNCLEAR)
        return direction

    def _sum(self, *parts: Series) -> Series:
        result: Series = []
        for scale, c in (item for part in parts for item in part):
            self._insert(result, scale, c)
        if len(result) > _LENGTH:
            result[_LENGTH - 1 :] = [(result[_LENGTH - 1][0], self._factor(result[_LENGTH - 1 :]))]
        return result

    def _insert(self, series: Series, scale: Scale, c: Real) -> None:
        for place, (other, d) in enumerate(series):
            spend(12)
            ratio = _over(scale, other)
            if not ratio:
                series[place : place + 1] = [(other, settle(c + d))] if sign(c + d) != 0 else []
                return
            if sign(ratio[0][1]) is None:  # too close to order, so both go under a scale above them
                above = _scale({key: arb(size).abs_upper() for key, size in ratio})
                del series[place]
                self._insert(series, _times(other, above), c * EITHER + d * EITHER)
                return
            if _growth(ratio) > 0:
                series.insert(place, (scale, c))
                return
        series.append((scale, c))

    def _product(self, first: Series, second: Series) -> Series:
        return self._sum([(_times(a, b), settle(c * d)) for a, c in first for b, d in second])

    def _taylor(self, function: Callable[[Scalar], Scalar], series: Series) -> Series:
        """Of a smooth function of a bounded series, with Lagrange's remainder."""
        if series and _growth(series[0][0]) > 0:
            raise Unknown(_UNCLEAR)
        centre = next((c for scale, c in series if not scale), ZERO)
        small = [(scale, c) for scale, c in series if scale]
        if not small:
            return _constant(function(centre))
        x = Variable()
        slope, derivative = differentiation(x), function(x)
        around = centre + EITHER * terms.total(c * self._range(scale) for scale, c in small)
        parts, raised = [], _constant(ONE)
        for order in range(_ORDER + 1):
            value = reals.finite(terms.substitute(derivative, {x: centre if order < _ORDER else around}))
            parts.append(_scaled(raised, value / factorial(order)))
            if order < _ORDER:
                derivative, raised = slope(derivative), self._product(raised, small)
        return self._sum(*parts)

    def _relative(self, series: Series) -> Series:
        return [(_over(scale, series[0][0]), c) for scale, c in series]

    def _exp(self, series: Series) -> Series:
        growing = {}
        for scale, c in series:
            if _growth(scale) > 0:
                parts = dict(scale)
                key = (parts.pop(_POWER, ZERO), parts.pop(_LOG_POWER, ZERO))
                if parts or any(type(part) is not fmpq for part in key):
                    raise Unknown(_UNCLEAR)
                growing[key] = c
        rest = self._taylor(lambda x: apply("exp", x), series[len(growing) :])
        return self._product([(_scale(growing), ONE)], rest)

    def _log(self, series: Series) -> Series:
        if self._sign(series) < 0:
            raise Undefined("the logarithm of a negative number")
        if not series or any(key == _LOG_POWER for key, _ in series[0][0]):
            raise Unknown(_UNCLEAR)
        growing = [(_scale({_POWER: p, _LOG_POWER: q}), c) for (p, q), c in series[0][0]]
        return self._sum(growing, self._taylor(lambda x: apply("log", x), self._relative(series)))

    def _power(self, base: Series, k: Real) -> Series:
        if reals.is_whole(k) and 0 <= k <= 4:
            return reduce(self._product, [base] * int(k.p), _constant(ONE))
        if not base:
            return _constant(terms.power(ZERO, k))
        lead = _scale({key: c * k for key, c in base[0][0]})
        return self._product([(lead, ONE)], self._taylor(lambda x: terms.power(x, k), self._relative(base)))

    def _operation(self, op: str, *args: Any) -> Series:
        if op == "number":
            return _constant(args[0])
        if op == "select":
            if not args[0] or (len(args[0]) == 1 and args[0][0] == ((), ONE)):
                return args[1]() if args[0] else args[2]()  # type: ignore[no-any-return]
            raise Unknown(_UNCLEAR)
        if op in ("undefined", "table"):
            raise Unknown(_UNCLEAR)
        if op == "add":
            return self._sum(*args)
        if op == "mul":
            return reduce(self._product, args)
        fixed = [self._factor(arg) if all(not scale for scale, _ in arg) else None for arg in args]
        if all(value is not None for value in fixed):
            return _constant(apply(op, *fixed))
        if op == "power":
            if fixed[1] is not None:
                return self._power(args[0], fixed[1])
            if not args[0] and self._sign(args[1]) > 0:
                return []
            return self._exp(self._product(args[1], self._log(args[0])))
        if op in ("max", "min"):
            larger = self._sign(self._sum(args[0], _scaled(args[1], -ONE))) > 0
            return args[0] if larger == (op == "max") else args[1]  # type: ignore[no-any-return]
        if op in _REWRITTEN:
            return self._through(_REWRITTEN[op], *args)
        if len(args) > 1:
            raise Unknown(_UNCLEAR)
        return self._unary(op, args[0])

    def _through(self, formula: Callable[..., Scalar], *args: Series) -> Series:
        unknowns = [Variable() for _ in args]
        return terms.interpret(formula(*unknowns), dict(zip(unknowns, args, strict=True)), self._operation)  # type: ignore[no-any-return]

    def _unary(self, op: str, series: Series) -> Series:
        if op in ("exp", "log"):
            return self._exp(series) if op == "exp" else self._log(series)
        if op in ("sign", "positive", "zero", "flat", "abs"):
            direction = fmpq(self._sign(series))
            return _scaled(series, direction) if op == "abs" else _constant(apply(op, direction))
        if op in ("floor", "ceil"):
            return self._sum(series, _constant(-EITHER if op == "floor" else EITHER))
        if op == "gamma" and _growth(series[0][0]) < 0:
            return self._through(lambda x: terms.divide(apply("gamma", x + ONE), x), series)
        if _growth(series[0][0]) <= 0:
            return self._taylor(lambda x: apply(op, x), series)
        if op in ("sin", "cos"):
            return _constant(arb(0, 1))
        if (op, direction := self._sign(series)) not in _FAR:
            raise Unknown(_UNCLEAR)
        return self._through(_FAR[op, direction], series)


def _stirling(x: Scalar) -> Scalar:
    correction = terms.power(x, -1) * fmpq(1, 12) - EITHER * terms.power(x, -3) * fmpq(1, 360)
    return apply("exp", (x - HALF) * apply("log", x) - x + correction) * terms.square_root(TWO * apply("pi"))


def _mills(x: Scalar) -> Scalar:
    return normal_density(x) * (terms.power(x, -1) - terms.power(x, -3) + 3 * EITHER * terms.power(x, -5))


_REWRITTEN: dict[str, Callable[..., Scalar]] = {
    "factorial": lambda x: apply("gamma", x + ONE),
    "binomial": lambda n, k: terms.divide(
        apply("factorial", n), apply("factorial", k) * apply("factorial", n - k)
    ),
    "sinh": lambda x: HALF * (apply("exp", x) - apply("exp", -x)),
    "cosh": lambda x: HALF * (apply("exp", x) + apply("exp", -x)),
    "tanh": lambda x: ONE - terms.divide(TWO, apply("exp", TWO * x) + ONE),
    "erf": lambda x: TWO * apply("Phi", terms.square_root(TWO) * x) - ONE,
}
# By the direction in which the argument runs off.
_FAR: dict[tuple[str, int], Callable[[Scalar], Scalar]] = {
    ("gamma", 1): _stirling,
    ("digamma", 1): lambda x: apply("log", x) - (HALF + HALF * EITHER) * terms.power(x, -1),
    ("Phi", 1): lambda x: ONE - _mills(x),
    ("Phi", -1): lambda x: _mills(-x),
    ("arctan", 1): lambda x: HALF * apply("pi") - apply("arctan", terms.power(x, -1)),
    ("arctan", -1): lambda x: -HALF * apply("pi") - apply("arctan", terms.power(x, -1)),
}


def approaching(end: Real, inner: Real, t: Variable) -> Scalar:
    """A path that is at `inner` when t is 1, and runs to `end` as t grows."""
    if isinstance(end, reals.Infinite):
        return inner + (t - ONE) * fmpq(end.direction)
    return end + (inner - end) * terms.power(t, -1)


def towards(end: Real, inner: Real, t: Variable) -> Scalar:
    """The same, but to infinity with no shift, which would bring in irrational factors that do not cancel."""
    return approaching(end, ONE * end.direction if isinstance(end, reals.Infinite) else inner, t)


def inside(low: Real, high: Real) -> Real:
    """A rational between two ends, which may be infinite."""
    ends = [arb(end).mid().fmpq() if type(end) is arb else end for end in (low, high) if reals.is_real(end)]
    if len(ends) == 1:
        return ends[0] + (ONE if reals.is_real(low) else -ONE)
    return sum(ends, ZERO) / 2
