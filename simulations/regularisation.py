"""Fits ridge by general optimisers and on fresh noise, and samples its posterior."""

from functools import partial
from typing import Any

import numpy as np

from quod.catalogue import Run, below, simulates
from quod.derivations import regularisation as results
from quod.exhibits import Figure, Level, Panel, Series
from quod.montecarlo.sampling import normal, uniform
from quod.simulations.learners.arrays import Array
from quod.simulations.linear_model import (
    LINE,
    LINE_RESPONSES,
    MODELS,
    ONE_FACTORISATION,
    Model,
    data_sets,
    gaussian_log_likelihood,
    minimiser,
    ridge_minimiser,
)


@simulates(results.ridge_closed_form)
def ridge_closed_form(run: Run) -> None:
    """Minimise the penalised loss with a general optimiser, also with more features than examples."""
    for name, (x, y) in data_sets(run.rng(), (30, 5), (4, 9)).items():
        for penalty in (1, 7):
            claimed = run.formula(X=x, y=y, lambda_=penalty)
            run.equal(f"{name}, λ = {penalty}", ridge_minimiser(x, y, penalty), claimed)


@simulates(results.ridge_mean, shortcuts=ONE_FACTORISATION)
def ridge_mean(run: Run) -> None:
    """For the four-point line and for a cubic at eight points, draw the noise again and again, refit with a
    penalty of 1, and average the weights."""
    for model in MODELS:
        model.compare_mean_fits(run, 1, run.formula("mean", **model.symbols, lambda_=1))


def _variance_panel(run: Run, model: Model) -> Panel:
    penalties, marked, rng = np.geomspace(0.01, 30, 80), np.geomspace(0.01, 30, 10), run.rng("figure")
    layers: list[Series | Level] = [
        Series(penalties, run.formula("variance", **model.symbols, lambda_=penalties), "formula"),
        Series(marked, [model.variances(penalty, rng, 100).mean() for penalty in marked], "refits", "points"),
        Level(run.formula("below-least-squares", **model.symbols), "least squares"),
    ]
    return Panel(layers, "penalty λ", "variance", model.name, x_log=True)


@simulates(results.ridge_variance, shortcuts=ONE_FACTORISATION)
def ridge_variance(run: Run) -> None:
    """For the four-point line and for a cubic at eight points, draw the noise again and again, refit, and add
    the weights' sample variances. Each draw is a block of 256 refits."""
    for model in MODELS:
        for penalty in (0.2, 1, 5):
            claimed = run.formula("variance", **model.symbols, lambda_=penalty)
            label = f"{model.name}, λ = {penalty}: variance"
            run.mean(label, partial(model.variances, penalty), claimed, start=200, chunk=64)
        bound = below(run.formula("below-least-squares", **model.symbols))
        label = f"{model.name}, λ = 0.02: below least squares"
        run.mean(label, partial(model.variances, 0.02), bound, start=200, chunk=64)
    panels = [_variance_panel(run, model) for model in MODELS]
    run.show(Figure("The variance falls as the penalty grows", panels, "Each point is from 25,600 refits."))


def _log_posterior(x: Array, y: Array, noise: float, penalty: float, weights: Array) -> float:
    prior = gaussian_log_likelihood(
        np.eye(len(weights)), np.zeros(len(weights)), noise / penalty**0.5, weights
    )
    return gaussian_log_likelihood(x, y, noise, weights) + prior


def _mode(x: Array, y: Array, noise: float, penalty: float) -> Array:
    return minimiser(lambda w: -_log_posterior(x, y, noise, penalty, w), x.shape[1])


def posterior_draws(noise: float, penalty: float, rng: np.random.Generator, size: int) -> Array:
    """Weights for the four-point line, drawn from the prior and kept in proportion to their likelihood."""
    kept, count = [], 0
    spread = np.float32(noise / penalty**0.5)
    # In these units a residual's log-likelihood is minus its square.
    x, y = (
        np.float32(0.5**0.5 / noise) * part.astype(np.float32) for part in (spread * LINE, LINE_RESPONSES)
    )
    while count < size:
        weights = normal(rng, 2, 16_384)
        residuals = x @ weights
        residuals -= y[:, None]
        likelihoods = np.exp(-np.einsum("ij,ij->j", residuals, residuals))
        kept.append(weights.take(np.flatnonzero(np.abs(uniform(rng, 16_384)) < likelihoods), axis=1))
        count += kept[-1].shape[1]
    return np.asarray(spread * np.concatenate(kept, axis=1).T[:size])


