"""Sifting many variants of a false claim, on points that are built once and on one budget of work."""

from fractions import Fraction

from flint import arb

from quod.refute.exact import terms
from quod.refute.exact.matrices import entries_of
from quod.refute.exact.meter import NoValue, OutOfWork, metered
from quod.refute.exact.reals import is_real, sign, simplest_between
from quod.refute.finding import Status
from quod.refute.hunt import Effort, trials_of
from quod.refute.judge import judge
from quod.refute.points.construct import Point
from quod.refute.values import as_python
from quod.tree.givens import Givens
from quod.tree.node import ORDERS, Node
from quod.tree.walk import unfold

_WORK = 1_200_000
_FINDING = Effort(points=150, work=100_000, each=60_000, descent=40_000)
_CONFIRMING = Effort(points=24, work=40_000, each=40_000, descent=0)
_KEPT = 3
_TIGHT = 0.15
_OVERHEAD = 100


class Sieve:
    def __init__(self, claim: Node, givens: Givens, seed: int) -> None:
        self._claim, self._givens, self._seed = unfold(claim), givens.unfolded(), seed
        self._work = _WORK
        self._points: list[Point] = []  # at which the claim, or a variant of it, fails
        self._each = 5_000
        self._survives(self._claim, self._givens, _FINDING)

    @property
    def exhausted(self) -> bool:
        return self._work <= 0

    def _survives(self, claim: Node, givens: Givens, effort: Effort) -> bool:
        """A variant of an inequality must also come close to equality somewhere, or it says nothing."""
        held = False
        tight = claim.op not in ORDERS or claim.args == self._claim.args
        for _, _, trial in trials_of(claim, givens, self._seed, effort, self._claim.free):
            self._work -= trial.work
            held |= trial.finding.status is Status.HOLDS
            tight |= trial.finding.margin < _TIGHT
            if trial.refutes and trial.point:
                if givens is self._givens:
                    self._points.insert(min(1, len(self._points)), trial.point)
                    self._each = max(self._each, 2 * trial.work)
                return False
        return held and tight

    def _status(self, claim: Node, point: Point) -> Status:
        with metered(self._each) as meter:
            try:
                status = judge(claim, point.scope, point).status
            except (OutOfWork, RecursionError):
                status = Status.SILENT
        self._work -= self._each - meter.left + _OVERHEAD
        return status

    def passes(self, variant: Node) -> bool:
        """It holds where the claim failed, and a short search finds nothing against it."""
        variant = unfold(variant)
        if any(self._status(variant, point) is not Status.HOLDS for point in self._points[:1]):
            return False
        if any(self._status(variant, point) is Status.FAILS for point in self._points[1 : 1 + _KEPT]):
            return False
        return self._survives(variant, self._givens, _CONFIRMING)

    def rescued_by(self, fact: Node) -> bool:
        """The fact rules out the point where the claim failed, and a short search finds no other."""
        if any(self._status(unfold(fact), point) is Status.HOLDS for point in self._points[:1]):
            return False
        return self._survives(self._claim, self._givens.assuming(fact).unfolded(), _CONFIRMING)

    def ratio(self, left: Node, right: Node) -> Fraction | None:
        """Of the two sides where the claim failed, if that is a short fraction."""
        for point in self._points[:1]:
            try:
                with metered(self._each):
                    sides = (entries_of(point.scope(unfold(side))) for side in (left, right))
                    pairs = [
                        (a, b) for a, b in zip(*sides, strict=True) if is_real(a) and is_real(b) and sign(b)
                    ]
                    for ball in (arb(terms.divide(a, b)) for a, b in pairs[:1]):
                        if 1e-6 < abs(ball) < 1e6:
                            simple = simplest_between(ball.lower().fmpq(), ball.upper().fmpq())
                            return Fraction(as_python(simple)) if simple.height_bits() <= 10 else None
            except (NoValue, OutOfWork):
                break
        return None
