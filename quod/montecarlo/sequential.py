"""Draws in growing batches until every interval settles its claim or the budget is spent."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quod.errors import QuodError
from quod.montecarlo import intervals
from quod.montecarlo.intervals import Interval, Moments
from quod.montecarlo.outcome import Agreement, Comparison, Method
from quod.montecarlo.targets import Target

Sampler = Callable[[np.random.Generator, int], ArrayLike]
"""`sampler(rng, size)` returns `size` independent draws: one number each, or one row of several."""

Caveats = Callable[[], tuple[ArrayLike, str]]
"""What a sampler knows of its draws so far: a bound on each column's bias, and any doubt of normality."""

# Draws made in single precision carry its rounding, which no number of them averages away.
_ROUNDING = 1e-6
_DOUBLE_ROUNDING = 1e-14  # of a formula for a probability


class Options(TypedDict, total=False):
    """The fields of `Settings`, as keyword arguments."""

    bounds: Interval
    tolerance: float
    absolute: float
    level: float
    start: int
    confirm: int
    budget: int
    chunk: int


@dataclass(frozen=True)
class Settings:
    bounds: Interval | None = None  # known limits of one draw; truth values need none
    tolerance: float = 0.02  # the widest interval that agrees, as a share of the claimed value
    absolute: float | None = None  # the same as a width, for values near 0; at 0 it defaults to `tolerance`
    level: float = 1e-6  # the chance of a false alarm, over all looks together
    start: int = 2_000  # draws before the first look
    confirm: int = 0  # draws before an approximate interval may end the run by disagreeing
    budget: int = 20_000_000
    chunk: int = 16_384  # draws asked of the sampler at once, which bounds the memory

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise QuodError(f"the level is a chance between 0 and 1, not {self.level}")
        if not (self.tolerance >= 0 and (self.absolute or 0) >= 0):
            raise QuodError("a tolerance cannot be negative")
        if min(self.start, self.budget) < 2 or self.chunk < 1:
            raise QuodError("a simulation needs at least 2 draws")

    def looks(self) -> list[int]:
        """The sample sizes at which to look, fixed in advance so that the level can be shared out."""
        sizes = [min(self.start, self.budget)]
        while sizes[-1] < self.budget:
            sizes.append(min(math.ceil(sizes[-1] * 1.5), self.budget))
        return sizes

    def width(self, target: Target) -> float:
        if self.absolute is None:
            return self.tolerance * (abs(target.value) or 1.0)
        return max(self.tolerance * abs(target.value), self.absolute)


def judge(target: Target, low: float, high: float, width: float) -> tuple[Agreement, str]:
    """What an interval says of a claim, and the reason if it says nothing."""
    if target.fails_throughout(low, high):
        return Agreement.DISAGREES, ""
    if target.holds_throughout(low, high) or (high - low <= width and not target.strict):
        return Agreement.AGREES, ""
    if target.strict:
        return Agreement.INCONCLUSIVE, "the interval still contains the bound"
    return Agreement.INCONCLUSIVE, f"the interval is still wider than {width:.2g}"


def compare_means(
    targets: Mapping[str, Target],
    sampler: Sampler,
    rng: np.random.Generator,
    settings: Settings,
    caveats: Caveats = lambda: (0.0, ""),
) -> list[Comparison]:
    """Compare the mean of each column of the draws with its target."""
    columns = {label: Moments() for label in targets}
    looks = settings.looks()
    each_look, drawn = replace(settings, level=settings.level / len(looks)), 0
    for look in looks:
        with np.errstate(all="ignore"):
            for draws in _chunks(sampler, rng, look - drawn, len(targets), settings):
                for moments, column in zip(columns.values(), draws.T, strict=True):
                    moments.add(column)
        drawn = look
        biases, doubt = caveats()
        rows = [
            _compare_mean(label, targets[label], columns[label], each_look, float(bias), doubt)
            for label, bias in zip(targets, np.broadcast_to(biases, len(targets)), strict=True)
        ]
        if _settled(rows, confirmed=look >= settings.confirm) or not all(
            moments.finite for moments in columns.values()
        ):
            break
    return rows


