"""Fits polynomials to points on a line, and counts the steps of stochastic gradient descent."""

import numpy as np

from quod.catalogue import Run, simulates
from quod.derivations import regression_fitting as results
from quod.simulations.learners.linear import sgd
from quod.simulations.linear_model import ridge_minimiser


@simulates(results.nested_polynomial_fit)
def nested_polynomial_fit(run: Run) -> None:
    """Fit a line and a quadratic to points on a line, with a general optimiser."""
    x, coefficients = np.vander(np.arange(4.0), 3, increasing=True), run.formula("line")
    y = np.array([1.0, 3.0, 5.0, 7.0])
    run.equal("four points: line", ridge_minimiser(x[:, :2], y, 0), coefficients[:2])
    run.equal("four points: quadratic", ridge_minimiser(x, y, 0), coefficients)
    x, line = np.vander(run.rng().uniform(-2, 2, 12), 3, increasing=True), np.array([-1.5, 0.7, 0])
    fit = ridge_minimiser(x, x @ line, 0)
    run.equal("random points: quadratic", fit, run.formula("fit", u=line))
    run.equal("random points: residuals", x @ fit - x @ line, 0)


@simulates(results.sgd_step_count)
def sgd_step_count(run: Run) -> None:
    """Run stochastic gradient descent, and count its updates."""
    rng = run.rng()
    for epochs, examples in ((2, 1000), (7, 30)):
        _, losses = sgd(rng.normal(size=(examples, 2)), rng.normal(size=examples), 0.01, epochs)
        run.equal(
            f"{epochs} epochs on {examples} examples", len(losses), run.formula(m=epochs, n=examples), 0
        )
