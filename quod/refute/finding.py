"""What one point says about a claim."""

from dataclasses import dataclass
from enum import Enum, auto

from flint import arb, ctx, fmpq

from quod.refute.evaluate import Scope, Value
from quod.refute.exact import terms
from quod.refute.exact.expansion import Expansion
from quod.refute.exact.meter import NoValue, attempt, meter
from quod.refute.exact.reals import is_real
from quod.refute.exact.terms import Scalar
from quod.tree.node import Node

HIGH_PRECISION = 4096
FAR = 2.0  # a margin is at most 1


class Status(Enum):
    HOLDS = auto()
    FAILS = auto()
    SILENT = auto()  # nothing could be told, or the point is outside a proviso


@dataclass(frozen=True)
class Finding:
    status: Status
    sides: tuple[Value, ...] = ()
    note: str = ""  # with a `{}` for each of `mentions`
    mentions: tuple[Value | Node, ...] = ()
    also: tuple[tuple[Node, Value], ...] = ()  # more values that belong to the point, such as an index
    margin: float = FAR  # how far the claim is from failing, relative to its sides


HOLDS = Finding(Status.HOLDS)


def silent(reason: object = "") -> Finding:
    return Finding(Status.SILENT, note=str(reason))


def sharper(node: Node, scope: Scope) -> Value:
    """With many more digits, if that is cheap."""
    with attempt(5_000), ctx.workprec(HIGH_PRECISION):
        return scope.afresh()(node)
    return scope(node)


def decided(node: Node, scope: Scope) -> Scalar:
    """What balls leave open is tried with more digits, and then with irrational numbers kept as terms."""
    value = scope(node)
    if type(value) is not arb or meter().estimated or meter().simulated:
        return value
    if type(value := sharper(node, scope)) is fmpq:
        return value
    with attempt(15_000):
        meter().symbolic = True
        try:
            exact = Expansion(None).simplified(scope.afresh()(node))
        except NoValue:
            return value
        if is_real(exact) and not terms.unknowns_of(exact):
            return exact
    return value
