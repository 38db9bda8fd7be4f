"""Each simulation can fail. That each agrees with its own result is tested with the catalogue."""

import numpy as np
import pytest
from support.catalogue import RESULTS

from quod.catalogue import Run, registry
from quod.montecarlo.targets import Target, as_target

# These state measured values or growth rates, which stand in the simulation and not in a formula.
MEASURED = {
    "ensemble-size", "depth-bias-variance", "knn-variability", "knn-versus-logistic", "search-cost-curves",
}  # fmt: skip
SLOW = {*MEASURED, "training-error-overfits", "loocv-cost", "heap-search-cost"}
MODULES = (
    "convexity", "ensembles", "ensembles_in_practice", "information", "information_gain", "neighbour_search",
    "neighbour_studies", "pca", "regression_studies", "smoothing", "trees", "trees_on_samples",
)  # fmt: skip
# A bound fails on one side only, and one that is loose must move far.
FACTORS = {"exhaustive-search-cost": 0.7, "projection-failure": 0.3, "concave-combination": 1.05}


class WrongFormulas(Run):
    """Every value that the result gives is 5% too low, and a zero is 0.05."""

    def _moved(self, value):
        if isinstance(value, str):
            return f"not {value}"
        if isinstance(value, tuple):
            return tuple(map(self._moved, value))
        return np.where(value == 0, 0.05, FACTORS.get(self.result.id, 0.95) * np.asarray(value, float))[()]

    def formula(self, *name, **values):
        return self._moved(super().formula(*name, **values))

    def computed(self, *name):
        return self._moved(super().computed(*name))


class WrongValues(Run):
    """Every stated value or exponent is doubled."""

    def _moved(self, claimed):
        target = as_target(claimed)
        return Target(2 * target.low, 2 * target.high, target.strict)

    def means(self, claimed, sampler, **options):
        return super().means(
            {label: self._moved(value) for label, value in claimed.items()}, sampler, **options
        )

    def growth(self, label, sizes, counts, exponent, **options):
        return super().growth(label, sizes, counts, self._moved(exponent), **options)


def simulated(run):
    registry.simulation_of(run.result).function(run)
    return run.outcome()


@pytest.mark.parametrize(
    "id",
    [
        pytest.param(id, marks=[pytest.mark.slow] * (id in SLOW))
        for id, result in RESULTS.items()
        if result.place.module.endswith(MODULES) and id != "one-nn-boundary"
    ],
)
def test_a_wrong_claim_is_rejected(id):
    run = (WrongValues if id in MEASURED else WrongFormulas)(RESULTS[id])
    assert simulated(run).verdict == "disagrees"


def test_the_boundary_of_three_neighbours_is_not_equidistant(monkeypatch):
    from quod.simulations import neighbour_studies

    knn = neighbour_studies._knn
    monkeypatch.setattr(neighbour_studies, "_knn", lambda sample, k: knn(sample, 3))
    assert simulated(Run(RESULTS["one-nn-boundary"])).verdict == "disagrees"
