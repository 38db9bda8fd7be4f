import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.special import softmax
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, RadiusNeighborsRegressor

from quod.simulations.learners import grid_world
from quod.simulations.learners.neighbours import knn_classify, knn_regress, nearest
from quod.simulations.learners.smoothing import box_smoother, gaussian_smoother, leave_one_out


@pytest.mark.parametrize(("dimensions", "k", "offset"), [(1, 1, 0), (2, 9, 0), (3, 200, 0), (12, 5, 1e7)])
def test_nearest_matches_scipy(dimensions, k, offset):
    rng = np.random.default_rng(k)
    points, queries = (offset + rng.standard_t(2, size=(rows, dimensions)) for rows in (300, 500))
    assert np.array_equal(nearest(points, queries, k), KDTree(points).query(queries, range(1, k + 1))[1])


def test_knn_matches_scikit_learn_at_every_k():
    rng = np.random.default_rng(0)
    (x, y), queries, ks = grid_world.sample(rng, 200), rng.random((300, 2)), [1, 2, 4, 7, 64]
    for k, votes, means in zip(
        ks, knn_classify(x, y, queries, ks), knn_regress(x, y, queries, ks), strict=True
    ):
        assert np.array_equal(votes, KNeighborsClassifier(k).fit(x, y).predict(queries))
        assert means == pytest.approx(KNeighborsRegressor(k).fit(x, y * 1.0).predict(queries))


def test_k_is_capped_at_the_training_size():
    assert knn_regress(np.eye(2), np.array([1, 4]), np.zeros((1, 2)), [50]).tolist() == [[2.5]]


@pytest.mark.parametrize("h", [1, 0.1, 0.0001])
def test_gaussian_smoother_is_a_softmax_average(h):
    x, y, queries = np.random.default_rng(0).uniform(-5, 5, (3, 50))
    expected = softmax(-((queries[:, None] - x) ** 2) / (2 * h**2), axis=1) @ y
    assert gaussian_smoother(x, y, queries, [h])[0] == pytest.approx(expected)


def test_leave_one_out_equals_refitting():
    x, y = np.random.default_rng(0).normal(size=(2, 400))
    refits = [gaussian_smoother(np.delete(x, i), np.delete(y, i), x[[i]], [0.5, 0.001]) for i in range(400)]
    assert leave_one_out(x, y, [0.5, 0.001]) == pytest.approx(np.hstack(refits))


def test_box_smoother_includes_its_edges():
    x, y = np.arange(9.0), np.arange(9.0) ** 2
    library = RadiusNeighborsRegressor(radius=2).fit(x[:, None], y)
    assert box_smoother(x, y, x, 2) == pytest.approx(library.predict(x[:, None]))