def compare_quantile(
    label: str,
    target: Target,
    share: float,
    sampler: Sampler,
    rng: np.random.Generator,
    settings: Settings,
    rounding: float = 0.0,
) -> Comparison:
    """Compare a quantile of the draws with its target. All draws are kept, so the budget bounds memory."""
    draws: NDArray[np.floating] = np.empty(0, np.float32)
    looks, width = settings.looks(), settings.width(target)
    for look in looks:
        fresh = _chunks(sampler, rng, look - len(draws), 1, settings)
        draws = np.concatenate([draws, *(chunk[:, 0] for chunk in fresh)])
        if np.isnan(draws).any():
            return _undefined(label, target, look)
        low, estimate, high = intervals.quantile_interval(draws, share, settings.level / len(looks))
        slack = _ROUNDING * abs(estimate) + rounding
        verdict, note = judge(target, low - slack, high + slack, width)
        if verdict is not Agreement.INCONCLUSIVE:
            break
    return Comparison(label, target, estimate, low, high, look, verdict, Method.FINITE_SAMPLE, width, note)


def _settled(rows: list[Comparison], confirmed: bool) -> bool:
    against = [row for row in rows if row.verdict is Agreement.DISAGREES]
    if against:
        return confirmed or any(row.method is Method.FINITE_SAMPLE for row in against)
    return all(row.verdict is Agreement.AGREES for row in rows)


def _chunks(
    sampler: Sampler, rng: np.random.Generator, count: int, columns: int, settings: Settings
) -> Iterator[NDArray[np.generic]]:
    for done in range(0, count, settings.chunk):
        size = min(settings.chunk, count - done)
        draws = np.asarray(sampler(rng, size))
        wanted = (size,) if columns == 1 else (size, columns)
        if draws.shape not in (wanted, (size, columns)):
            raise QuodError(f"asked for {size} draws, the sampler returned shape {draws.shape}, not {wanted}")
        yield draws.reshape(size, columns)


def _undefined(label: str, target: Target, count: int) -> Comparison:
    verdict, note = Agreement.INCONCLUSIVE, "some draws were infinite or undefined"
    return Comparison(
        label, target, math.nan, -math.inf, math.inf, count, verdict, Method.APPROXIMATE, 0, note
    )


def _compare_mean(
    label: str, target: Target, moments: Moments, settings: Settings, bias: float, doubt: str
) -> Comparison:
    if not moments.finite:
        return _undefined(label, target, moments.count)
    method, level, slack = Method.FINITE_SAMPLE, settings.level, _ROUNDING * abs(moments.mean)
    if moments.binary:
        slack = _DOUBLE_ROUNDING
        low, high = intervals.proportion_interval(round(moments.mean * moments.count), moments.count, level)
    elif settings.bounds:
        _require_within(label, moments, settings.bounds)
        low, high = intervals.bounded_interval(moments, settings.bounds, level)
    else:
        method, doubt = Method.APPROXIMATE, intervals.doubt(moments) or doubt
        # Half of the level is kept back for the error of the approximation.
        low, high = intervals.approximate_interval(moments, level / 2)
        low, high = low - bias, high + bias
    width, doubt = settings.width(target), doubt if method is Method.APPROXIMATE else ""
    verdict, note = (
        (Agreement.INCONCLUSIVE, doubt) if doubt else judge(target, low - slack, high + slack, width)
    )
    return Comparison(label, target, moments.mean, low, high, moments.count, verdict, method, width, note)


def _require_within(label: str, moments: Moments, bounds: Interval) -> None:
    slack = _ROUNDING * (bounds[1] - bounds[0])
    if moments.least < bounds[0] - slack or moments.greatest > bounds[1] + slack:
        raise QuodError(
            f"{label}: draws ran from {moments.least:.6g} to {moments.greatest:.6g}, "
            f"outside their stated bounds {bounds[0]:g} and {bounds[1]:g}"
        )
