"""Draws noisy labels, and counts the errors of the best guess, a random guess and the nearest neighbour."""

from collections.abc import Callable
from functools import partial

import numpy as np

from quod.catalogue import Run, above, at_least, at_most, simulates
from quod.derivations import bayes_risk as results
from quod.exhibits import Band, Figure, Level, Panel, Series
from quod.montecarlo.sampling import uniform
from quod.simulations.learners import grid_world
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.drawing import decision_panel
from quod.simulations.learners.neighbours import knn_classify, nearest

POSTERIORS = (np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.15, 0.05, 0.7]))
TRAINING, QUERIES, LABELLINGS = 1000, 360, 64
# Queries stay this far from a change in the posterior. One in 10^10 has no training point so near.
MARGIN = 0.086
_DENSE = (
    "Queries keep away from the edges where the class probability jumps, so that the neighbour shares it. "
    f"Each draw is one search among {TRAINING} fresh points, whose labels are then drawn {LABELLINGS} times."
)
Posterior = Callable[[Array], Array]


def _labels(chances: Array, rng: np.random.Generator, size: int) -> Array:
    return np.asarray(rng.choice(len(chances), size, p=chances))


def _misses(guess: int, chances: Array, rng: np.random.Generator, size: int) -> Array:
    return np.asarray(_labels(chances, rng, size) != guess)


@simulates(results.bayes_error)
def bayes_error(run: Run) -> None:
    """Draw labels to find the commonest class, then count the errors of each guess on fresh labels."""
    for chances in POSTERIORS:
        name, claimed = f"{len(chances)} classes", run.formula("pointwise", p=chances)
        second, best = np.argsort(np.bincount(_labels(chances, run.rng(name), 10_000)))[-2:]
        run.mean(f"{name}: the commonest", partial(_misses, best, chances), claimed)
        run.mean(f"{name}: the runner-up", partial(_misses, second, chances), above(claimed))


def _guesses_differ(chances: Array, rng: np.random.Generator, size: int) -> Array:
    return np.asarray(_labels(chances, rng, size) != _labels(chances, rng, size))


@simulates(results.posterior_sampling_error)
def posterior_sampling_error(run: Run) -> None:
    """Draw a label and a guess independently, and count how often they differ."""
    for chances in POSTERIORS:
        name, draws = f"{len(chances)} classes", partial(_guesses_differ, chances)
        run.mean(f"{name}: error", draws, run.formula("error", link=1, p=chances))
        run.mean(f"{name}: against Bayes", draws, at_least(run.formula("error", p=chances)))
    even = np.array([0.5, 0, 0.5])
    run.mean("two equal classes: as Bayes", partial(_guesses_differ, even), run.formula("error", p=even))


def strips(chances: Array) -> Posterior:
    return lambda x: np.asarray(chances[(len(chances) * x[:, 0]).astype(int)])


