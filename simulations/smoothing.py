"""Runs smoothers and trees on the signal with jumps, and on a noisy sine."""

from functools import partial
from itertools import combinations

import numpy as np

from quod.catalogue import Run, above, below, between, simulates
from quod.derivations import smoothing as results
from quod.exhibits import Figure, Level, Panel, Series
from quod.simulations.learners import noisy_sine
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.neighbours import knn_regress
from quod.simulations.learners.scores import mean_squared_error
from quod.simulations.learners.smoothing import box_smoother, gaussian_smoother

X, Y = np.arange(results.LENGTH) + 0.5, np.array(results.SIGNAL, dtype=float)
BANDWIDTHS = (2, 6)


def _fit_panel(title: str, x: Array, fit: Array) -> Panel:
    return Panel([Series(X, Y, "signal", "points"), Series(x, fit, "fit")], "x", "y", title)


@simulates(results.box_kernel_fit)
def box_kernel_fit(run: Run) -> None:
    """Average the points in each window directly."""
    fits = {f"h = {h}": box_smoother(X, Y, X, h) for h in BANDWIDTHS}
    for name, fit in fits.items():
        run.equal(f"training error, {name}", mean_squared_error(fit, Y), run.formula(name), tolerance=5e-5)
    run.show(Figure("The two fits", [_fit_panel(name, X, fit) for name, fit in fits.items()]))


def _squared_errors(queries: Array, h: float, rng: np.random.Generator, size: int) -> Array:
    fits = box_smoother(X, Y + rng.standard_normal((size, len(Y)), np.float32), queries, h)
    return np.asarray((fits - Y[queries.astype(int)]) ** 2)


@simulates(results.local_bandwidth)
def local_bandwidth(run: Run) -> None:
    """Draw the noise again and again, smooth, and measure the squared error at a flat place and near the
    jumps."""
    places, curves = (1.5, 10), []
    for h in BANDWIDTHS:
        names = [f"x = {x}, h = {h}" for x in places]
        run.means({name: run.formula(name) for name in names}, partial(_squared_errors, np.array(places), h))
        curves.append(
            Series(X, _squared_errors(X, h, run.rng("figure"), 20_000).mean(axis=0), f"h = {h}", "marked")
        )
    run.show(
        Figure("Which bandwidth is better depends on the place", [Panel(curves, "x", "mean squared error")])
    )


def _halves_intervals(cuts: tuple[int, ...]) -> bool:
    """A cut at c halves the interval c ± (c's lowest bit), so both of those ends must exist already."""
    ends = {0, results.LENGTH, *cuts}
    return all({cut - (cut & -cut), cut + (cut & -cut)} <= ends for cut in cuts)


def _piecewise_fit(cuts: tuple[int, ...]) -> Array:
    steps = (X[:, None] > np.array([0, *cuts])).astype(float)
    return np.asarray(steps @ np.linalg.lstsq(steps, Y)[0])


@simulates(results.midpoint_regression_tree)
def midpoint_regression_tree(run: Run) -> None:
    """Try every set of cuts that halving can produce, and fit the levels by least squares."""
    panels = []
    for leaves in (3, 4):
        name = f"{leaves} leaves"
        allowed = filter(_halves_intervals, combinations(range(1, results.LENGTH), leaves - 1))
        error, cuts = min((float(((_piecewise_fit(cuts) - Y) ** 2).sum()), cuts) for cuts in allowed)
        ((claimed_error, claimed_cuts, claimed_levels),) = run.computed(name)
        fit = _piecewise_fit(cuts)
        run.equal(f"{name}: squared error", error, claimed_error)
        run.equal(f"{name}: cuts", cuts, claimed_cuts)
        run.equal(f"{name}: predictions", fit[[0, *cuts]], claimed_levels)
        panels.append(_fit_panel(name, np.column_stack([X - 0.5, X + 0.5]).ravel(), np.repeat(fit, 2)))
    run.show(Figure("The best trees", panels))


def _errors(points: int, bandwidths: list[float], rng: np.random.Generator) -> Array:
    """Training and test error at each bandwidth, and the test error of 1-NN."""
    (x, y), (new_x, new_y) = (noisy_sine.sample(rng, points) for _ in range(2))
    training = mean_squared_error(gaussian_smoother(x, y, x, bandwidths), y)
    test = mean_squared_error(gaussian_smoother(x, y, new_x, bandwidths), new_y)
    neighbour = mean_squared_error(knn_regress(x[:, None], y, new_x[:, None], [1]), new_y)
    return np.concatenate([training, test, neighbour])


@simulates(
    results.training_error_overfits,
    shortcuts="With 100 points the neighbour's signal differs a little from the query's, which adds about "
    "1% to the limit.",
)
def training_error_overfits(run: Run) -> None:
    r"""Fit a Gaussian smoother to fresh samples of 100 points of $\sin x$, with noise of variance 0.1."""
    twice = run.formula("twice", sigma=np.sqrt(noisy_sine.NOISE_VARIANCE))

    def errors(rng: np.random.Generator, size: int) -> Array:
        return np.array([_errors(100, [0.001], rng) for _ in range(size)])

    def like_one_neighbour(rng: np.random.Generator, size: int) -> Array:
        _, test, neighbour = errors(rng, size).T
        return np.asarray(np.abs(test - neighbour) < 0.005)

    targets = {
        "training error, h = 0.001": below(0.01 * twice),
        "test error, h = 0.001": between(0.98 * twice, 1.04 * twice),
    }
    run.means(targets, lambda rng, size: errors(rng, size)[:, :2], start=1000, budget=30_000)
    run.mean("share of test errors within 0.005 of 1-NN's", like_one_neighbour, above(0.95), start=500)
    rng, bandwidths = run.rng("figure"), np.geomspace(0.001, 1, 13).tolist()
    training, test = np.mean([_errors(100, bandwidths, rng)[:-1] for _ in range(200)], axis=0).reshape(2, -1)
    layers: list[Series | Level] = [
        Series(bandwidths, training, "training", "marked"),
        Series(bandwidths, test, "test", "marked"),
    ]
    panel = Panel(
        [*layers, Level(twice, "twice the noise variance")], "bandwidth h", "mean squared error", x_log=True
    )
    run.show(Figure("Error against bandwidth", [panel], "Means over 200 samples."))
