from math import comb

import numpy as np
import pytest
from scipy.spatial import KDTree

from quod.simulations.learners import search

POINTS = np.random.default_rng(0).normal(size=(300, 3))
QUERY = np.array([0.1, -0.2, 0.3])


@pytest.mark.parametrize("k", [1, 7, 300])
def test_exact_searches_match_scipy(k):
    expected = set(KDTree(POINTS).query(QUERY, range(1, k + 1))[1])
    counts = search.Counts()
    assert set(search.exhaustive_search(POINTS, QUERY, k, np.random.default_rng(k), counts)) == expected
    assert counts.coordinates == POINTS.size
    assert set(search.heap_search(POINTS, QUERY, k, counts)) == expected


def test_quickselect_with_repeated_values():
    rng = np.random.default_rng(0)
    values = rng.integers(4, size=50)
    for k in range(51):
        chosen = search.quickselect(values, k, rng, search.Counts())
        assert len(set(chosen)) == k
        assert sorted(values[chosen]) == sorted(values)[:k]


def test_farthest_first_input_replaces_the_top_every_time():
    counts = search.Counts()
    search.heap_search(np.arange(100.0)[::-1, None], np.zeros(1), 10, counts)
    assert counts.replacements == 90


def test_grid_finds_points_in_adjacent_cells_only():
    counts = search.Counts()
    assert search.Grid(POINTS, 1.0).search(QUERY, counts) == KDTree(POINTS).query(QUERY)[1]
    assert counts.cells == 27
    assert search.Grid(np.array([[2.0], [-0.9], [5]]), 1.0).search(np.array([0.99]), counts) == 1
    assert search.Grid(np.array([[2.0], [3], [4]]), 1.0).search(np.array([0.99]), counts) is None


def test_projection_needs_exactly_the_predicted_number_of_candidates():
    directions, closest = np.random.default_rng(1).normal(size=(20, 3)), KDTree(POINTS).query(np.zeros(3))[1]
    for direction, needed in zip(directions, search.candidates_needed(POINTS, directions), strict=True):
        index = search.Projection(POINTS, direction)
        assert index.search(np.zeros(3), needed, search.Counts()) == closest
        assert needed == 1 or index.search(np.zeros(3), needed - 1, search.Counts()) != closest


def test_lift():
    assert sorted(search.lift(np.array([[2.0, 3.0]]), 2)[0]) == [1, 2, 3, 4, 6, 9]
    assert search.lift(POINTS, 4).shape[1] == comb(7, 4)
