"""Four searches for nearest neighbours: what they cost, and how often they miss."""

from typing import Annotated

import numpy as np

from quod.errors import QuodError
from quod.exhibits import Table
from quod.simulations.experiments.outcome import Context, Finding, Observations
from quod.simulations.experiments.settings import Between, Trials
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.scores import growth_exponent
from quod.simulations.learners.search import candidates_needed
from quod.simulations.learners.search_costs import METHODS, cost_figure, mean_operations, measure

Sizes = Annotated[tuple[int, ...], Between(10, 100_000)]
MISS_DIMENSIONS = (2, 10)
DIRECTIONS = 200


def _misses(rng: np.random.Generator, n: int, d: int, candidates: Array, data_sets: int) -> Array:
    """The projection's miss rate, and the bound on it, for each number of candidates."""
    rows = []
    for _ in range(data_sets):
        points = rng.normal(size=(n, d))
        radii = np.sort(np.linalg.norm(points, axis=1))
        needed = candidates_needed(points, rng.normal(size=(DIRECTIONS, d)))
        bound = (1 - 2 / np.pi * np.arccos(radii[0] / radii[1:])).sum() / candidates
        rows.append([(needed[:, None] > candidates).mean(axis=0), np.minimum(bound, 1)])
    return np.asarray(np.mean(rows, axis=0))


def run(
    context: Context,
    *,
    sizes: Sizes = (250, 1000, 4000, 16_000),
    dimensions: Annotated[tuple[int, ...], Between(1, 200)] = (1, 2, 3, 4, 5, 6, 8, 10),
    points: Annotated[int, Between(10, 100_000)] = 1000,
    k: Annotated[int, Between(1, 100_000)] = 5,
    candidates: Annotated[tuple[int, ...], Between(1, 100_000)] = (10, 100, 500),
    data_sets: Trials = 40,
) -> Observations:
    if len(sizes) < 2:
        raise QuodError("sizes needs at least two values, to measure growth")
    rng = np.random.default_rng(context.seed)
    context.progress("costs against n")
    by_size = [measure(rng, n, 2, k, data_sets) for n in sizes]
    context.progress("costs against d")
    by_dimension = [measure(rng, points, d, k, data_sets) for d in dimensions]
    context.progress("misses")
    misses = {d: _misses(rng, points, d, np.array(candidates), 5 * data_sets) for d in MISS_DIMENSIONS}

    counts = mean_operations(by_size)
    slopes = {
        method: growth_exponent(np.array(sizes), row) for method, row in zip(METHODS, counts, strict=True)
    }
    searches = np.concatenate([cost.correct for cost in by_size + by_dimension])
    correct = dict(zip(METHODS, searches.mean(axis=0), strict=True))
    rows = [(d, *row) for d, rates in misses.items() for row in zip(candidates, *rates, strict=True)]
    return Observations(
        [
            f"Simulated: standard Gaussian points, queried at the origin; {data_sets} data sets for each "
            "count."
        ],
        [
            cost_figure(by_size, by_dimension),
            Table(
                "Growth and accuracy",
                ["method", "exponent of n, at d = 2", "share of searches correct"],
                [[method, slopes[method], correct[method]] for method in METHODS],
                f"Each of {len(searches)} answers per method is compared with a full sort. Quickselect and "
                f"the heap find {k} points; the others find one.",
                ".3f",
            ),
            Table(
                f"How often a random projection misses the nearest of {points} points",
                ["d", "points examined", "miss rate", "bound"],
                rows,
                f"Means over {5 * data_sets} data sets, with {DIRECTIONS} directions each.",
                ".3f",
            ),
        ],
        [
            Finding(
                "Quickselect and the heap always find the true neighbours.",
                correct["quickselect"] == correct["heap"] == 1,
                f"{correct['quickselect']:.1%} and {correct['heap']:.1%} of {len(searches)} searches",
            ),
            Finding(
                "Their cost is linear in n, the grid's is flat, and the projection's lies between.",
                max(abs(slopes["quickselect"] - 1), abs(slopes["heap"] - 1), abs(slopes["grid"])) < 0.1
                and 0.2 < slopes["projection"] < 0.8,
                "exponents " + ", ".join(f"{slope:.2f}" for slope in slopes.values()),
            ),
            Finding(
                "The projection misses no more often than its bound allows.",
                all(rate <= bound for *_, rate, bound in rows),
                f"least margin {min(bound - rate for *_, rate, bound in rows):.3f}",
            ),
        ],
        {
            "operations_by_n": {"n": sizes} | dict(zip(METHODS, counts, strict=True)),
            "operations_by_d": {"d": dimensions}
            | dict(
                zip(
                    METHODS,
                    mean_operations(by_dimension),
                    strict=True,
                )
            ),
            "exponent_of_n": slopes,
            "correct": correct,
            "projection": {
                f"d{d}": {
                    K: {"fail": rate, "bound": bound}
                    for K, rate, bound in zip(candidates, *rates, strict=True)
                }
                for d, rates in misses.items()
            },
        },
    )
