"""Scatters points in the unit ball, and measures the distance from its centre to the nearest."""

import math
from functools import partial

import numpy as np

from quod.catalogue import Run, above, below, simulates
from quod.derivations import neighbours as results
from quod.exhibits import Figure, Panel, Series
from quod.montecarlo.sampling import normal, uniform
from quod.simulations.learners.arrays import Array

_MOST_BY_REJECTION = 4  # dimensions; beyond them most of the cube lies outside the ball
_BATCH = 1 << 16  # coordinates drawn at once, so that they stay in the processor's cache
_DRAWING = (
    "Up to four dimensions, points are drawn in the cube and kept if they fall in the ball. Above that, a "
    "point is the first $p$ coordinates of a normalised Gaussian vector with $p + 2$. Draws are in single "
    "precision."
)


def _squared_norms(dimensions: int, rng: np.random.Generator, wanted: int) -> Array:
    """Of one batch of uniform points in the ball, which may be fewer than wanted."""
    if dimensions > _MOST_BY_REJECTION:
        points = normal(rng, dimensions + 2, min(wanted, max(_BATCH // dimensions, 1)))
        inner = np.einsum("ij,ij->j", points[2:], points[2:])
        return np.asarray(inner / (inner + points[0] ** 2 + points[1] ** 2))
    points = uniform(rng, dimensions, _BATCH // dimensions)
    squares = np.einsum("ij,ij->j", points, points)
    return np.asarray(squares.compress(squares <= 1) if dimensions > 1 else squares)[:wanted]


def nearest_distances(points: int, dimensions: int, rng: np.random.Generator, size: int) -> Array:
    squares, filled = np.empty(points * size, np.float32), 0
    while filled < len(squares):
        batch = _squared_norms(dimensions, rng, len(squares) - filled)
        squares[filled : filled + len(batch)] = batch
        filled += len(batch)
    return np.asarray(np.sqrt(squares.reshape(points, size).min(axis=0)))


def _within(radii: Array, points: int, dimensions: int, rng: np.random.Generator, size: int) -> Array:
    return np.asarray(nearest_distances(points, dimensions, rng, size) <= radii[:, None]).T


@simulates(results.nearest_distance_cdf, shortcuts=_DRAWING)
def nearest_distance_cdf(run: Run) -> None:
    """Scatter the points again and again, and count how often the nearest lies within each distance."""
    settings = {(5, 1): (0.1, 0.3), (10, 3): (0.35, 0.5), (20, 10): (0.7, 0.8)}
    grid, rng, layers = np.linspace(0, 1, 201), run.rng("figure"), []
    for colour, ((n, p), radii) in enumerate(settings.items()):
        claimed = {f"n = {n}, p = {p}, t = {t}": run.formula("cdf", n=n, p=p, t=t) for t in radii}
        run.means(claimed, partial(_within, np.array(radii), n, p))
        marked = np.linspace(0, 1, 26)
        layers += [
            Series(grid, run.formula("cdf", n=n, p=p, t=grid), f"n = {n}, p = {p}", colour=colour),
            Series(marked, _within(marked, n, p, rng, 10_000).mean(axis=0), style="points", colour=colour),
        ]
    caption = "Lines are the formula; points are frequencies in 10,000 trials."
    run.show(Figure("The law of the nearest distance", [Panel(layers, "distance t", "P(D ≤ t)")], caption))


@simulates(results.nearest_distance_median, shortcuts=_DRAWING)
def nearest_distance_median(run: Run) -> None:
    """Scatter the points again and again, and take the median of the nearest distances."""
    for n, p in ((10, 1), (10, 3), (100, 2), (100, 10), (100, 100)):
        claimed = run.formula("median", n=n, p=p)
        run.quantile(f"n = {n}, p = {p}", partial(nearest_distances, n, p), claimed, start=500, chunk=4096)
    grid, marked, rng = np.arange(1, 101), (1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 60, 80, 100), run.rng("figure")
    layers = [
        Series(grid, run.formula("median", n=100, p=grid), "formula"),
        Series(
            marked, [np.median(nearest_distances(100, p, rng, 301)) for p in marked], "simulation", "points"
        ),
    ]
    panel = Panel(layers, "dimensions p", "median distance")
    run.show(Figure("The nearest of 100 points", [panel], "Each point is the median of 301 trials."))


@simulates(results.nearest_distance_sample_size, shortcuts=_DRAWING)
def nearest_distance_sample_size(run: Run) -> None:
    """Scatter as many points as the formula asks for, and then one fewer, and count how often one lies within
    half the radius. Two dimensions are left out: eight points miss the mark by only 0.0001."""
    for p in (1, 3, 4):
        enough = math.ceil(run.formula("enough", p=p))
        for n, target in ((enough - 1, below(0.9)), (enough, above(0.9))):
            run.mean(f"p = {p}, n = {n}", partial(_within, np.array([0.5]), n, p), target, start=20_000)
    grid = np.arange(1, 21)
    curve = Series(grid, np.ceil(run.formula("enough", p=grid)), style="marked")
    run.show(Figure("The points needed", [Panel([curve], "dimensions p", "least n", y_log=True)]))
