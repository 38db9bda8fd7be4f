"""Standard sums of one term: powers, geometric, exponential and binomial series, and Vandermonde's."""

from collections.abc import Callable
from dataclasses import dataclass
from math import factorial

from quod.prove.calculus.summands import Line, Summand, splits, summand_of
from quod.prove.calculus.taylor_table import taylor_series
from quod.prove.calculus.terms import evident, is_integer, natural, raised, shown
from quod.prove.scope import Scope
from quod.tree.build import (
    INFINITY,
    MINUS_ONE,
    ONE,
    TWO,
    ZERO,
    E,
    add,
    apply,
    divide,
    mul,
    neg,
    number,
    over,
    power,
    sub,
)
from quod.tree.node import Node
from quod.tree.walk import substitute


def standard_sum(term: Node, k: Node, low: Node, high: Node, scope: Scope, inside: Scope) -> Node | None:
    """The range is not reversed; `inside` has the index in it."""
    summand = summand_of(term, k, inside)
    if summand is None:
        return None
    if summand.poles or any(line[1] == TWO for line in summand.below):
        return taylor_series(summand, low, scope) if high == INFINITY else None
    if not summand.above and not summand.below:
        return _Series(summand, low, high, scope).geometric()
    values = (_Series(summand, low, high, scope).factorial_weights(origin) for origin in summand.below)
    return next(filter(None, values), None)


def _gamma(u: Node) -> Node:
    return apply("gamma", u)


def _falling(top: Node, count: int) -> Node:
    return mul(*(sub(top, step) for step in range(count)))


@dataclass(frozen=True)
class _Weight:
    """A sequence in j = 0, 1, ..., and its sum against j (j - 1) ... (j - m + 1)."""

    rule: str
    moment: Callable[[int], Node | None]
    term: Callable[[Node], Node] | None = None