def interior_queries(columns: int, rows: int, rng: np.random.Generator) -> Array:
    """Equally many in each cell of a grid, cell by cell, and none within the margin of its edges."""
    cells = np.indices((columns, rows)).reshape(2, -1).T.repeat(QUERIES // (columns * rows), axis=0)
    sides = 1 / np.array([columns, rows])
    return np.asarray(cells * sides + MARGIN + rng.random(cells.shape) * (sides - 2 * MARGIN))


def neighbour_errors(
    posterior: Posterior, columns: int, rows: int, rng: np.random.Generator, size: int
) -> Array:
    """The error rate of 1-NN in each cell, with a fresh training set for each draw."""
    rates = np.empty((size, columns * rows))
    for rate in rates:
        x, queries = rng.random((TRAINING, 2)), interior_queries(columns, rows, rng)
        # Only the points that some query picks need a label.
        picked, neighbour = np.unique(nearest(x, queries)[:, 0], return_inverse=True)
        cuts = (2 * posterior(np.vstack([queries, x[picked]])) - 1).astype(np.float32)
        labels = uniform(rng, len(cuts), LABELLINGS) < cuts[:, None]
        wrong = labels[:QUERIES] != labels[QUERIES:][neighbour]
        rate[:] = wrong.reshape(len(rate), -1).mean(axis=1)
    return rates


def _test_error(posterior: Posterior, points: int, rng: np.random.Generator) -> float:
    """Of 1-NN on queries from the whole square."""
    x, queries = rng.random((points, 2)), rng.random((1000, 2))
    predicted = knn_classify(x, rng.random(points) < posterior(x), queries, [1])[0]
    return float((predicted != (rng.random(len(queries)) < posterior(queries))).mean())


def _bounds_figure(run: Run, chances: Array) -> Figure:
    rng, grid, marked = run.rng("figure"), np.linspace(0, 1, 101), np.linspace(0.02, 0.98, 16)
    low, middle, high = (run.formula("pointwise", link=link, eta=grid) for link in (0, 2, 3))
    measured = [neighbour_errors(strips(part), 4, 1, rng, 4).mean(axis=0) for part in marked.reshape(4, 4)]
    pointwise: list[Band | Series] = [
        Band(grid, low, high, "Bayes to twice Bayes"),
        Series(grid, middle, "formula"),
        Series(marked, np.concatenate(measured), "1-NN", "points"),
    ]
    sizes = (10, 30, 100, 300, 1000, 3000, 10_000)
    errors = [sum(_test_error(strips(chances), size, rng) for _ in range(20)) / 20 for size in sizes]
    overall: list[Series | Level] = [Series(sizes, errors, "1-NN", "marked")]
    overall += [
        Level(run.formula("overall", link=link, eta=chances), name)
        for link, name in ((0, "Bayes risk"), (1, "dense limit"))
    ]
    panels = [
        Panel(pointwise, "class probability η", "error", "At one query"),
        Panel(overall, "training points", "error", "Over the four strips", x_log=True),
    ]
    caption = "On the right, queries cover the whole square, so some neighbours lie across a strip's edge."
    return Figure("The nearest neighbour between its bounds", panels, caption)


@simulates(results.one_nn_bayes_risk, shortcuts=_DENSE)
def one_nn_bayes_risk(run: Run) -> None:
    """Run a 1-NN classifier on the unit square, cut into four strips with their own class probabilities."""
    example, noisier = np.array([0, 0.1, 0.9, 1]), np.array([0.2, 0.35, 0.5, 0.75])
    for name, chances in (("example", example), ("noisier", noisier)):
        mixed = np.flatnonzero(chances % 1)
        claimed = {f"η = {eta:g}": run.formula("pointwise", link=2, eta=eta) for eta in chances[mixed]}
        bayes, risk, bound = (run.formula("overall", link=link, eta=chances) for link in range(3))
        claimed |= {
            f"{name} strips: risk": risk,
            f"{name} strips: against R": at_least(bayes),
            f"{name} strips: against 2R(1 − R)": at_most(bound),
        }

        def draws(
            rng: np.random.Generator, size: int, chances: Array = chances, mixed: Array = mixed
        ) -> Array:
            rates = neighbour_errors(strips(chances), 4, 1, rng, size)
            return np.column_stack([rates[:, mixed], *[rates.mean(axis=1)] * 3])

        run.means(claimed, draws, start=200, budget=20_000)
    outer = neighbour_errors(strips(example), 4, 1, run.rng("outer"), 20)[:, [0, 3]]
    run.equal("η = 0 and η = 1", outer, run.formula("pointwise", link=2, eta=0))
    run.show(_bounds_figure(run, example))


def _majority(cell: Callable[[Array], Array], rng: np.random.Generator) -> tuple[Array, Posterior]:
    """The share of ones in each cell of a large sample, and the classifier that follows it."""
    x, y = grid_world.sample(rng, 200_000)
    shares = np.bincount(cell(x), y) / np.bincount(cell(x))
    return shares, lambda queries: np.asarray(shares[cell(queries)] > 0.5)


def _errs(classify: Posterior, rng: np.random.Generator, size: int) -> Array:
    x, y = grid_world.sample(rng, size)
    return np.asarray(classify(x) != y)


@simulates(results.grid_bayes, shortcuts=_DENSE)
def grid_bayes(run: Run) -> None:
    """Predict each cell's majority label in a sample of 200,000, and test on fresh points. Then run 1-NN."""
    shares, classify = _majority(lambda x: (3 * x).astype(int) @ np.array([3, 1]), run.rng())
    run.equal("cells that predict 1", (shares > 0.5).sum(), run.formula("cells"), 0)
    run.mean("error of the majority", partial(_errs, classify), run.formula("bayes"))
    errors = partial(neighbour_errors, grid_world.posterior, 3, 3)
    claimed = run.formula("neighbour")
    run.mean(
        "error of 1-NN", lambda rng, size: errors(rng, size).mean(axis=1), claimed, start=100, budget=20_000
    )
    panel = decision_panel("", classify, (0, 1, 0, 1), grid_world.sample(run.rng("figure"), 300))
    run.show(Figure("The Bayes classifier, with 300 examples", [panel]))


def _labels_in_third(third: int, rng: np.random.Generator, size: int) -> Array:
    x = (rng.random((size, 2)) + np.array([third, 0])) / np.array([3, 1])
    return np.asarray(rng.random(size) < grid_world.posterior(x))


@simulates(results.grid_marginal)
def grid_marginal(run: Run) -> None:
    """Draw labelled points on the grid, throw away the second coordinate, and predict the majority label in
    each third of the first."""
    for third, claimed in enumerate(run.formula("posterior")):
        run.mean(f"share of ones in third {third + 1}", partial(_labels_in_third, third), claimed)
    _, classify = _majority(lambda x: (3 * x[:, 0]).astype(int), run.rng())
    run.mean("error of the majority", partial(_errs, classify), run.formula("error"))
