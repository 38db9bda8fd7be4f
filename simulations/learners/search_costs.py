"""Measures the searches on standard Gaussian points, with the query at the origin."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from quod.exhibits import Figure, Panel, Series
from quod.simulations.learners import search
from quod.simulations.learners.arrays import Array

METHODS = ("quickselect", "heap", "grid", "projection")
SUCCESS = 0.9  # the projection examines enough points to succeed this often
DIRECTIONS = 50


@dataclass(frozen=True)
class Costs:
    n: int
    d: int
    operations: Array  # by data set, then by method
    correct: Array


def candidates_for_success(rng: np.random.Generator, n: int, d: int, data_sets: int) -> float:
    needed = [
        search.candidates_needed(rng.normal(size=(n, d)), rng.normal(size=(DIRECTIONS, d)))
        for _ in range(data_sets)
    ]
    return float(np.quantile(needed, SUCCESS))


def _searches(
    rng: np.random.Generator, points: Array, k: int, candidates: int
) -> list[Callable[[search.Counts], object]]:
    (n, d), query = points.shape, np.zeros(points.shape[1])
    side = np.sqrt(2 * np.pi) / n ** (1 / d)  # about one point to a cell, near the origin
    offset = rng.uniform(0, side, d)  # so that the query is anywhere in its cell
    return [
        lambda counts: search.exhaustive_search(points, query, k, rng, counts),
        lambda counts: search.heap_search(points, query, k, counts),
        lambda counts: search.Grid(points + offset, side).search(offset, counts),
        lambda counts: search.Projection(points, rng.normal(size=(d,))).search(query, candidates, counts),
    ]


def measure(rng: np.random.Generator, n: int, d: int, k: int, data_sets: int) -> Costs:
    """Quickselect and the heap find k points; the grid and the projection find one."""
    candidates = int(np.ceil(candidates_for_success(rng, n, d, data_sets)))
    operations, correct = np.zeros((2, data_sets, len(METHODS)))
    for row in range(data_sets):
        points = rng.normal(size=(n, d))
        ranking = np.argsort(np.linalg.norm(points, axis=1))
        for column, method in enumerate(_searches(rng, points, k, candidates)):
            counts = search.Counts()
            found = np.atleast_1d(np.asarray(method(counts)))
            operations[row, column] = counts.operations
            correct[row, column] = set(found) == set(ranking[: k if column < 2 else 1])
    return Costs(n, d, operations, correct)


def mean_operations(costs: Sequence[Costs]) -> Array:
    """By method, then by setting."""
    return np.array([cost.operations.mean(axis=0) for cost in costs]).T


def _curves(positions: Sequence[int], costs: Sequence[Costs]) -> list[Series]:
    return [
        Series(positions, mean, method, "marked")
        for method, mean in zip(METHODS, mean_operations(costs), strict=True)
    ]


def cost_figure(by_size: Sequence[Costs], by_dimension: Sequence[Costs]) -> Figure:
    sizes, dimensions, label = (
        [cost.n for cost in by_size],
        [cost.d for cost in by_dimension],
        "operations per query",
    )
    return Figure(
        "Operations against the number of points and of dimensions",
        [
            Panel(_curves(sizes, by_size), "points n", label, f"d = {by_size[0].d}", x_log=True, y_log=True),
            Panel(
                _curves(dimensions, by_dimension),
                "dimensions d",
                label,
                f"n = {by_dimension[0].n}",
                y_log=True,
            ),
        ],
        "An operation is a coordinate handled, a comparison or a cell visited; building the index is not "
        f"counted. The projection examines enough points to succeed {SUCCESS:.0%} of the time. The grid "
        "searches exhaustively once it would visit more cells than there are points.",
    )
