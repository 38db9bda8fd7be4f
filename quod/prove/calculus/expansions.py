"""Arithmetic on asymptotic expansions in a variable w that tends to infinity, each with its remainder."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from math import factorial

from quod.prove.calculus.terms import minus, natural, plus, shown, sign_of, times, whole
from quod.prove.scope import Scope
from quod.tree.build import MINUS_ONE, ONE, ZERO, apply, number, power
from quod.tree.node import Node

# A rate (p, q) is the growing function w^p (log w)^q, but (0, 0) is log log w; tuples order them by growth.
Rate = tuple[Fraction, Fraction]
# A scale is exp(sum of coefficient * rate), the fastest rate first.
Scale = tuple[tuple[Rate, Node], ...]

LOG: Rate = (Fraction(0), Fraction(1))
LOG_LOG: Rate = (Fraction(0), Fraction(0))
UNIT: Scale = ()


class NoExpansion(Exception):
    """The function is outside these scales, a sign is unknown, or more terms are needed."""


class UnknownSign(NoExpansion):
    def __init__(self, quantity: Node) -> None:
        self.quantity = quantity


@dataclass(frozen=True)
class Expansion:
    terms: tuple[
        tuple[Scale, Node], ...
    ] = ()  # the largest first; a coefficient may vanish for some parameters
    error: Scale | None = None  # the remainder is O(error), and smaller than every term

    @property
    def size(self) -> Scale | None:
        """The function is O(size); None for zero."""
        return self.terms[0][0] if self.terms else self.error


def constant(value: Node) -> Expansion:
    return Expansion(() if value == ZERO else ((UNIT, value),))


def power_of_w(p: Fraction | int, q: Fraction | int = 0) -> Scale:
    return tuple((rate, number(value)) for rate, value in ((LOG, p), (LOG_LOG, q)) if value)


class Arithmetic:
    def __init__(self, scope: Scope, length: int) -> None:
        self.scope = scope
        self.length = length

    def compare(self, first: Scale, second: Scale) -> int:
        ours, theirs = dict(first), dict(second)
        for rate in sorted(ours.keys() | theirs.keys(), reverse=True):
            if sign := self.sign(minus(ours.get(rate, ZERO), theirs.get(rate, ZERO), self.scope)):
                return sign
        return 0

    def sign(self, value: Node) -> int:
        sign = sign_of(value, self.scope)
        if sign is None:
            raise UnknownSign(value)
        return sign

    def eventual_sign(self, f: Expansion) -> int:
        return 0 if f.size is None else self.sign(self.leading(f)[1])

    @staticmethod
    def leading(f: Expansion) -> tuple[Scale, Node]:
        if not f.terms:
            raise NoExpansion
        return f.terms[0]

    def join(self, first: Scale, second: Scale) -> Scale:
        total = dict(first)
        for rate, value in second:
            total[rate] = plus(total.get(rate, ZERO), value, self.scope)
        return tuple((rate, total[rate]) for rate in sorted(total, reverse=True) if total[rate] != ZERO)

    def scale_power(self, scale: Scale, exponent: Node) -> Scale:
        return self.join(UNIT, tuple((rate, times(value, exponent, self.scope)) for rate, value in scale))

    def collect(self, terms: Iterable[tuple[Scale, Node]], errors: Iterable[Scale | None]) -> Expansion:
        by_growth = cmp_to_key(self.compare)
        error = max((scale for scale in errors if scale is not None), key=by_growth, default=None)
        total: dict[Scale, Node] = {}
        for scale, value in terms:
            self.scope.spend(3)
            if error is None or self.compare(scale, error) > 0:
                total[scale] = plus(total.get(scale, ZERO), value, self.scope)
        scales = sorted((scale for scale in total if total[scale] != ZERO), key=by_growth, reverse=True)
        if len(scales) > self.length:
            error = scales[self.length]
        return Expansion(tuple((scale, total[scale]) for scale in scales[: self.length]), error)

    def add(self, *parts: Expansion) -> Expansion:
        return self.collect((term for part in parts for term in part.terms), (part.error for part in parts))

    def mul(self, f: Expansion, g: Expansion) -> Expansion:
        terms = [(self.join(s, t), times(a, b, self.scope)) for s, a in f.terms for t, b in g.terms]
        pairs = ((f.size, g.error), (g.size, f.error))
        return self.collect(terms, [self.join(s, t) for s, t in pairs if s is not None and t is not None])

    def scaled(self, value: Node, f: Expansion, scale: Scale = UNIT) -> Expansion:
        return self.mul(Expansion(((scale, value),)), f)

    def taylor(self, coefficient: Callable[[int], Node], small: Expansion) -> Expansion:
        """A function that is smooth at 0, of a quantity that tends to 0."""
        if small.size is None:
            return constant(coefficient(0))
        if self.compare(small.size, UNIT) >= 0:
            raise NoExpansion
        total, term = Expansion((), self.scale_power(small.size, number(self.length))), constant(ONE)
        for degree in range(self.length):
            total, term = self.add(total, self.scaled(coefficient(degree), term)), self.mul(term, small)
        return total

    def parts(self, f: Expansion) -> tuple[Expansion, Node, Expansion]:
        """What grows, what is constant, and what tends to 0."""
        if f.error is not None and self.compare(f.error, UNIT) >= 0:
            raise NoExpansion
        large = tuple(term for term in f.terms if self.compare(term[0], UNIT) > 0)
        small = tuple(term for term in f.terms[len(large) :] if term[0] != UNIT)
        return Expansion(large), dict(f.terms).get(UNIT, ZERO), Expansion(small, f.error)

    def _relative(self, f: Expansion) -> tuple[Scale, Node, Expansion]:
        """As value * scale * (1 + small)."""
        scale, value = self.leading(f)
        if not shown(self.scope, "ne", value):
            raise NoExpansion
        reciprocal = self.scope.simplify(power(value, -1))
        return (
            scale,
            value,
            self.scaled(reciprocal, Expansion(f.terms[1:], f.error), self.scale_power(scale, MINUS_ONE)),
        )

    def power(self, f: Expansion, exponent: Node) -> Expansion:
        if (degree := natural(exponent)) is not None:
            result = constant(ONE)
            for _ in range(degree):
                result = self.mul(result, f)
            return result
        scale, value, small = self._relative(f)
        if whole(exponent) is None and self.sign(value) < 0:
            raise NoExpansion
        series = self.taylor(lambda k: self.scope.simplify(apply("binomial", exponent, k)), small)
        return self.scaled(
            self.scope.simplify(power(value, exponent)), series, self.scale_power(scale, exponent)
        )

    def log(self, f: Expansion) -> Expansion:
        scale, value, small = self._relative(f)
        if self.sign(value) < 0 or LOG_LOG in dict(scale):
            raise NoExpansion
        return self.add(
            Expansion(tuple((power_of_w(*rate), coefficient) for rate, coefficient in scale)),
            constant(self.scope.simplify(apply("log", value))),
            self.taylor(lambda k: number(Fraction(-((-1) ** k), k)) if k else ZERO, small),
        )

    def exp(self, f: Expansion) -> Expansion:
        try:
            large, value, small = self.parts(f)
            scale = tuple((self._rate(scale), coefficient) for scale, coefficient in large.terms)
        except NoExpansion:
            size, value = self.leading(f)
            if self.compare(size, power_of_w(0, 1)) > 0 and self.sign(value) < 0:
                return Expansion((), power_of_w(-self.length))
            raise
        series = self.taylor(lambda k: number(Fraction(1, factorial(k))), small)
        return self.scaled(self.scope.simplify(apply("exp", value)), series, scale)

    @staticmethod
    def _rate(scale: Scale) -> Rate:
        if any(rate not in (LOG, LOG_LOG) or value.op != "number" for rate, value in scale):
            raise NoExpansion
        return dict(scale).get(LOG, ZERO).value, dict(scale).get(LOG_LOG, ZERO).value
