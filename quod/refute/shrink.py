"""From a failing point to one that a reader can recheck: small sizes, plain structure, short numbers."""

from collections.abc import Iterator

from flint import fmpq

from quod.refute.exact.reals import HALF, ONE, TWO, ZERO, Real, rational_near, simplest_between, to_float
from quod.refute.points.draws import Drawn
from quod.refute.trial import Trial, Trials

_SIMPLEST = (ZERO, ONE, -ONE, TWO, HALF)
_KINDS = ("size", "option", "number")


def _length(x: Real) -> tuple[int, int, bool]:
    """Powers of ten count as short."""
    digits = sum(len(str(abs(part)).rstrip("0")) + len(str(abs(part))) for part in (x.p, x.q))
    return digits, int(abs(x.p) + 2 * x.q), bool(x < 0)


def _simpler(drawn: Drawn) -> Iterator[Real]:
    x, low = drawn.value, drawn.domain.low
    if drawn.kind == "option":
        options = [ZERO]
    elif drawn.kind == "size":
        options = [ONE if low is None else low, TWO, fmpq(3), fmpq((x / 2).floor()), x - 1]
    else:
        options = [*_SIMPLEST, *([] if low is None else [low, low + 1])]
        if abs(x.p) + x.q > 4:
            options += [simplest_between(*sorted((x * (1 - s), x * (1 + s)))) for s in (HALF, fmpq(1, 10))]
            options += [rational_near(to_float(x), digits) for digits in (1, 2, 3)]
            options += [x / 1000, x * 1000, x / 10, x * 10]
            if (high := drawn.domain.high) is not None:
                options += [high - (high - x) * 1000, high - (high - x) * 10]
    shorter = {option for option in options if option in drawn.domain and _length(option) < _length(x)}
    return iter(sorted(shorter, key=_length))


def shrink(failing: Trial, trials: Trials, work: int) -> Trial:
    """A point that shows both sides is not given up for one that does not, nor an exact one for a simulated."""
    changed = True
    while changed and failing.point:
        changed = False
        taken = failing.point.draws.taken
        for key in sorted(taken, key=lambda key: _KINDS.index(taken[key].kind)):
            current = failing.point.draws.taken if failing.point else {}
            for value in _simpler(current[key]) if key in current else ():
                if work <= 0:
                    return failing
                trial = trials.replay(failing.preset | {key: value}, 3 * failing.work + 2000)
                work -= trial.work
                plain = trial.simulated <= failing.simulated and len(trial.finding.sides) >= len(
                    failing.finding.sides
                )
                if trial.refutes and plain:
                    failing, changed = trial, True
                    break
    return failing
