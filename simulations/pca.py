"""Projects correlated data on its principal components, and rebuilds it."""

import numpy as np

from quod.catalogue import Run, simulates
from quod.derivations import pca as results
from quod.exhibits import Figure, Panel, Series
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.pca import PCA
from quod.simulations.learners.scores import mean_squared_error

ROWS, FEATURES = 200, 8
COUNTS = range(1, FEATURES + 1)


def _centred_data(run: Run) -> Array:
    rng = run.rng()
    x = rng.exponential(size=(ROWS, FEATURES)) @ rng.normal(size=(FEATURES, FEATURES))
    return np.asarray(x - x.mean(axis=0))


def _show(run: Run, title: str, quantity: str, measured: list[float], claimed: list[float]) -> None:
    run.equal(f"{quantity}, k = 1 to {FEATURES}", measured, claimed)
    layers = [Series(COUNTS, claimed, "formula"), Series(COUNTS, measured, "measured", "points")]
    run.show(Figure(title, [Panel(layers, "components k", quantity)]))


@simulates(results.pca_explained_variance)
def pca_explained_variance(run: Run) -> None:
    """Find the components of 200 correlated points in eight dimensions, project on each, and take the
    variance of the scores."""
    x = _centred_data(run)
    variances = PCA(x).project(x, FEATURES).var(axis=0)
    for name, source in (("component", "eigenvalues"), ("singular", "singular values")):
        run.equal(f"variances, against {source}", variances, [run.formula(name, X=x, j=j) for j in COUNTS])
    shares = np.cumsum(variances) / x.var(axis=0).sum()
    claimed = [run.formula("share", X=x, k=k) for k in COUNTS]
    _show(run, "The variance that components explain", "share of the variance", shares.tolist(), claimed)


@simulates(results.pca_reconstruction)
def pca_reconstruction(run: Run) -> None:
    """Rebuild 200 correlated points in eight dimensions from their first $k$ scores, and find the error."""
    x = _centred_data(run)
    errors = [mean_squared_error(PCA(x).reconstruct(x, k), x).mean() for k in COUNTS]
    claimed = [run.formula(X=x, k=k) for k in COUNTS]
    _show(run, "The error of reconstruction", "squared error per entry", errors, claimed)
