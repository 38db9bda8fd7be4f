"""Fits nearest-neighbour rules to four small problems in the plane."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from quod.catalogue import Run, above, below, between, simulates
from quod.derivations import neighbour_studies as results
from quod.exhibits import Figure, Panel
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.drawing import decision_panel
from quod.simulations.learners.linear import fit_logistic
from quod.simulations.learners.neighbours import knn_classify
from quod.simulations.learners.scores import error_rate
from quod.simulations.learners.tree import fit_tree

POINTS = 100
Sample = tuple[Array, Array]


def _gaussians(offset: float, rng: np.random.Generator, size: int) -> Sample:
    labels = rng.random(size) < 0.5
    return rng.normal(size=(size, 2)) + np.outer(np.where(labels, offset, -offset), [1, 0]), labels


def _square(rule: Callable[[Array], Array], rng: np.random.Generator, size: int) -> Sample:
    x = rng.uniform(-1, 1, (size, 2))
    return x, rule(x)


PROBLEMS: dict[str, Callable[[np.random.Generator, int], Sample]] = {
    "separated": partial(_gaussians, 2),
    "overlapping": partial(_gaussians, 0.5),
    "xor": partial(_square, lambda x: x[:, 0] * x[:, 1] > 0),
    "disc": partial(_square, lambda x: np.hypot(x[:, 0], x[:, 1]) < 0.8),
}


def _knn(sample: Sample, k: int) -> Callable[[Array], Array]:
    return lambda queries: knn_classify(*sample, queries, [k])[0]


def _panel(title: str, sample: Sample, k: int) -> Panel:
    reach = 1.05 * float(np.abs(sample[0]).max())
    return decision_panel(title, _knn(sample, k), (-reach, reach, -reach, reach), sample)


def _boundary_points(sample: Sample, rng: np.random.Generator) -> Array:
    """Bisects segments between points of opposite labels, asking only for the classifier's answers."""
    (x, y), classify = sample, _knn(sample, 1)
    zeros, ones = rng.choice(x[~y], 90), rng.choice(x[y], 90)
    for _ in range(40):
        middles = (zeros + ones) / 2
        says_one = classify(middles)[:, None]
        zeros, ones = np.where(says_one, zeros, middles), np.where(says_one, middles, ones)
    return zeros


@simulates(results.one_nn_boundary)
def one_nn_boundary(run: Run) -> None:
    """Fit 1-NN to 100 points of each problem, find points of its boundary by bisection, and measure their
    distances to the nearest point of each class."""
    panels = []
    for name, problem in PROBLEMS.items():
        rng = run.rng(name)
        x, y = sample = problem(rng, POINTS)
        distances = np.linalg.norm(_boundary_points(sample, rng)[:, None] - x, axis=2)
        run.equal(
            f"{name}: difference of the distances",
            distances[:, y].min(axis=1) - distances[:, ~y].min(axis=1),
            0,
        )
        panels.append(_panel(name, sample, 1))
    run.show(Figure("The 1-NN rule on four problems", panels))


@simulates(results.knn_variability)
def knn_variability(run: Run) -> None:
    """Fit to two fresh samples, and count the queries, out of 90 fresh ones, on which the fits disagree."""
    claims, problem = (
        {1: between(0.38, 0.42), 5: between(0.30, 0.34), 25: between(0.17, 0.22)},
        PROBLEMS["overlapping"],
    )

    def disagreement(rng: np.random.Generator) -> Array:
        queries, _ = problem(rng, 90)
        return error_rate(*(knn_classify(*problem(rng, POINTS), queries, list(claims)) for _ in range(2)))

    targets = {f"disagreement, k = {k}": target for k, target in claims.items()}
    run.means(targets, lambda rng, size: [disagreement(rng) for _ in range(size)], start=500, budget=20_000)
    rng = run.rng("figure")
    samples = {name: problem(rng, POINTS) for name in ("first", "second")}
    panels = [
        _panel(f"{name} sample, k = {k}", sample, k) for name, sample in samples.items() for k in claims
    ]
    run.show(Figure("Two fits at each k", panels, columns=3))


def _contest(name: str, rng: np.random.Generator, size: int) -> Array:
    """The test errors of logistic regression and of 5-NN, and their difference."""
    errors = np.empty((size, 2))
    for row in errors:
        training, (x, y) = PROBLEMS[name](rng, POINTS), PROBLEMS[name](rng, 190)
        row[:] = error_rate(fit_logistic(*training).predict(x) > 0, y), error_rate(_knn(training, 5)(x), y)
    return np.column_stack([errors, errors[:, 0] - errors[:, 1]])


@simulates(
    results.knn_versus_logistic,
    shortcuts="Logistic regression carries a penalty of half the squared weights, without which separable "
    "samples have no fit.",
)
def knn_versus_logistic(run: Run) -> None:
    """Fit both rules to fresh samples, and test them on fresh points."""
    claims = {
        "separated": (between(0.022, 0.030), between(0.024, 0.034), below(0)),
        "overlapping": (between(0.30, 0.34), between(0.34, 0.39), below(0)),
        "xor": (between(0.44, 0.54), between(0.06, 0.11), above(0)),
        "disc": (between(0.46, 0.54), between(0.08, 0.13), above(0)),
    }
    for name, targets in claims.items():
        labels = [f"{name}: {measure}" for measure in ("logistic", "5-NN", "difference")]
        run.means(dict(zip(labels, targets, strict=True)), partial(_contest, name), start=500, budget=20_000)


@simulates(results.one_nn_not_a_tree)
def one_nn_not_a_tree(run: Run) -> None:
    """Label 20,000 points of the unit square by 1-NN, grow a tree on them, and compare the two on fresh
    points."""
    corners, depths = (np.array([[0.0, 0.0], [1.0, 1.0]]), np.array([False, True])), (2, 4, 8)
    rule, x = _knn(corners, 1), run.rng("training").random((20_000, 2))
    labels = rule(x)
    g, squares = run.formula("line", x=x[:, 0], y=x[:, 1]), ((x[:, None] - corners[0]) ** 2).sum(axis=2)
    run.equal("difference of the squared distances", squares[:, 0] - squares[:, 1], g)
    run.always("1-NN follows the sign of g", labels == (g > 0))
    tree = fit_tree(x, labels, max(depths))

    def votes(depth: int, queries: Array) -> Array:
        return np.asarray(tree.votes(queries, depth)[0])

    def disagrees(depth: int, rng: np.random.Generator, size: int) -> Array:
        queries = rng.random((size, 2))
        return np.asarray(votes(depth, queries) != rule(queries))

    rates = [
        run.mean(f"disagreement at depth {depth}", partial(disagrees, depth), above(0), start=20_000)
        for depth in depths
    ]
    run.always("it shrinks with depth", [deep.high < shallow.low for shallow, deep in pairwise(rates)])
    panels = [decision_panel(f"depth {depth}", partial(votes, depth), (0, 1, 0, 1)) for depth in depths]
    run.show(Figure("Staircases in place of a line", panels, columns=3))
