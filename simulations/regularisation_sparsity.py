"""Minimises the lasso and ridge on orthonormal features, and differentiates the stochastic losses."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from quod.catalogue import Run, simulates
from quod.derivations import regularisation_sparsity as results
from quod.exhibits import Figure, Panel, Series
from quod.simulations.learners.arrays import Array
from quod.simulations.linear_model import ridge_minimiser

FOUR = np.array([3, -0.5, -2, 1])


def orthonormal(rng: np.random.Generator, rows: int, features: int) -> Array:
    return np.asarray(np.linalg.qr(rng.normal(size=(rows, features)))[0])


def _lasso_loss(x: Array, y: Array, penalty: float, weights: Array) -> Array:
    return np.asarray(((y - weights @ x.T) ** 2).sum(axis=-1) / 2 + penalty * np.abs(weights).sum(axis=-1))


def _lasso(x: Array, y: Array, penalty: float) -> Array:
    """Each weight is the difference of two nonnegative parts, which makes the objective smooth."""
    both = np.hstack([x, -x])

    def objective(parts: Array) -> tuple[float, Array]:
        residuals = both @ parts - y
        return residuals @ residuals / 2 + penalty * parts.sum(), both.T @ residuals + penalty

    start = np.zeros(both.shape[1])
    options = {"ftol": 0, "gtol": 1e-10}
    parts = minimize(objective, start, jac=True, bounds=[(0, None)] * len(start), options=options).x
    return np.asarray(np.subtract(*parts.reshape(2, -1)))


def _claimed_weights(run: Run, x: Array, y: Array, penalty: float) -> list[float]:
    return [run.formula("weight", X=x, y=y, lambda_=penalty, j=j + 1) for j in range(x.shape[1])]


@simulates(results.lasso_separable)
def lasso_separable(run: Run) -> None:
    """Evaluate the objective directly, for random orthonormal features and random weights."""
    rng = run.rng()
    for rows, features in ((5, 5), (20, 6)):
        x, y, weights = (
            orthonormal(rng, rows, features),
            rng.normal(size=rows),
            rng.normal(size=(500, features)),
        )
        claimed = run.formula(X=x, y=y, w=weights, lambda_=0.7)
        run.equal(f"{rows} × {features} features", _lasso_loss(x, y, 0.7, weights), claimed)


@simulates(results.lasso_soft_threshold)
def lasso_soft_threshold(run: Run) -> None:
    """Minimise the whole objective with a general optimiser (L-BFGS-B), which is not told that the features
    are orthonormal or that the problem splits."""
    run.equal("the four correlations", _lasso(np.eye(4), FOUR, 1), run.formula("four"))
    rng = run.rng()
    for rows, features, penalty in ((12, 5, 0.3), (40, 20, 1), (60, 30, 2.5)):
        x, y, name = (
            orthonormal(rng, rows, features),
            3 * rng.normal(size=rows),
            f"{rows} × {features}, λ = {penalty}",
        )
        fit = _lasso(x, y, penalty)
        run.equal(f"{name}: weights", fit, _claimed_weights(run, x, y, penalty))
        written = run.value("J(w)", X=x, y=y, w=fit, lambda_=penalty)
        run.equal(f"{name}: objective", _lasso_loss(x, y, penalty, fit), written)
        run.always(
            f"{name}: zero if and only if |c| ≤ λ", (np.abs(fit) < 1e-7) == (np.abs(x.T @ y) <= penalty)
        )
    x, marked, grid = orthonormal(rng, 40, 25), np.linspace(-3, 3, 25), np.linspace(-3, 3, 61)
    layers = [
        Series(grid, grid, "least squares", "dashed"),
        Series(grid, _claimed_weights(run, np.eye(len(grid)), grid, 1), "formula"),
        Series(marked, _lasso(x, x @ marked, 1), "optimiser", "points"),
    ]
    run.show(Figure("Soft thresholding at λ = 1", [Panel(layers, "correlation c", "weight")]))


@simulates(results.ridge_no_sparsity)
def ridge_no_sparsity(run: Run) -> None:
    """Minimise the objective with a general optimiser for random responses, and count the weights at zero."""
    run.equal("the four correlations", ridge_minimiser(np.eye(4), FOUR, 1), run.formula("four"))
    rng = run.rng()
    for penalty in (0.5, 3, 20):
        x, y = orthonormal(rng, 30, 12), 3 * rng.normal(size=30)
        fit = ridge_minimiser(x, y, penalty)
        run.equal(f"λ = {penalty}: weights", fit, run.formula("weights", X=x, y=y, lambda_=penalty))
        run.always(f"λ = {penalty}: no weight is zero", np.abs(fit) > 1e-8)


def _descended(loss: Callable[[Array], float], parameters: Array, rate: float) -> Array:
    nudges = 1e-6 * np.eye(len(parameters))
    slopes = np.array([loss(parameters + nudge) - loss(parameters - nudge) for nudge in nudges]) / 2e-6
    return np.asarray(parameters - rate * slopes)


@simulates(results.sgd_updates)
def sgd_updates(run: Run) -> None:
    """Take one step along a gradient found by finite differences of the loss."""
    rng = run.rng()
    w, x = rng.uniform(0.5, 2, 6) * rng.choice([-1, 1], 6), rng.normal(size=6)
    point = {"w": w, "x": x, "b": 0.8, "y": -1.3, "lambda_": 0.6, "eta": 0.1}

    def step(power: int) -> Array:
        def loss(parameters: Array) -> float:
            weights, intercept = parameters[:-1], parameters[-1]
            return float((weights @ x + intercept + 1.3) ** 2 + 0.6 * (np.abs(weights) ** power).sum())

        return _descended(loss, np.append(w, 0.8), 0.1)

    ridge, lasso = step(2), step(1)
    run.equal("ridge weights", ridge[:-1], run.formula("ridge", **point))
    run.equal("lasso weights", lasso[:-1], [run.formula("lasso", j=j + 1, **point) for j in range(len(w))])
    run.equal("intercept, under both", [ridge[-1], lasso[-1]], run.formula("intercept", **point))
