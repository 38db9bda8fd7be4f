"""A hypergeometric term, taken apart: a rational function, powers, and Gamma functions of the index."""

from dataclasses import dataclass, field

from quod.prove.calculus.terms import (
    MAX_DEGREE,
    as_power,
    evident,
    is_call,
    is_integer,
    linear,
    polynomial,
    separate,
    shown,
    whole,
)
from quod.prove.scope import Scope
from quod.tree.build import ZERO, E, add, apply, divide, mul, power, sub
from quod.tree.node import Node

Line = tuple[Node, Node]  # intercept and slope


@dataclass
class Summand:
    """1 / Γ is zero at its poles, as a binomial coefficient is outside its range."""

    index: Node
    constants: list[Node]
    numerator: list[Node] = field(default_factory=list)  # polynomials
    poles: list[Line] = field(default_factory=list)
    powers: list[tuple[Node, Line]] = field(default_factory=list)
    above: list[Line] = field(default_factory=list)  # arguments of Gamma functions
    below: list[Line] = field(default_factory=list)

    def at(self, line: Line) -> Node:
        return add(line[0], mul(line[1], self.index))


def summand_of(term: Node, k: Node, scope: Scope) -> Summand | None:
    constant, varying = separate(term, k)
    summand = Summand(k, [constant])
    if not all(_take(summand, *as_power(factor), scope) for factor in varying):
        return None
    summand.poles = [pole for pole in summand.poles if not _absorb(summand, pole, scope)]
    return summand


def _take(summand: Summand, base: Node, exponent: Node, scope: Scope) -> bool:
    k = summand.index
    if k.name not in base.free:
        line = linear(exponent, k, scope)
        summand.powers += [(base, line)] if line else []
        return line is not None
    count = whole(exponent)
    if count is None or abs(count) > MAX_DEGREE:
        return False
    if is_call(base, "binomial"):
        top, bottom = base.args
        parts = ((top, 1), (bottom, -1), (sub(top, bottom), -1))
        return (
            count > 0
            and evident(scope, "gt", top, -1)
            and all(_take_gamma(summand, add(part, 1), sign * count, scope) for part, sign in parts)
        )
    if is_call(base, "gamma", "factorial"):
        return _take_gamma(summand, add(base.args[0], int(base.name == "factorial")), count, scope)
    if count > 0:
        summand.numerator.append(power(base, count))
        return polynomial(base, k, scope) is not None
    line = linear(base, k, scope)
    summand.poles += [line] * -count if line else []
    return line is not None


def _take_gamma(summand: Summand, argument: Node, count: int, scope: Scope) -> bool:
    line = linear(argument, summand.index, scope)
    if line is None:
        return False
    if line[1] == ZERO:
        summand.constants.append(power(apply("gamma", line[0]), count))
        return evident(scope, "gt", line[0])
    (summand.above if count > 0 else summand.below).extend([line] * abs(count))
    return True


def _absorb(summand: Summand, pole: Line, scope: Scope) -> bool:
    """Move a linear denominator into a Gamma function, by the recurrence."""
    for lines in (summand.below, summand.above):
        for place, line in enumerate(lines):
            if line[1].op != "number" or pole[1].op != "number":
                continue
            scale = divide(line[1], pole[1])
            gap = whole(scope.simplify(sub(mul(scale, pole[0]), line[0])))
            if gap is None or abs(gap) > MAX_DEGREE:
                continue
            if (gap >= 0) != (lines is summand.below):
                continue
            start = scope.simplify(add(line[0], gap + (gap >= 0)))
            if gap < 0 and not evident(scope, "gt", summand.at((start, line[1]))):
                continue
            steps = range(gap) if gap >= 0 else range(gap + 1, 0)
            summand.numerator += [add(summand.at(line), step) for step in steps]
            summand.constants.append(scale)
            lines[place] = (start, line[1])
            return True
    return False


def splits(base: Node, exponent: Line, scope: Scope) -> bool:
    """Whether base^(a + b j) is base^a (base^b)^j, for every whole j >= 0."""
    if base == E or evident(scope, "gt", base):
        return True
    return all(is_integer(part, scope) for part in exponent) and (
        all(evident(scope, "ge", part) for part in exponent) or shown(scope, "ne", base)
    )
