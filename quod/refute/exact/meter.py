"""The ways in which an evaluation fails, and the meter that counts its work."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from flint import ctx

PRECISION = 192


class NoValue(Exception):
    """An expression has no value here, or none that could be found."""


class Singular(NoValue):
    """A zero denominator, a singular inverse or a kink: a proviso, never a counterexample."""


class Undefined(NoValue):
    """Strictly outside the domain of a log, root or power, or an optimum without exactly one optimiser."""


class Divergent(Undefined):
    """An integral without a value, though its integrand has one."""


class Unknown(NoValue):
    """Beyond the evaluator."""


class OutOfWork(Exception):
    """The budget is spent."""


@dataclass
class Meter:
    left: int  # in units of about a microsecond
    estimated: bool = False  # a value rests on a numerical estimate, so it may confirm but never refute
    symbolic: bool = False  # irrational results stay terms, so that they can cancel exactly
    simulated: bool = False  # a value rests on a confidence interval


_METER: ContextVar[Meter] = ContextVar("meter")
meter = _METER.get


def spend(work: int) -> None:
    current = meter()
    current.left -= work
    if current.left < 0:
        raise OutOfWork


@contextmanager
def metered(work: int, symbolic: bool = False) -> Iterator[Meter]:
    """A budget of its own, which is also charged to the enclosing one."""
    outer = _METER.get(None)
    granted = work if outer is None else min(work, outer.left)
    inner = Meter(granted, symbolic=symbolic)
    token = _METER.set(inner)
    try:
        with ctx.workprec(PRECISION):
            yield inner
    finally:
        _METER.reset(token)
        if outer is not None:
            outer.left -= granted - max(inner.left, 0)


@contextmanager
def attempt(work: int) -> Iterator[None]:
    """Try a method on a budget; if it fails, carry on after the block."""
    outer = meter()
    try:
        with metered(work, outer.symbolic) as inner:
            yield
    except (Unknown, OutOfWork):
        spend(0)
    else:
        outer.estimated |= inner.estimated
        outer.simulated |= inner.simulated
