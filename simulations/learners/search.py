"""Searches for one query's nearest points, which count the operations that they perform."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations_with_replacement, product

import numpy as np

from quod.simulations.learners.arrays import Array


@dataclass
class Counts:
    coordinates: int = 0  # coordinates subtracted, multiplied or rounded
    comparisons: int = 0
    replacements: int = 0  # of a heap's top
    cells: int = 0

    @property
    def operations(self) -> int:
        return self.coordinates + self.comparisons + self.cells


def _squared_distances(points: Array, query: Array, counts: Counts) -> Array:
    differences = points - query
    counts.coordinates += differences.size
    return np.asarray(np.einsum("ij,ij->i", differences, differences))


def _closest(points: Array, rows: Array, query: Array, counts: Counts) -> int:
    counts.comparisons += len(rows) - 1
    return int(rows[_squared_distances(points[rows], query, counts).argmin()])


def quickselect(values: Array, k: int, rng: np.random.Generator, counts: Counts) -> Array:
    """The positions of the k least values, in no order."""
    chosen, undecided = [], np.arange(len(values))
    while 0 < k < len(undecided):
        remaining = values[undecided]
        pivot = remaining[rng.integers(len(undecided))]
        counts.comparisons += len(undecided) - 1
        lower = undecided[remaining < pivot]
        if len(lower) >= k:
            undecided = lower
            continue
        taken = np.concatenate([lower, undecided[remaining == pivot]])[:k]
        chosen.append(taken)
        undecided, k = undecided[remaining > pivot], k - len(taken)
    return np.concatenate([*chosen, undecided[:k]])


def exhaustive_search(points: Array, query: Array, k: int, rng: np.random.Generator, counts: Counts) -> Array:
    return quickselect(_squared_distances(points, query, counts), k, rng, counts)


def _sift_down(heap: list[tuple[float, int]], parent: int, counts: Counts) -> None:
    while (child := 2 * parent + 1) < len(heap):
        if child + 1 < len(heap):
            counts.comparisons += 1
            child += heap[child + 1] > heap[child]
        counts.comparisons += 1
        if heap[parent] >= heap[child]:
            return
        heap[parent], heap[child] = heap[child], heap[parent]
        parent = child


def heap_search(points: Array, query: Array, k: int, counts: Counts) -> Array:
    """Keeps the k nearest so far in a max-heap."""
    distances = _squared_distances(points, query, counts).tolist()
    heap = [(distance, row) for row, distance in enumerate(distances[:k])]
    for parent in reversed(range(len(heap) // 2)):
        _sift_down(heap, parent, counts)
    counts.comparisons += len(distances) - len(heap)
    for row, distance in enumerate(distances[k:], k):
        if distance < heap[0][0]:
            heap[0] = (distance, row)
            counts.replacements += 1
            _sift_down(heap, 0, counts)
    return np.array([row for _, row in heap])


def lift(points: Array, degree: int) -> Array:
    """Each point's monomials of degree at most `degree`."""
    monomials = (
        factors
        for size in range(degree + 1)
        for factors in combinations_with_replacement(range(points.shape[1]), size)
    )
    return np.column_stack([points[:, list(factors)].prod(axis=1) for factors in monomials])


class Grid:
    """Points filed by cell. A search sees the query's cell and those that touch it, so it can miss."""

    def __init__(self, points: Array, side: float) -> None:
        self.points, self.side = points, side
        self.rows: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for row, cell in enumerate(np.floor(points / side).astype(int).tolist()):
            self.rows[tuple(cell)].append(row)

    def search(self, query: Array, counts: Counts) -> int | None:
        if 3 ** len(query) > len(self.points):  # more cells to visit than there are points
            return _closest(self.points, np.arange(len(self.points)), query, counts)
        home = np.floor(query / self.side).astype(int).tolist()
        counts.coordinates += len(home)
        rows: list[int] = []
        for cell in product(*((index - 1, index, index + 1) for index in home)):
            counts.cells += 1
            rows += self.rows.get(cell, ())
        return _closest(self.points, np.array(rows), query, counts) if rows else None


class Projection:
    """Points sorted along one direction. A search examines those that project closest, so it can miss."""

    def __init__(self, points: Array, direction: Array) -> None:
        self.points, self.direction = points, direction
        projections = points @ direction
        self.order = np.argsort(projections)
        self.positions: list[float] = projections[self.order].tolist()

    def search(self, query: Array, candidates: int, counts: Counts) -> int:
        position, positions = float(query @ self.direction), self.positions
        counts.coordinates += len(query)
        candidates = min(candidates, len(positions))
        # The closest projections form a window; binary search finds where it starts.
        low, high = 0, len(positions) - candidates
        while low < high:
            middle = (low + high) // 2
            counts.comparisons += 1
            if position - positions[middle] > positions[middle + candidates] - position:
                low = middle + 1
            else:
                high = middle
        return _closest(self.points, self.order[low : low + candidates], query, counts)


def candidates_needed(points: Array, directions: Array) -> Array:
    """Per direction, the fewest candidates with which a Projection finds the point nearest the origin."""
    offsets = np.abs(directions @ points.T)
    closest = np.einsum("ij,ij->i", points, points).argmin()
    return np.asarray(np.count_nonzero(offsets <= offsets[:, [closest]], axis=1))
