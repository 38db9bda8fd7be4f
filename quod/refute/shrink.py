"""From a failing point to one that a reader can recheck: small sizes, plain structure, short numbers."""

from collections.abc import Iterator

from flint import fmpq

from quod.refute.exact.reals import HALF, ONE, TWO, ZERO, Real, rational_near, simplest_between, to_float
from quod.refute.points.draws import Drawn, Key
from quod.refute.trial import Trial, Trials

_SIMPLEST = (ZERO, ONE, -ONE, TWO, HALF)
_REDRAWS = 3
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


def _presets(trial: Trial, key: Key) -> Iterator[dict[Key, Real]]:
    """Simpler in this draw: alone, with the draws that equal it, or for a size with all else drawn anew."""
    taken = trial.point.draws.taken if trial.point else {}
    if key not in taken:
        return
    drawn = taken[key]
    twins = [other for other, each in taken.items() if each == drawn]
    for value in _simpler(drawn):
        yield trial.preset | {key: value}
        if len(twins) > 1 and twins[0] == key and drawn.kind != "option":
            yield trial.preset | dict.fromkeys(twins, value)
        if drawn.kind == "size" and value > 1:
            structure = {other: each.value for other, each in taken.items() if each.kind != "number"}
            yield from [structure | {key: value}] * _REDRAWS


def _is_as_plain(trial: Trial, failing: Trial) -> bool:
    """Both sides are not given up for a note, nor an exact value for a simulated one."""
    return trial.simulated <= failing.simulated and len(trial.finding.sides) >= len(failing.finding.sides)


def shrink(failing: Trial, trials: Trials, work: int) -> Trial:
    before = None
    while failing is not before and failing.point:
        before, taken = failing, failing.point.draws.taken
        for key in sorted(taken, key=lambda key: _KINDS.index(taken[key].kind)):
            for preset in _presets(failing, key):
                if work <= 0:
                    return failing
                trial = trials.replay(preset, 3 * failing.work + 2000)
                work -= trial.work
                if trial.refutes and _is_as_plain(trial, failing):
                    failing = trial
                    break
    return failing
