"""Enclosures of integrals: Arb's quadrature inside the range, and asymptotic bounds at improper ends."""

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from operator import add, mul
from typing import Any

from flint import acb, arb, ctx, fmpq

from quod.refute.analysis.asymptotics import Asymptote, approaching, inside
from quod.refute.analysis.roots import value_at
from quod.refute.exact import reals, terms
from quod.refute.exact.expansion import Expansion, joined
from quod.refute.exact.meter import Divergent, NoValue, OutOfWork, Unknown, attempt, meter, spend
from quod.refute.exact.reals import ZERO, Infinite, Real, settle
from quod.refute.exact.slopes import differentiate
from quod.refute.exact.terms import Scalar, Variable, apply

_TOLERANCE = 2.0**-40
_NOWHERE = acb(arb.nan(), arb.nan())
_ENTIRE = (
    "exp",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
    "erf",
    "gamma",
    "digamma",
)  # or with poles only


def _complex(op: str, *args: Any) -> Any:
    """The analytic continuation from the real line, and NaN on a ball where there may be none."""
    match op:
        case "number":
            return acb(args[0])
        case "add" | "mul":
            return reduce(add if op == "add" else mul, args)
        case "select":
            return args[1]() if args[0] == 1 else args[2]() if args[0] == 0 else _NOWHERE
        case "power" if args[1].is_exact() and args[1].contains_integer():
            return args[0] ** int(args[1].real.unique_fmpz())
        case "power":
            return args[0].pow(args[1], analytic=True)
        case "max" | "min":
            gap = (args[0] - args[1]).real
            return _NOWHERE if not reals.sign(gap) else args[0 if (gap > 0) == (op == "max") else 1]
    if len(args) != 1:
        return _NOWHERE
    z = args[0]
    spend(30 if op in ("Phi", "erf", "gamma", "factorial", "digamma") else 2)
    match op:
        case "log":
            return z.log(analytic=True)
        case "Phi":
            return (-z / arb(2).sqrt()).erfc() / 2
        case "factorial":
            return (z + 1).gamma()
        case "arcsin" | "arccos" if abs(z.real) < 1:
            return z.asin() if op == "arcsin" else z.acos()
        case "arctan" if abs(z.imag) < 1 or z.real != 0:
            return z.atan()
        case "abs" | "sign" | "positive" | "zero" | "flat" if side := reals.sign(z.real):
            return z * side if op == "abs" else acb(apply(op, fmpq(side)))
        case "floor" | "ceil" if not z.real.contains_integer():
            return acb(apply(op, z.real))
    return getattr(z, op)() if op in _ENTIRE else _NOWHERE


def _integrand(term: Scalar, x: Variable) -> Callable[[Any, bool], Any]:
    def function(z: Any, analytic: bool) -> Any:
        # An exception cannot cross Arb, so a failure is NaN and the meter is read afterwards.
        with suppress(NoValue, OutOfWork):
            spend(10)
            if not analytic and z.imag.is_zero():
                return acb(value_at(term, x, z.real))
            if (value := terms.interpret(term, {x: z}, _complex)).is_finite():
                return value
        return _NOWHERE

    return function


def _proper(term: Scalar, x: Variable, low: Real, high: Real) -> Real:
    with ctx.workprec(128):
        found = acb.integral(
            _integrand(term, x), low, high, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE / 64, eval_limit=3000
        )
    spend(0)
    if not found.is_finite():
        raise Unknown("an integral could not be enclosed")
    return found.real


def _is_regular(term: Scalar, x: Variable, end: Real) -> bool:
    if isinstance(end, Infinite):
        return False
    if _integrand(term, x)(acb(arb(end) + arb(0, 2.0**-50), arb(0, 2.0**-50)), True).is_finite():
        return True
    # The bounds at a singular end need it exactly; a bounded integrand can do without them.
    return type(end) is arb and bool(_integrand(term, x)(acb(end), False).is_finite())


def _improper(term: Scalar, x: Variable, inner: Real, end: Real) -> Real:
    """The oriented integral from an inner point to an end."""
    t, u = Variable(positive=True), Variable()
    path = approaching(end, inner, t)
    along = terms.substitute(term, {x: path}) * differentiate(path, t)
    start, tail = ZERO, None
    for bits in (4, 6, 10, 20, 45, 90):
        with suppress(Unknown):
            start, tail = fmpq(2**bits), Asymptote(along, t, fmpq(2**bits)).tail(discrete=False)
            if isinstance(tail, Infinite):
                return tail
            if arb(tail).rad() < _TOLERANCE:
                break
    if tail is None:
        start, tail = _negligible_from(along, t), arb(0, _TOLERANCE)
    stretched = terms.substitute(along * t, {t: apply("exp", u)})
    with attempt(5_000):
        # Powers and logarithms of exp(u) are tame once simplified, but a long expansion would cancel.
        if len(monomials := Expansion([u]).monomials(stretched)) <= 4:
            stretched = terms.total(c * joined(factors) for c, factors in monomials)
    return tail + _proper(stretched, u, ZERO, arb(start).log())


def _negligible_from(along: Scalar, t: Variable) -> Real:
    for start in (fmpq(2**bits) for bits in (4, 6, 10, 20, 45)):
        if all(
            abs(arb(value_at(along * t, t, start * step))) < _TOLERANCE / 64 for step in (1, fmpq(9, 7), 2)
        ):
            meter().estimated = True
            return start
    raise Unknown("the tail of an integral could not be bounded")


def add_up(parts: list[Scalar]) -> Scalar:
    if len({part.direction for part in parts if isinstance(part, Infinite)}) > 1:
        raise Divergent("the integral diverges, to both infinities")
    return terms.total(parts)


def quadrature(term: Scalar, x: Variable, low: Real, high: Real) -> Real:
    regular = [_is_regular(term, x, end) for end in (low, high)]
    if all(regular):
        return settle(_proper(term, x, low, high))
    inner = inside(low, high)
    down, up = (
        (_proper if is_regular else _improper)(term, x, inner, end)
        for is_regular, end in zip(regular, (low, high), strict=True)
    )
    return add_up([up, -down])
