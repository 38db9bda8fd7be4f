"""Confidence intervals for a mean or a quantile. Each misses with probability at most `level`."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

Interval = tuple[float, float]

# Past these, a few draws carry the variance, and the normal approximation is poor far into its tails.
_LARGEST_SKEW_OF_MEAN = 0.1
_LARGEST_SHARE_OF_VARIANCE = 0.05
# Among few draws one always carries a large share; this many variances is still ordinary.
_ORDINARY_SQUARE = 20.0


@dataclass
class Moments:
    """Running power sums of a stream of draws, about a value near their mean."""

    count: int = 0
    centre: float = 0.0
    first: float = 0.0
    second: float = 0.0
    third: float = 0.0
    least: float = math.inf
    greatest: float = -math.inf
    binary: bool = True  # every draw was a truth value

    def add(self, draws: NDArray[np.generic]) -> None:
        if not self.count:
            self.centre = float(draws.mean(dtype=np.float64))
        self.count += len(draws)
        if draws.dtype == np.bool_:
            hits = int(np.count_nonzero(draws))
            for value, times in ((0.0, len(draws) - hits), (1.0, hits)):
                if times:
                    gap = value - self.centre
                    self._take(times * gap, times * gap**2, times * gap**3, value, value)
            return
        self.binary = False
        gaps = np.subtract(draws, self.centre, dtype=np.float64)
        squares = gaps * gaps
        self._take(gaps.sum(), squares.sum(), squares @ gaps, draws.min(), draws.max())

    def _take(self, first: float, second: float, third: float, least: float, greatest: float) -> None:
        self.first += float(first)
        self.second += float(second)
        self.third += float(third)
        self.least = min(self.least, float(least))
        self.greatest = max(self.greatest, float(greatest))

    @property
    def finite(self) -> bool:
        return math.isfinite(self.third)

    @property
    def mean(self) -> float:
        return self.centre + self.first / self.count

    @property
    def variance(self) -> float:
        return max(self.second - self.first * self.first / self.count, 0.0) / (self.count - 1)

    @property
    def skew_of_mean(self) -> float:
        shift = self.first / self.count
        central = self.third - 3 * shift * self.second + 2 * self.count * shift**3
        spread = (self.count * self.variance) ** 1.5
        return float(central / spread) if spread else 0.0


def proportion_interval(hits: int, count: int, level: float) -> Interval:
    """Clopper and Pearson's exact interval."""
    low = special.betaincinv(hits, count - hits + 1, level / 2) if hits else 0.0
    high = special.betainccinv(hits + 1, count - hits, level / 2) if hits < count else 1.0
    return float(low), float(high)


def bounded_interval(moments: Moments, bounds: Interval, level: float) -> Interval:
    """Maurer and Pontil's empirical Bernstein interval, for draws that lie within the bounds."""
    logarithm = math.log(4 / level)
    radius = math.sqrt(2 * moments.variance * logarithm / moments.count)
    radius += 7 * (bounds[1] - bounds[0]) * logarithm / (3 * (moments.count - 1))
    return max(moments.mean - radius, bounds[0]), min(moments.mean + radius, bounds[1])


def approximate_interval(moments: Moments, level: float) -> Interval:
    """Student's interval, with the side of the longer tail stretched by its Cornish-Fisher term."""
    quantile = -float(special.stdtrit(moments.count - 1, level / 2))
    stretch = moments.skew_of_mean * (2 * quantile**2 + 1) / 6
    error = math.sqrt(moments.variance / moments.count)
    return (
        moments.mean - (quantile + max(-stretch, 0.0)) * error,
        moments.mean + (quantile + max(stretch, 0.0)) * error,
    )


def doubt(moments: Moments) -> str:
    """Why the approximate interval should not be trusted, or nothing."""
    if moments.least == moments.greatest or not moments.variance:
        return "every draw was the same, which cannot rule out a rare event"
    return heavy_tails(moments)


def heavy_tails(moments: Moments) -> str:
    if moments.least == moments.greatest or not moments.variance:
        return ""
    farthest = max(moments.greatest - moments.mean, moments.mean - moments.least)
    square = farthest**2 / moments.variance
    if square > max(_ORDINARY_SQUARE, _LARGEST_SHARE_OF_VARIANCE * moments.count):
        return f"heavy tails: one draw carries {square / moments.count:.0%} of the variance"
    # The second limit is three standard errors of the estimate itself, on normal draws.
    if abs(moments.skew_of_mean) > max(_LARGEST_SKEW_OF_MEAN, 3 * math.sqrt(6) / moments.count):
        return "heavy tails: the mean of the draws is still skewed"
    return ""


def quantile_interval(draws: NDArray[np.floating], share: float, level: float) -> tuple[float, float, float]:
    """The sample quantile between two order statistics, whose ranks come from Hoeffding's inequality."""
    count = len(draws)
    reach = math.sqrt(count * math.log(2 / level) / 2)
    ranks = (math.floor(count * share - reach) - 1, int(count * share), math.ceil(count * share + reach))
    ordered = np.partition(draws, [rank for rank in ranks if 0 <= rank < count])
    low, middle, high = (
        float(ordered[rank]) if 0 <= rank < count else math.copysign(math.inf, rank) for rank in ranks
    )
    return low, middle, high