class _Series:
    """The summand in a new index j = k - shift, as constant * P(j) * x^j * y^(last - j) * Gamma functions."""

    def __init__(self, summand: Summand, low: Node, high: Node, scope: Scope) -> None:
        self.summand, self.low, self.high, self.scope = summand, low, high, scope
        self.constants = list(summand.constants)
        self.shift, self.x, self.y = ZERO, ONE, ONE

    def _start(self, shift: Node, last: Node | None = None) -> bool:
        scope = self.scope
        self.shift = shift
        for base, line in self.summand.powers:
            slope, exponent = line[1], self._intercept(line)
            downwards = last is not None and slope.op == "number" and slope.value < 0 and base != E
            if downwards and last:
                slope, exponent = number(-slope.value), scope.simplify(add(exponent, mul(slope, last)))
            if not splits(base, (exponent, slope), scope):
                return False
            self.constants.append(raised(base, exponent))
            if downwards:
                self.y = scope.simplify(mul(self.y, raised(base, slope)))
            else:
                self.x = scope.simplify(mul(self.x, raised(base, slope)))
        return True

    def _intercept(self, line: Line) -> Node:
        return self.scope.simplify(add(line[0], mul(line[1], self.shift)))

    def _polynomial(self, j: Node) -> Node:
        return substitute(mul(*self.summand.numerator), {self.summand.index.name: add(j, self.shift)})

    def _differences(self, j: Node) -> list[Node]:
        """The forward differences of P at j, up to the last that is not zero."""
        scope, k = self.scope.fresh()
        found, current = [], scope.simplify(self._polynomial(k))
        while current != ZERO:
            found.append(substitute(current, {k.name: j}))
            current = scope.simplify(sub(substitute(current, {k.name: add(k, 1)}), current))
        return found

    def _converges(self) -> bool:
        return shown(self.scope, "lt", self.x, 1) and shown(self.scope, "gt", self.x, -1)

    def geometric(self) -> Node | None:
        if not self._start(self.low):
            return None
        x, count = self.x, add(self.high, neg(self.low), 1)

        def primitive(j: Node) -> Node:
            terms = enumerate(self._differences(j))
            return add(*(divide(mul(power(x, i), step), power(sub(1, x), i + 1)) for i, step in terms))

        if self.high == INFINITY:
            value = primitive(ZERO) if self._converges() else None
        elif x == ONE:
            terms = enumerate(self._differences(ZERO), 1)
            value = add(*(divide(mul(step, _falling(count, i)), factorial(i)) for i, step in terms))
        elif shown(self.scope, "ne", x, 1):
            value = sub(primitive(ZERO), mul(power(x, count), primitive(count)))
        else:
            return None
        self.scope.cite("sums of powers" if x == ONE else "geometric series")
        return value and mul(*self.constants, value)

    def factorial_weights(self, origin: Line) -> Node | None:
        """With j! the Gamma function at `origin`."""
        scope, below = self.scope, list(self.summand.below)
        below.remove(origin)
        self.shift = scope.simplify(sub(1, origin[0]))
        first = scope.simplify(sub(self.low, self.shift))
        if origin[1] != ONE or not is_integer(first, scope) or not shown(scope, "ge", first):
            return None
        ends = [line for line in below if line[1] == MINUS_ONE and self._ends_near(line)]
        last = scope.simplify(sub(self._intercept(ends[0]), 1)) if ends else None
        if (last is None and self.high != INFINITY) or not self._start(self.shift, last):
            return None
        if last:
            below.remove(ends[0])
        weight = self._finite(last, below) if last else self._infinite(below)
        if weight is None:
            return None
        moments = [weight.moment(m) for m in range(len(self._differences(ZERO)))]
        left_out = self._left_out(weight, first, last)
        if left_out is None or None in moments:
            return None
        scope.cite(weight.rule)
        pairs = enumerate(zip(self._differences(ZERO), filter(None, moments), strict=True))
        total = add(*(divide(mul(step, moment), factorial(m)) for m, (step, moment) in pairs))
        return mul(*self.constants, sub(total, left_out))

    def _overshoot(self, last: Node) -> Node:
        return self.scope.simplify(sub(add(last, self.shift), self.high))

    def _ends_near(self, line: Line) -> bool:
        """Whether the range runs up to where this factorial ends the terms, or nearly."""
        last = self.scope.simplify(sub(self._intercept(line), 1))
        if not is_integer(last, self.scope) or not evident(self.scope, "ge", last):
            return False
        if self.high == INFINITY:
            return True
        return natural(self._overshoot(last)) is not None or evident(self.scope, "le", self._overshoot(last))

    def _left_out(self, weight: _Weight, first: Node, last: Node | None) -> Node | None:
        missing = natural(self._overshoot(last)) if last and self.high != INFINITY else 0
        if first == ZERO and not missing:
            return ZERO
        term = weight.term
        if term is None or (last and not shown(self.scope, "le", first, add(last, 1))):
            return None
        k, count = self.summand.index, natural(first)
        places = [sub(last, step) for step in range(missing or 0) if last] + [*map(number, range(count or 0))]
        head = [over("sum", k, 0, sub(first, 1), mul(self._polynomial(k), term(k)))] if count is None else []
        return add(*head, *(mul(self._polynomial(j), term(j)) for j in places))

    def _by_slope(self, lines: list[Line]) -> tuple[tuple[Node, ...], list[Node]]:
        lines = sorted(lines, key=lambda line: -line[1].value)
        return tuple(line[1] for line in lines), [self._intercept(line) for line in lines]

    def _infinite(self, below: list[Line]) -> _Weight | None:
        x, (slopes, above) = self.x, self._by_slope(self.summand.above)
        if below:
            return None
        if not above:
            return _Weight(
                "the exponential series",
                lambda m: mul(power(x, m), apply("exp", x)),
                lambda j: divide(power(x, j), _gamma(add(j, 1))),
            )
        a = above[0]
        if slopes != (ONE,) or not shown(self.scope, "gt", a) or not self._converges():
            return None
        return _Weight(
            "the negative binomial series",
            lambda m: mul(_gamma(add(a, m)), power(x, m), power(sub(1, x), neg(add(a, m)))),
            lambda j: divide(mul(_gamma(add(a, j)), power(x, j)), _gamma(add(j, 1))),
        )

    def _finite(self, last: Node, below: list[Line]) -> _Weight | None:
        x, y, scope = self.x, self.y, self.scope
        if not below and not self.summand.above:
            total, all_of = scope.simplify(add(x, y)), _gamma(add(last, 1))

            def moment(m: int) -> Node | None:
                if not (evident(scope, "ge", last, m) or shown(scope, "ne", total)):
                    return None
                return divide(mul(_falling(last, m), power(x, m), power(total, sub(last, m))), all_of)

            return _Weight(
                "the binomial theorem",
                moment,
                lambda j: divide(
                    mul(apply("binomial", last, j), power(x, j), power(y, sub(last, j))), all_of
                ),
            )
        slopes, intercepts = self._by_slope(below + self.summand.above)
        if slopes != (ONE, MINUS_ONE) or x != ONE or y != ONE or (below and self.summand.above):
            return None
        if below:
            a, b = sub(intercepts[1], 1), add(intercepts[0], last, -1)
            sizes = [add(a, 1), add(b, 1)]
        else:
            sizes = [a, b] = [intercepts[0], sub(intercepts[1], last)]
        if not all(shown(scope, "gt", size) for size in sizes):
            return None

        def convolution(m: int) -> Node:
            if below:
                ways = mul(_falling(a, m), apply("binomial", add(a, b, -m), sub(last, m)))
                return divide(ways, mul(*map(_gamma, sizes)))
            return mul(_gamma(add(a, m)), _gamma(b), apply("binomial", add(a, b, last, -1), sub(last, m)))

        return _Weight("Vandermonde's identity", convolution)
