import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from quod.simulations.learners import grid_world
from quod.simulations.learners.ensemble import fit_bagging, fit_forest, out_of_bag_leads
from quod.simulations.learners.impurity import entropy, gain, gini
from quod.simulations.learners.tree import LEAF, Grower, Rules, fit_tree, squared_loss


def noisy_data(seed, rows=600):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 4)).round(2)
    return x, x[:, 0] * x[:, 1] + x[:, 2] + rng.normal(size=rows)


def test_impurities():
    counts = np.array([[3, 0, 1], [5, 5, 0], [7, 0, 0]])
    assert entropy(counts) == pytest.approx(stats.entropy(counts, base=2, axis=1))
    assert gini([0.62, 0.19, 0.19]) == pytest.approx(0.5434)
    assert gain([[2, 8], [8, 2], [0, 0]]) == pytest.approx(0.278072, abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_entropy_tree_matches_scikit_learn(seed):
    x, y = noisy_data(seed)
    own = Grower(x, y > 0, Rules(depth=3, min_leaf=15)).grow(np.arange(len(y))[None])
    library = DecisionTreeClassifier(criterion="entropy", max_depth=3, min_samples_leaf=15).fit(x, y > 0)
    # Tied splits may put different rows in the leaves, but not different proportions.
    assert np.sort(own.means(x)[0]) == pytest.approx(np.sort(library.predict_proba(x)[:, 1]))


@pytest.mark.parametrize("depth", [1, 4, 30])
def test_regression_tree_cut_at_a_depth_matches_scikit_learn(depth):
    x, y = noisy_data(depth)
    library = DecisionTreeRegressor(max_depth=depth).fit(x, y)
    assert fit_tree(x, y, loss=squared_loss).means(x, depth)[0] == pytest.approx(library.predict(x))


def test_trees_grown_together_equal_trees_grown_alone():
    x, y = noisy_data(0, rows=150)
    samples = np.random.default_rng(1).integers(150, size=(5, 150))
    together = Grower(x, y > 0, Rules()).grow(samples).means(x)
    for sample, means in zip(samples, together, strict=True):
        assert np.array_equal(fit_tree(x[sample], y[sample] > 0).means(x)[0], means)


def test_a_split_without_gain_is_taken_and_identical_rows_are_not_split():
    xor = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    assert fit_tree(xor, np.array([0, 1, 1, 0])).votes(xor)[0].tolist() == [0, 1, 1, 0]
    assert fit_tree(np.ones((2, 1)), np.array([0, 1])).feature.tolist() == [LEAF]


def test_adjacent_floats_are_separated():
    x = np.array([[1.0], [np.nextafter(1.0, 2)]])
    assert fit_tree(x, np.array([0, 1])).votes(x)[0].tolist() == [0, 1]


def test_ensembles_agree_with_scikit_learn():
    (x, y), (queries, _) = noisy_data(0), noisy_data(1)
    rng = np.random.default_rng(0)
    bagging, forest = fit_bagging(x, y > 0, rng, 60, 4), fit_forest(x, y > 0, rng, 60, 4)
    for own, features in ((bagging, None), (forest, 1)):
        library = RandomForestClassifier(60, criterion="entropy", max_depth=4, max_features=features)
        library.set_params(random_state=0).fit(x, y > 0)
        assert np.mean(own.predict(queries) == library.predict(queries)) > 0.88
    assert {feature for feature, _ in bagging.root_splits()} == {2}
    assert {feature for feature, _ in forest.root_splits()} == {0, 1, 2, 3}


def test_out_of_bag_votes_do_not_see_their_own_labels():
    rng = np.random.default_rng(0)
    x, y = grid_world.sample(rng, 500)
    leads = out_of_bag_leads(Grower(x, y, Rules(), rng), 30)
    assert np.mean(leads[0] != 0) == pytest.approx(1 / np.e, abs=0.05)
    assert 0.18 < np.mean((leads[-1] > 0) != y) < 0.33
