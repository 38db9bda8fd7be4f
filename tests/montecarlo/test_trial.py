import math
import pickle

import numpy as np
import pytest
from scipy import stats

from quod.errors import QuodError
from quod.montecarlo import intervals, sampling
from quod.montecarlo.targets import above, at_least, at_most, below, between
from quod.montecarlo.trial import Trial


def uniform(rng, size):
    return rng.random(size)


@pytest.mark.parametrize(
    ("claimed", "verdict"),
    [
        (0.5, "agrees"),
        (0.525, "disagrees"),
        (at_most(0.5), "agrees"),
        (at_least(0.53), "disagrees"),
        (above(0.45), "agrees"),
        (below(0.5), "inconclusive"),
        (between(0.4, 0.6), "agrees"),
        (between(0.6, 0.7), "disagrees"),
    ],
)
@pytest.mark.parametrize("options", [{}, {"bounds": (0, 1)}], ids=["approximate", "bounded"])
def test_a_mean_against_each_kind_of_target(claimed, verdict, options):
    assert Trial().mean("u", uniform, claimed, budget=300_000, **options).verdict == verdict


def test_an_agreeing_interval_holds_the_value_and_is_narrow():
    row = Trial().mean("p", lambda rng, size: rng.random(size) < 0.3, 0.3)
    assert row.method == "finite-sample"
    assert row.low < 0.3 < row.high < row.low + 0.02 * 0.3


def test_a_median():
    assert (
        Trial().quantile("t", lambda rng, size: rng.exponential(size=size), math.log(2)).verdict == "agrees"
    )
    assert Trial().quantile("t", lambda rng, size: rng.exponential(size=size), 0.73).verdict == "disagrees"


def test_the_exact_interval_is_scipys():
    for hits in (0, 3, 50):
        expected = stats.binomtest(hits, 50).proportion_ci(0.99)
        assert intervals.proportion_interval(hits, 50, 0.01) == pytest.approx(tuple(expected))


def test_running_moments_match_the_whole_sample():
    draws, moments = 1e6 + np.random.default_rng(0).exponential(size=3000), intervals.Moments()
    for chunk in np.split(draws, [10, 700]):
        moments.add(chunk)
    assert (moments.mean, moments.variance) == pytest.approx((draws.mean(), draws.var(ddof=1)))
    assert moments.skew_of_mean == pytest.approx(stats.skew(draws) / math.sqrt(3000), rel=1e-2)


def test_the_fast_samplers_follow_their_laws():
    rng = Trial().rng()
    assert stats.kstest(sampling.normal(rng, 50_001), "norm").pvalue > 1e-4
    assert stats.kstest(sampling.uniform(rng, 50_001), "uniform", (-1, 2)).pvalue > 1e-4


def test_a_result_depends_on_its_seed_and_not_on_other_checks():
    busy = Trial(3)
    busy.mean("other", uniform, 0.5)
    assert (
        busy.mean("u", uniform, 0.5) == Trial(3).mean("u", uniform, 0.5) != Trial(4).mean("u", uniform, 0.5)
    )


def test_checks_without_sampling():
    trial, sizes = Trial(), np.array([10, 100, 1000])
    assert trial.equal("x", [1, 2], [1, 2 + 1e-9]).verdict == "agrees"
    assert trial.equal("x", [1, math.nan], [1, 2]).verdict == "inconclusive"
    assert trial.growth("n", sizes, 3 * sizes**2, 2).verdict == "agrees"
    assert trial.outcome().verdict == "inconclusive"
    assert trial.equal("x", [1, 2], [1, 2.01]).verdict == "disagrees"
    assert trial.growth("n", sizes, 3 * sizes**2, 1).verdict == "disagrees"
    assert trial.always("rule", [True, False]).note == "fails in 1 of 2 cases"
    assert pickle.loads(pickle.dumps(trial.outcome())).to_json()["verdict"] == "disagrees"


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda trial: trial.mean("u", uniform, 0.5, bounds=(0, 0.9)), "outside their stated bounds"),
        (lambda trial: trial.mean("u", lambda rng, size: rng.random(3), 0.5), "returned shape"),
        (lambda trial: trial.always("rule", [1.0]), "one truth value for each case"),
        (lambda trial: trial.equal("x", [1, 2], [1, 2, 3]), "shape"),
    ],
)
def test_misuse_is_named(misuse, message):
    with pytest.raises(QuodError, match=message):
        misuse(Trial())
