"""The asymptotic expansion of a formula, as its variable approaches a point from one side."""

from fractions import Fraction
from functools import reduce
from math import factorial

from quod.prove.calculus.expansions import (
    UNIT,
    Arithmetic,
    Expansion,
    NoExpansion,
    constant,
    power_of_w,
)
from quod.prove.calculus.switches import holds_for_sign
from quod.prove.calculus.terms import evident, natural, shown
from quod.prove.scope import Scope, is_infinite
from quod.tables.functions import FUNCTIONS
from quod.tree.build import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    ZERO,
    add,
    apply,
    derivative,
    divide,
    mul,
    number,
    power,
    sub,
)
from quod.tree.node import ORDERS, Node
from quod.tree.walk import substitute

_BOUNDED = Expansion((), UNIT)
_ROOT_TWO_PI = power(mul(2, PI), HALF)


class Expander(Arithmetic):
    """`scope` does not know `x`; `near` has facts about it that hold close enough to the point."""

    def __init__(self, scope: Scope, near: Scope, x: Node, point: Node, side: int, length: int) -> None:
        super().__init__(scope, length)
        self.near, self.x = near, x
        if is_infinite(point):
            position = Expansion(((power_of_w(1), number(-side)),))
        else:
            position = self.add(constant(scope.simplify(point)), Expansion(((power_of_w(-1), number(side)),)))
        self._known = {x: position}

    def expand(self, node: Node) -> Expansion:
        if node not in self._known:
            if node.shape:
                raise NoExpansion
            varies = self.x.name in node.free
            self._known[node] = self._expand(node) if varies else constant(self.scope.simplify(node))
        return self._known[node]

    def _expand(self, node: Node) -> Expansion:
        args = node.args
        match node.op:
            case "add":
                return self.add(*map(self.expand, args))
            case "neg":
                return self.scaled(MINUS_ONE, self.expand(args[0]))
            case "mul" if not any(arg.shape for arg in args):
                return reduce(self.mul, map(self.expand, args))
            case "divide":
                return self.mul(self.expand(args[0]), self.power(self.expand(args[1]), MINUS_ONE))
            case "power":
                return self._power(*args)
            case "apply":
                return self._function(node.name, *args)
            case "indicator":
                return constant(ONE if self.eventually(args[0]) else ZERO)
            case "cases":
                for condition, value in zip(args[::2], args[1::2], strict=True):
                    if self.eventually(condition):
                        return self.expand(value)
                raise NoExpansion
        simplified = self.near.simplify(node)
        if simplified == node:
            raise NoExpansion
        return self.expand(simplified)

    def eventually(self, condition: Node) -> bool:
        if condition.op in ORDERS | {"eq", "ne"}:
            return holds_for_sign(condition.op, self.eventual_sign(self.expand(sub(*condition.args))))
        if condition.op in ("and", "chain", "or"):
            return (any if condition.op == "or" else all)(map(self.eventually, condition.args))
        if condition != TRUE:
            raise NoExpansion
        return True

    def _power(self, base: Node, exponent: Node) -> Expansion:
        if self.x.name not in exponent.free:
            return self.power(self.expand(base), self.scope.simplify(exponent))
        if self.x.name in base.free or evident(self.scope, "gt", base):
            return self.exp(self.mul(self.expand(exponent), self.log(self.expand(base))))
        # Of a base that may be zero or negative only the size is known: at most that of a larger base.
        growth = self.expand(exponent)
        if self.eventual_sign(growth) > 0 and shown(self.scope, "ge", base, -1):
            if shown(self.scope, "lt", apply("abs", base), 1):
                rate = self.scope.simplify(apply("log", divide(add(1, apply("abs", base)), 2)))
                return Expansion((), self.exp(self.scaled(rate, growth)).size)
            if shown(self.scope, "le", base, 1):
                return _BOUNDED
        raise NoExpansion

    def _function(self, name: str, *args: Node) -> Expansion:
        function = FUNCTIONS[name]
        if name == "binomial":
            return self.expand(self._binomial(*args))
        if function.meaning:
            return self.expand(function.meaning(*args))
        inner = self.expand(args[0])
        match name:
            case "exp":
                return self.exp(inner)
            case "log":
                return self.log(inner)
            case "abs":
                return self.scaled(number(self.eventual_sign(inner)), inner) if inner.terms else inner
            case "sign":
                return constant(number(self.eventual_sign(inner)))
        if inner.size is not None and self.compare(inner.size, UNIT) > 0:
            return self._at_infinity(name, args[0], inner)
        _, centre, small = self.parts(inner)
        if name == "gamma" and centre == ZERO:
            return self.expand(divide(apply("gamma", add(args[0], 1)), args[0]))
        if not all(self.scope.holds(condition(centre)) for condition in (function.domain, function.smooth)):
            raise NoExpansion
        return self.taylor(lambda order: self._taylor_coefficient(name, centre, order), small)

    def _binomial(self, top: Node, bottom: Node) -> Node:
        if (count := natural(bottom)) is not None:
            return divide(mul(*(sub(top, step) for step in range(count))), factorial(count))
        if min(self.eventual_sign(self.expand(add(part, 1))) for part in (bottom, sub(top, bottom))) <= 0:
            raise NoExpansion
        return divide(
            apply("factorial", top), mul(apply("factorial", bottom), apply("factorial", sub(top, bottom)))
        )

    def _taylor_coefficient(self, name: str, centre: Node, order: int) -> Node:
        scope, u = self.scope.fresh()
        function = FUNCTIONS[name]
        scope, value = scope.assuming(function.domain(u), function.smooth(u)), apply(name, u)
        for _ in range(order):
            value = scope.simplify(derivative(u, value))
        return self.scope.simplify(divide(substitute(value, {u.name: centre}), factorial(order)))

    def _at_infinity(self, name: str, u: Node, inner: Expansion) -> Expansion:
        if name in ("sin", "cos"):
            return _BOUNDED
        if name == "floor":
            return self.add(inner, _BOUNDED)
        sign = self.eventual_sign(inner)
        if name == "arctan":
            return self.expand(sub(mul(Fraction(sign, 2), PI), apply("arctan", divide(1, u))))
        if name == "Phi":
            mills = self._truncated(add(power(u, -1), mul(-1, power(u, -3)), mul(3, power(u, -5))), u, 7)
            density = self.expand(divide(apply("exp", mul(Fraction(-1, 2), power(u, 2))), _ROOT_TWO_PI))
            return self.add(
                constant(ONE if sign > 0 else ZERO), self.scaled(MINUS_ONE, self.mul(density, mills))
            )
        if name == "gamma" and sign > 0:
            stirling = add(mul(sub(u, HALF), apply("log", u)), mul(-1, u), divide(1, mul(12, u)))
            return self.scaled(self.scope.simplify(_ROOT_TWO_PI), self.exp(self._truncated(stirling, u, 3)))
        if name == "digamma" and sign > 0:
            return self._truncated(sub(apply("log", u), divide(1, mul(2, u))), u, 2)
        raise NoExpansion

    def _truncated(self, terms: Node, u: Node, order: int) -> Expansion:
        return self.add(self.expand(terms), Expansion((), self.expand(power(u, -order)).size))
