"""Minimises losses with general optimisers, and refits linear models on fresh noise."""

from functools import partial

import numpy as np
from scipy.optimize import linprog, minimize_scalar

from quod.catalogue import Run, simulates
from quod.derivations import regression as results
from quod.exhibits import Figure, Panel, Series
from quod.simulations.learners.arrays import Array
from quod.simulations.linear_model import (
    BLOCK,
    CUBIC,
    MODELS,
    ONE_FACTORISATION,
    RUNNING_EXAMPLE,
    data_sets,
    gaussian_log_likelihood,
    minimiser,
    ridge_minimiser,
)


def _most_likely(x: Array, y: Array) -> Array:
    return minimiser(lambda w: -gaussian_log_likelihood(x, y, 2.0, w), x.shape[1])


@simulates(results.ols_closed_form)
def ols_closed_form(run: Run) -> None:
    """Minimise the squared loss, and maximise SciPy's Gaussian log-density, with a general optimiser."""
    for name, (x, y) in data_sets(run.rng(), (30, 5)).items():
        run.equal(f"{name}: least loss", ridge_minimiser(x, y, 0), run.formula("minimiser", X=x, y=y))
        run.equal(f"{name}: most likely", _most_likely(x, y), run.formula("likelihood", X=x, y=y))


def _clipped_fits(rng: np.random.Generator, size: int) -> Array:
    """Blocks of an estimator that is neither linear nor Gaussian, shaped (block, size, weights)."""
    return np.clip(CUBIC.refits(0.1, rng, BLOCK * size), -1.5, 2).T.reshape(BLOCK, size, -1)


def _trade_off(run: Run) -> Figure:
    model, rng = RUNNING_EXAMPLE, run.rng("figure")
    penalties, marked = np.geomspace(0.02, 20, 80), np.geomspace(0.02, 20, 10)
    bias, error = (run.formula(name, **model.symbols, lambda_=penalties) for name in ("ridge-bias", "ridge"))
    fits = np.array([model.refits(penalty, rng, 40_000) for penalty in marked], float)
    errors = fits - model.weights[:, None]
    curves = {
        "squared bias": (bias, (errors.mean(axis=2) ** 2).sum(axis=1)),
        "variance": (error - bias, fits.var(axis=2).sum(axis=1)),
        "squared error": (error, (errors**2).sum(axis=1).mean(axis=1)),
    }
    layers = [
        layer
        for colour, (name, (theory, measured)) in enumerate(curves.items())
        for layer in (
            Series(penalties, theory, name, colour=colour),
            Series(marked, measured, style="points", colour=colour),
        )
    ]
    caption = "Ridge on the four-point line. Lines are the formulas; each point averages 40,000 refits."
    return Figure("Bias against variance", [Panel(layers, "penalty λ", x_log=True)], caption)


@simulates(results.bias_variance, shortcuts=ONE_FACTORISATION)
def bias_variance(run: Run) -> None:
    """For the four-point line and for a cubic at eight points, draw the noise again and again, refit ridge,
    and average the squared errors. Then clip the cubic's weights, which leaves no closed form, and estimate
    the two sides of the identity from separate draws."""
    for model in MODELS:
        for penalty in (0.2, 1, 5):
            claimed = run.formula("ridge", **model.symbols, lambda_=penalty)
            label = f"{model.name}, λ = {penalty}: squared error"
            run.mean(label, partial(model.squared_errors, penalty), claimed)

    def left(rng: np.random.Generator, size: int) -> Array:
        return np.asarray(((_clipped_fits(rng, size) - CUBIC.weights) ** 2).sum(axis=2).mean(axis=0))

    def difference(rng: np.random.Generator, size: int) -> Array:
        right = run.formula("decomposition", hat_w=_clipped_fits(rng, size), w_star=CUBIC.weights)
        return np.asarray(left(rng, size) - right)

    scale = float(left(run.rng("scale"), 20).mean())
    run.mean("clipped cubic: left less right", difference, 0, absolute=0.02 * scale, start=200, chunk=64)
    run.show(_trade_off(run))


@simulates(results.ols_unbiased, shortcuts=ONE_FACTORISATION)
def ols_unbiased(run: Run) -> None:
    """For the four-point line and for a cubic at eight points, draw the noise again and again, refit, and
    average the weights."""
    for model in MODELS:
        model.compare_mean_fits(run, 0, run.formula("mean", **model.symbols))


@simulates(results.ols_variance, shortcuts=ONE_FACTORISATION)
def ols_variance(run: Run) -> None:
    """For the four-point line and for a cubic at eight points, draw the noise again and again, refit, and add
    the weights' sample variances. Each draw is a block of 256 refits."""
    for model in MODELS:
        claimed = run.formula(**model.symbols)
        run.mean(f"{model.name}: variance", partial(model.variances, 0), claimed, start=200, chunk=64)


def _least_absolute(x: Array, y: Array) -> Array:
    """As a linear programme in the weights and the two signed parts of each residual."""
    rows, features = x.shape
    costs, parts = np.repeat([0, 1], [features, 2 * rows]), np.hstack([x, np.eye(rows), -np.eye(rows)])
    bounds = [(None, None)] * features + [(0, None)] * (2 * rows)
    return np.asarray(linprog(costs, A_eq=parts, b_eq=y, bounds=bounds).x[:features])


@simulates(results.laplace_mle)
def laplace_mle(run: Run) -> None:
    """Maximise SciPy's Laplace log-density for an intercept. With more features, minimise the absolute loss
    by linear programming, and look for more likely weights nearby."""
    from scipy.stats import laplace

    values = np.array([1, 2, 3, 4, 100])
    best = minimize_scalar(lambda m: -laplace.logpdf(values, m).sum(), tol=1e-10).x
    run.equal("most likely intercept", best, run.formula("median"))
    rng = run.rng()
    x, y = rng.normal(size=(25, 3)), rng.laplace(size=25)
    weights = _least_absolute(x, y) + np.vstack([np.zeros(3), 0.01 * rng.normal(size=(2000, 3))])
    likelihoods = laplace.logpdf(y, weights @ x.T, 1.5).sum(axis=1)
    run.equal("log-likelihood", likelihoods, run.formula("log-likelihood", x=x, y=y, w=weights, b=1.5))
    run.always("least absolute loss is the most likely", likelihoods[1:] < likelihoods[0])
