"""Moves an outlier under two losses, and counts the work of leave-one-out."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize_scalar

from quod.catalogue import Run, above, simulates
from quod.derivations import regression_studies as results
from quod.exhibits import Figure, Panel, Series
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.leave_one_out import errors_by_leverage, errors_by_refitting

LOSSES: dict[str, Callable[[Array], Array]] = {"squared": np.square, "absolute": np.abs}


def _best_constant(loss: Callable[[Array], Array], outlier: float) -> float:
    values = np.array([1, 2, 3, 4, outlier])
    return float(minimize_scalar(lambda m: loss(values - m).sum(), tol=1e-10).x)


@simulates(results.laplace_robust)
def laplace_robust(run: Run) -> None:
    """Minimise each loss with a general optimiser as the outlier moves away. Then draw samples of 21 Gaussian
    values, each with a one-in-ten chance of being ten times as wide, and compare the errors of their mean and
    their median."""
    outliers, layers = np.linspace(10, 100, 10), []
    for name, loss in LOSSES.items():
        fits, claimed = (
            [_best_constant(loss, t) for t in outliers],
            [run.formula(name, t=t) for t in outliers],
        )
        run.equal(f"{name} loss, t from 10 to 100", fits, claimed, tolerance=1e-5)
        layers.append(Series(outliers, fits, f"{name} loss", "marked"))

    def advantage(rng: np.random.Generator, size: int) -> Array:
        values = rng.normal(size=(size, 21)) * np.where(rng.random((size, 21)) < 0.1, 10, 1)
        return np.asarray(np.abs(values.mean(axis=1)) - np.abs(np.median(values, axis=1)))

    run.mean("the mean's error less the median's", advantage, above(0))
    run.show(Figure("Only least squares moves", [Panel(layers, "outlier t", "fitted constant")]))


@simulates(
    results.loocv_cost,
    shortcuts="Each fit is by an orthogonal factorisation, the step that dominates a singular value "
    "decomposition when $n$ is much larger than $d$.",
)
def loocv_cost(run: Run) -> None:
    """Compute the leave-one-out errors by refitting and by leverages, counting the multiplications of
    each."""
    line = np.column_stack([np.ones(4), np.arange(4)])
    run.equal(
        "score of the example, by refitting",
        (errors_by_refitting(line, np.array([1, 3, 4, 8]))[0] ** 2).sum(),
        run.formula("score"),
    )
    rng = run.rng()
    x, y = rng.normal(size=(12, 3)), rng.normal(size=12)
    claimed = [
        run.formula("residual", G=x.T @ x, b=x.T @ y, x=row, y=target)
        for row, target in zip(x, y, strict=True)
    ]
    run.equal("errors on random data, by refitting", errors_by_refitting(x, y)[0], claimed)
    sizes, widths, series = (50, 100, 200), (16, 32, 64), []
    for name, method, exponent in (("refitting", errors_by_refitting, 2), ("one fit", errors_by_leverage, 1)):
        by_rows = [method(rng.normal(size=(n, 4)), rng.normal(size=n))[1] for n in sizes]
        by_columns = [method(rng.normal(size=(200, d)), rng.normal(size=200))[1] for d in widths]
        run.growth(f"{name}: exponent of n", sizes, by_rows, exponent)
        run.growth(f"{name}: exponent of d", widths, by_columns, 2, slack=0.15)
        series.append((Series(sizes, by_rows, name, "marked"), Series(widths, by_columns, name, "marked")))
    panels = [
        Panel(layers, label, "multiplications", title, x_log=True, y_log=True)
        for layers, label, title in zip(
            zip(*series, strict=True), ("rows n", "features d"), ("d = 4", "n = 200"), strict=True
        )
    ]
    run.show(Figure("The work of leave-one-out", panels))
