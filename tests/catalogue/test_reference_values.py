"""The values that the catalogue states are those of the reference key, which was computed separately."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from support.catalogue import RESULTS

from quod.catalogue import Computed, Run
from quod.simulations.linear_model import LINE, LINE_RESPONSES, RUNNING_EXAMPLE

KEY = json.loads((Path(__file__).parents[1] / "data" / "key.json").read_text())
MODEL = {**RUNNING_EXAMPLE.symbols, "lambda_": 1}
DATA = {"X": LINE, "y": LINE_RESPONSES}

# A result, a path in its key, a statement, and the values of its symbols.
VALUES = [
    ("ols-closed-form", "w", "line", {}),
    ("ols-closed-form", "w", "minimiser", DATA),
    ("bias-variance", "mse", "line", {}),
    ("bias-variance", "mse", "ridge", MODEL),
    ("bias-variance", "bias_sq", "ridge-bias", MODEL),
    ("ols-unbiased", "mean", "mean", RUNNING_EXAMPLE.symbols),
    ("ols-variance", "trace", "line", {}),
    ("laplace-mle", "mle", "median", {}),
    ("laplace-robust", "absolute", "absolute", {}),
    ("laplace-robust", "squared", "squared", {"t": 100}),
    ("loocv-cost", "score", "score", {}),
    ("nested-polynomial-fit", "coefficients_ascending", "line", {}),
    ("sgd-step-count", "steps", "two-epochs", {}),
    ("ridge-closed-form", "w", "line", {}),
    ("ridge-mean", "mean", "line", {}),
    ("ridge-variance", "trace", "line", {"link": 1}),
    ("ridge-variance", "eigen_sum", "variance", MODEL),
    ("map-ridge", "w", "", {**DATA, "lambda_": 1}),
    ("ridge-limits", "lam_1e_minus_8", "flat", DATA),
    ("ridge-limits", "lam_1e8", "concentrated", DATA),
    ("lasso-soft-threshold", "w", "four", {}),
    ("ridge-no-sparsity", "w", "four", {}),
    ("nearest-distance-cdf", "n10_p3_t_half", "ten-points", {}),
    ("nearest-distance-median", "n100", "median", {"n": 100, "p": [1, 2, 10, 100]}),
    ("nearest-distance-median", "n10_p3", "median", {"n": 10, "p": 3}),
    ("heap-search-cost", "expected_replacements_n1000_k10", "thousand", {}),
    ("monomial-lift-cost", "d2_p3", "monomials", {"d": 2, "p": 3}),
    ("monomial-lift-cost", "d10_p3", "monomials", {"d": 10, "p": 3}),
    ("grid-search-cost", "cells", "cells", {"d": [1, 2, 10]}),
    ("projection-inversion", "bound", "bound", {"rho": 0.5}),
    ("projection-inversion", "orthogonal_exact", "perpendicular", {}),
    ("bayes-error", "value", "three-classes", {}),
    ("posterior-sampling-error", "value", "three-classes", {}),
    ("one-nn-bayes-risk", "bayes", "pointwise", {"link": 0, "eta": [0, 0.1, 0.9, 1]}),
    ("one-nn-bayes-risk", "one_nn", "pointwise", {"link": 2, "eta": [0, 0.1, 0.9, 1]}),
    ("grid-bayes", "error", "bayes", {}),
    ("grid-bayes", "one_nn_limit", "neighbour", {}),
    ("grid-marginal", "posterior", "posterior", {}),
    ("grid-marginal", "error", "error", {}),
    ("surprise", "certain", "certain", {}),
    ("surprise", "impossible", "impossible", {}),
    ("bag-entropy", "bits/0", "least", {}),
    ("bag-entropy", "bits/5", "greatest", {}),
    ("zero-log-zero", "limit", "", {}),
    ("kl-asymmetric", "forward_bits", "forward", {}),
    ("kl-asymmetric", "reverse_bits", "reverse", {}),
    ("split-gain-positive", "gain_bits", "halves", {}),
    *(("impurity-rankings", f"{kind}/{k}", kind, {"link": k}) for kind in ("error", "gini") for k in (0, 1)),
    ("independent-zero-gain", "gain", "", {}),
    ("abc-table", "entropy", "entropy", {}),
    *(("abc-table", f"gain/{name}", name, {}) for name in "ABC"),
    ("abc-table", "second_gain", "second", {}),
    ("credit-counts", "entropy", "entropy", {}),
    *(("credit-counts", f"gain/{name}", name, {}) for name in ("gender", "income")),
    *(("credit-counts", f"gender_gain_below/{name}", name, {}) for name in ("high", "low")),
    ("credit-age", "entropy", "entropy", {}),
    *(("credit-age", f"gains/{k}", f"age < {cut}", {}) for k, cut in enumerate(KEY["credit-age"]["splits"])),
    *((id, "nodes", "nodes", {}) for id in ("credit-age", "credit-age-edit", "credit-age-augment")),
    ("credit-age-augment", "root_gain", "root", {}),
    ("root-gain-not-largest", "root", "A", {}),
    ("root-gain-not-largest", "child", "child 0", {}),
    ("contradiction-probability", "exact", "example", {}),
    ("contradiction-probability", "shortcut", "shortcut", {"n": 4, "N": 8}),
    ("contradiction-probability", "given_distinct", "distinct", {}),
    ("average-uncorrelated", "n10_sigma2", "variance", {"n": 10, "sigma": 2}),
    ("average-correlated", "n10_sigma2_rho_0_3", "variance", {"n": 10, "sigma": 2, "rho": 0.3}),
    ("out-of-bag", "value", "miss", {"n": [23, 24, 25, 1000]}),
    ("out-of-bag", "limit", "limit", {}),
    *(("box-kernel-fit", f"mse/{h}", f"h = {h}", {}) for h in (2, 6)),
    *(("local-bandwidth", f"mse/x{x}_h{h}", f"x = {x}, h = {h}", {}) for x in (1.5, 10) for h in (2, 6)),
]


def reference(id, path):
    entry = KEY[id]
    for part in path.split("/"):
        entry = entry[int(part) if isinstance(entry, list) else part]
    entries = entry.values() if isinstance(entry, dict) else entry if isinstance(entry, list) else [entry]
    return [float(Fraction(item)) if "/" in str(item) else float(item) for item in entries]


@pytest.mark.parametrize(("id", "path", "name", "values"), VALUES, ids=[f"{v[0]}:{v[1]}" for v in VALUES])
def test_stated_value_matches_the_key(id, path, name, values):
    run = Run(RESULTS[id])
    stated = (
        run.computed(name)
        if isinstance(run.result.part(name).claim, Computed)
        else run.formula(name, **values)
    )
    digits = 4 if path == "root_gain" else 6
    assert np.ravel(stated).tolist() == pytest.approx(reference(id, path), abs=10**-digits)


def test_least_sample_sizes_match_the_key():
    least = np.ceil(Run(RESULTS["nearest-distance-sample-size"]).formula("enough", p=np.arange(1, 21)))
    assert least.tolist() == reference("nearest-distance-sample-size", "n")


def test_best_trees_match_the_key():
    run = Run(RESULTS["midpoint-regression-tree"])
    assert [run.computed(f"{k} leaves")[0][0] for k in (3, 4)] == reference("midpoint-regression-tree", "sse")


def test_every_result_of_the_key_is_in_the_catalogue():
    assert len(RESULTS) == 73
    assert set(RESULTS) <= set(KEY)