def _posterior_figure(run: Run, mode: Array) -> Figure:
    draws, panels = posterior_draws(2, 1, run.rng("figure"), 50_000), []
    for name, values, peak in zip(("intercept", "slope"), draws.T, mode, strict=True):
        density, edges = np.histogram(values, 25, tuple(np.quantile(values, [0.001, 0.999])), density=True)
        curve = Series((edges[1:] + edges[:-1]) / 2, density, "histogram of 50,000 draws", "marked")
        panels.append(Panel([curve, Level(peak, "ridge formula", "x")], name, "density"))
    return Figure(
        "The posterior peaks at the ridge estimate", panels, "The four-point line, with σ = 2 and λ = 1."
    )


@simulates(
    results.map_ridge,
    shortcuts="The posterior is Gaussian, so the mean of its draws stands for its mode.",
)
def map_ridge(run: Run) -> None:
    """Maximise the sum of SciPy's Gaussian log-densities for the noise and the prior with a general
    optimiser. Then sample the posterior by rejection: draw weights from the prior, and keep each in
    proportion to its likelihood."""
    rng = run.rng()
    for name, (x, y) in data_sets(rng, (4, 6)).items():
        for noise, penalty in ((0.5, 1), (2, 1), (2, 6)):
            claimed = run.formula(X=x, y=y, sigma=noise, lambda_=penalty)
            run.equal(f"{name}, σ = {noise}, λ = {penalty}: mode", _mode(x, y, noise, penalty), claimed)
    weights = rng.normal(size=(50, 2))
    line: dict[str, Any] = {"X": LINE, "y": LINE_RESPONSES, "sigma": 2, "lambda_": 1}
    written = run.value(r"\ln(L(w) Q(w))", w=weights, **line)
    library = [_log_posterior(LINE, LINE_RESPONSES, 2, 1, w) for w in weights]
    run.equal("log-posterior, up to a constant", np.diff(library), np.diff(written))
    mode = run.formula(**line)
    claimed = dict(zip(("posterior mean: intercept", "posterior mean: slope"), mode, strict=True))
    run.means(
        claimed, partial(posterior_draws, 2, 1), absolute=0.02 * float(np.linalg.norm(mode)), start=20_000
    )
    run.show(_posterior_figure(run, mode))


def _stacked_fit(x: Array, y: Array, penalty: float) -> Array:
    features = x.shape[1]
    stacked = np.vstack([x, penalty**0.5 * np.eye(features)])
    return np.asarray(np.linalg.lstsq(stacked, np.concatenate([y, np.zeros(features)]))[0])


@simulates(results.ridge_limits)
def ridge_limits(run: Run) -> None:
    """Fit ridge by an orthogonal factorisation, with penalties from very small to very large."""
    _, (wide, responses) = data_sets(run.rng(), (3, 8)).values()
    tall: dict[str, Any] = {"X": LINE, "y": LINE_RESPONSES}
    run.equal("line, λ = 1e-8", _stacked_fit(LINE, LINE_RESPONSES, 1e-8), run.formula("flat", **tall))
    run.equal(
        "3 × 8, λ = 1e-8", _stacked_fit(wide, responses, 1e-8), run.formula("wide", X=wide, y=responses)
    )
    run.equal("line, λ = 1e8", _stacked_fit(LINE, LINE_RESPONSES, 1e8), run.formula("concentrated", **tall))
    penalties = np.geomspace(1e-3, 1e4, 60)
    path = np.array([_stacked_fit(LINE, LINE_RESPONSES, penalty) for penalty in penalties])
    layers = [Series(penalties, path[:, 0], "intercept"), Series(penalties, path[:, 1], "slope")]
    run.show(Figure("From least squares to zero", [Panel(layers, "penalty λ", "weight", x_log=True)]))
