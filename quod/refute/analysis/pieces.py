"""Cutting an interval where a term has a kink or a jump, so that it is smooth on each piece."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import fmpq

from quod.refute.exact import terms
from quod.refute.exact.expansion import Expansion, base_of, coefficients_in
from quod.refute.exact.reals import HALF, ONE, ZERO, Infinite, is_exactly, is_real, is_whole, sign
from quod.refute.exact.terms import Scalar, Term, Variable, apply, unknowns_of

KINKS = ("positive", "zero", "flat", "sign", "abs", "max", "min")


class Piece(NamedTuple):
    term: Scalar
    low: Scalar
    high: Scalar  # never below `low`; either may be infinite, or a term in other unknowns


def switch_of(kink: Term) -> Scalar:
    """What changes sign at the kink."""
    return kink.args[0] - kink.args[1] if kink.op in ("max", "min") else kink.args[0]


def _on_side(kink: Term, side: int) -> Scalar:
    if kink.op in ("max", "min"):
        return kink.args[0 if (side > 0) == (kink.op == "max") else 1]
    return kink.args[0] * fmpq(side) if kink.op == "abs" else apply(kink.op, fmpq(side))


def _unwrapped(switch: Scalar, x: Variable) -> Scalar | None:
    """A simpler term with the sign of `c f(u) + d`, for a monotone f."""
    monomials = Expansion([x]).monomials(switch)
    varying = [(c, factors) for c, factors in monomials if factors]
    d = terms.total(c for c, factors in monomials if not factors)
    if len(varying) != 1 or len(varying[0][1]) != 1 or not is_real(d) or not is_real(varying[0][0]):
        return None
    c, ((atom, k),) = varying[0]
    if not sign(c) or sign(d) is None:
        return None
    level = terms.divide(-d, c)
    if atom.op == "log" and k == 1:
        return c * (atom.args[0] - apply("exp", level))
    if atom.op == "exp":
        return c * (k * atom.args[0] - apply("log", level)) if sign(level) == 1 else c
    if (atom is x and x.positive) or (atom.op == "group" and not is_whole(k)):
        return c * k * (base_of(atom) - terms.power(level, 1 / k)) if sign(level) == 1 else c
    return None


def _crossings(switch: Scalar, x: Variable) -> tuple[list[Scalar], int] | None:
    """Where the switch is zero, in order, and its sign before the first place."""
    coefficients = coefficients_in(switch, x, 2)
    if coefficients is None:
        simpler = _unwrapped(switch, x)
        return None if simpler is None else _crossings(simpler, x)
    c, b, a = coefficients
    lead = next((value for value in (a, b) if not is_exactly(value, ZERO)), c)
    if not is_real(lead) or not (direction := sign(lead)):
        return None
    if is_exactly(a, ZERO):
        return ([], direction) if is_exactly(b, ZERO) else ([terms.divide(-c, b)], -direction)
    centre = terms.divide(-HALF * b, a)
    square = centre * centre - terms.divide(c, a)
    if is_real(square) and sign(square) == -1:
        return [], direction
    reach = terms.square_root(apply("max", square, ZERO))
    return [centre - reach, centre + reach], direction


def _clipped(cut: Scalar, low: Scalar, high: Scalar) -> Scalar:
    for end, name, side in ((low, "max", -1), (high, "min", 1)):
        if isinstance(end, Infinite):
            continue
        if is_real(gap := cut - end) and sign(gap) is not None:
            if sign(gap) != -side:
                return end
        else:
            cut = apply(name, cut, end)
    return cut


def pieces(term: Scalar, x: Variable, low: Scalar, high: Scalar) -> Iterator[Piece]:
    """A kink whose place cannot be solved for stays in its piece."""
    for kink in terms.subterms(term, x.unknowns):
        if kink.op not in KINKS:
            continue
        switch = switch_of(kink)
        if found := _crossings(switch, x):
            cuts, side = found
            for cut in [*cuts, None]:
                end = high if cut is None else _clipped(cut, low, high)
                if end is not low:
                    yield from pieces(terms.substitute(term, {kink: _on_side(kink, side)}), x, low, end)
                if end is high:
                    return
                low, side = end, -side
        if x not in unknowns_of(fixed := Expansion([x]).simplified(switch)):
            value = apply(kink.op, fixed, ZERO) + kink.args[1] if kink.args[1:] else apply(kink.op, fixed)
            yield from pieces(terms.substitute(term, {kink: value}), x, low, high)
            return
    yield Piece(term, low, high)


def is_continuous(term: Scalar, x: Variable) -> bool:
    """Wherever it is defined."""
    jumps = ("positive", "zero", "sign", "floor", "ceil", "select", "table", "deferred")
    return all(part.op not in jumps for part in terms.subterms(term, x.unknowns))


def factors_of(term: Scalar) -> list[Scalar]:
    if isinstance(term, Term) and term.op == "mul":
        return [factor for arg in term.args for factor in factors_of(arg)]
    return [] if is_exactly(term, ONE) else [term]
