"""A seeded series of comparisons, and the figures that go with them."""

import zlib
from collections.abc import Mapping
from typing import Unpack

import numpy as np
from numpy.typing import ArrayLike

from quod.exhibits import Exhibit
from quod.montecarlo import deterministic, sequential
from quod.montecarlo.outcome import Comparison, SimulationOutcome
from quod.montecarlo.sequential import Options, Sampler, Settings
from quod.montecarlo.targets import Target, as_target

_QUANTILE_BUDGET = 4_000_000


class Trial:
    """Each method compares a claim with a measurement, records the comparison and returns it.

    A claim is a number or a `Target` such as `at_most(0.3)`. Labels are plain text.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed
        self._comparisons: list[Comparison] = []
        self._exhibits: list[Exhibit] = []

    def rng(self, purpose: str = "") -> np.random.Generator:
        """A stream that depends on the seed and the purpose alone, so checks do not disturb one another."""
        entropy = [abs(self.seed), int(self.seed < 0), zlib.crc32(purpose.encode())]
        return np.random.Generator(np.random.SFC64(entropy))

    def mean(
        self, label: str, sampler: Sampler, claimed: float | Target, **options: Unpack[Options]
    ) -> Comparison:
        """The mean of independent draws; for truth values, a probability."""
        return self.means({label: claimed}, sampler, **options)[0]

    def means(
        self, claimed: Mapping[str, float | Target], sampler: Sampler, **options: Unpack[Options]
    ) -> list[Comparison]:
        """Several means from the same draws, one for each column, in the order of the labels."""
        targets = {label: as_target(value) for label, value in claimed.items()}
        rows = sequential.compare_means(targets, sampler, self.rng("\n".join(targets)), Settings(**options))
        return [self._record(row) for row in rows]

    def quantile(
        self,
        label: str,
        sampler: Sampler,
        claimed: float | Target,
        share: float = 0.5,
        **options: Unpack[Options],
    ) -> Comparison:
        """The median, or another quantile, of independent draws."""
        options.setdefault("budget", _QUANTILE_BUDGET)
        target, settings = as_target(claimed), Settings(**options)
        return self._record(
            sequential.compare_quantile(label, target, share, sampler, self.rng(label), settings)
        )

    def equal(
        self, label: str, computed: ArrayLike, claimed: ArrayLike, tolerance: float = 1e-6
    ) -> Comparison:
        """An optimiser's answer, a count or any other computed number or array, by its residual."""
        return self._record(deterministic.compare_values(label, computed, claimed, tolerance))

    def always(self, label: str, holds: ArrayLike) -> Comparison:
        """A rule tried on many cases, with one truth value for each."""
        return self._record(deterministic.count_violations(label, holds))

    def growth(
        self, label: str, sizes: ArrayLike, counts: ArrayLike, exponent: float | Target, slack: float = 0.1
    ) -> Comparison:
        """A cost that should grow like size ** exponent."""
        return self._record(deterministic.fit_growth(label, sizes, counts, as_target(exponent), slack))

    def show(self, *exhibits: Exhibit) -> None:
        self._exhibits.extend(exhibits)

    def outcome(self) -> SimulationOutcome:
        return SimulationOutcome(tuple(self._comparisons), tuple(self._exhibits), seed=self.seed)

    def _record(self, comparison: Comparison) -> Comparison:
        self._comparisons.append(comparison)
        return comparison
