"""Every simulation agrees with its result, and the headline ones can tell a wrong formula."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from support.catalogue import HEADLINE, RESULTS, cases, edited

from quod.catalogue import Run, at_most, registry
from quod.simulations import regularisation_sparsity
from quod.simulations.linear_model import RUNNING_EXAMPLE


@pytest.mark.parametrize("result", cases())
def test_simulation_agrees(result):
    outcome = result.simulate()
    assert outcome.verdict == "agrees", outcome
    assert outcome.process


@pytest.mark.parametrize("result", cases(HEADLINE))
def test_headline_simulation_draws_a_figure_and_repeats_itself(result):
    first, again, other = (result.simulate(seed) for seed in (1, 1, 2))
    assert first.exhibits
    assert (first.comparisons, first.exhibits) == (again.comparisons, again.exhibits)
    assert other.verdict == "agrees"
    assert other.comparisons != first.comparisons


class Scaled(Run):
    def __init__(self, result, factor):
        super().__init__(result)
        self.factor = factor

    def formula(self, *name, **values):
        return self.factor * super().formula(*name, **values)


@pytest.mark.parametrize("factor", [0.95, 1.05])
@pytest.mark.parametrize("result", cases(HEADLINE))
def test_formula_five_percent_off_is_rejected(result, factor):
    run = Scaled(result, factor)
    registry.simulation_of(result).function(run)
    assert run.outcome().verdict == "disagrees"


ERROR = r"\mathbb{E}[\|\hat{w} - w^*\|_2^2]"
VARIANCE = r"\operatorname{tr}(\operatorname{Cov}(\hat{w}))"
WRONG_CLAIMS = {
    "bias-variance": ("decomposition", rf"{ERROR} = \|\mu - w^*\|_2 + {VARIANCE}"),
    "ridge-variance": ("variance", VARIANCE + r" = \sigma^2 \sum_{i=1}^d \frac{1}{\gamma_i + \lambda}"),
    "map-ridge": ("", r"\arg\max_w L(w) Q(w) = (X^\top X + \lambda \sigma^2 I)^{-1} X^\top y"),
    "lasso-soft-threshold": ("weight", r"w_j = \operatorname{sign}(c_j) \max(|c_j| - \lambda / 2, 0)"),
    "nearest-distance-cdf": ("cdf", r"\Pr(D \le t) = t^{n p}"),
    "nearest-distance-median": ("median", r"\operatorname{median}(D) = (1 - 2^{-n})^{1/p}"),
    "one-nn-bayes-risk": ("overall", r"R \le 2 R (1 - R) \le 2 R (1 - R) \le 2 R"),
}


@pytest.mark.parametrize("id", WRONG_CLAIMS)
def test_usual_wrong_formula_is_rejected(id):
    name, claim = WRONG_CLAIMS[id]
    assert edited(RESULTS[id], name, claim=claim).simulate().verdict == "disagrees"


@pytest.mark.parametrize(
    ("id", "definition"),
    [
        ("map-ridge", r"Q(w) := \exp(-\frac{\lambda}{2} \|w\|_2^2)"),
        ("lasso-soft-threshold", r"J(w) := \|y - X w\|_2^2 + \lambda \|w\|_1"),
    ],
)
def test_wrong_objective_is_rejected(id, definition):
    given = [definition if text[:7] == definition[:7] else text for text in RESULTS[id].given]
    assert replace(RESULTS[id], given=given).simulate().verdict == "disagrees"


def test_soft_thresholding_is_rejected_on_features_that_are_not_orthonormal(monkeypatch):
    monkeypatch.setattr(regularisation_sparsity, "orthonormal", lambda rng, *shape: rng.normal(size=shape))
    assert RESULTS["lasso-soft-threshold"].simulate().verdict == "disagrees"


def test_ridge_error_is_found_above_the_variance_of_least_squares():
    model = replace(RUNNING_EXAMPLE, weights=np.array([10.0, -5.0]))
    run = Run(RESULTS["ridge-variance"])
    bound = at_most(run.formula("below-least-squares", **model.symbols))
    assert run.mean("error", partial(model.squared_errors, 1), bound).verdict == "disagrees"
