"""An entropy tree that may cut only at tenths, on the 3 × 3 grid."""

from collections.abc import Sequence

import numpy as np

from quod.exhibits import Figure, Level, Table
from quod.simulations.experiments import grid_trials as grid
from quod.simulations.experiments.outcome import Context, Observations
from quod.simulations.experiments.settings import Depth, Trials
from quod.simulations.learners import grid_world
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.tree import fit_tree

STEPS = 10


def _answers(x: Array) -> Array:
    """Whether each coordinate is below 0.1, 0.2, ..., 0.9."""
    return np.asarray(x[:, :, None] < np.arange(1, STEPS) / STEPS).reshape(len(x), -1)


def _predict(x: Array, y: Array, queries: Array, depths: Sequence[int]) -> Array:
    tree, answers = fit_tree(_answers(x), y, max(depths)), _answers(queries)
    return np.array([tree.votes(answers, depth)[0] for depth in depths])


def _least_error() -> float:
    """That of the best rule which is constant on each square of side 0.1."""
    fine = np.kron(grid_world.POSTERIOR, np.ones((STEPS, STEPS)))
    chances = fine.reshape(STEPS, 3, STEPS, 3).mean(axis=(1, 3))
    return float(np.minimum(chances, 1 - chances).mean())


def run(
    context: Context,
    *,
    sizes: grid.Sizes = grid.SIZES,
    max_depth: Depth = 6,
    ks: grid.Ks = grid.KS,
    trials: Trials = 5,
    test_points: grid.TestPoints = 10_000,
) -> Observations:
    study = grid.Trials(context, sizes, trials, test_points)
    trees, neighbours = grid.Family("depth", range(max_depth + 1), _predict), grid.nearest_neighbours(ks)
    _, depths, tuned = study.measure(trees)
    rival, floor = study.measure(neighbours)[2], _least_error()
    return Observations(
        [study.description],
        [
            Figure(
                "Test error against the amount of data",
                [study.curves("", {"tree": tuned, "k-NN": rival}, Level(floor, "best with cuts at tenths"))],
                f"Means over {trials} trials; depth and k are chosen by five-fold validation.",
            ),
            Table(
                "Mean test error, and the depths chosen",
                ["m", "tree", "k-NN", "least depth", "greatest depth"],
                list(zip(sizes, tuned, rival, depths.min(axis=0), depths.max(axis=0), strict=True)),
                number_format=".3f",
            ),
            Figure(
                "The two learners on the same points",
                [family.panel(sample) for sample in study.training_sets() for family in (trees, neighbours)],
                "In each pair the tree's regions are rectangles, and the neighbours' are ragged.",
                columns=4,
            ),
        ],
        study.approaches(tuned, floor, "the best rule with cuts at tenths"),
        {
            "m": sizes,
            "mean_test_error": tuned,
            "knn_mean_test_error": rival,
            "depths": depths,
            "floor": floor,
        },
        [
            "The tree asks whether a coordinate is below 0.1, 0.2, ..., 0.9, to a depth from 0 to "
            f"{max_depth}. Those cuts miss the thirds, so no such tree has an expected error below "
            f"{floor:.6f}."
        ],
    )
