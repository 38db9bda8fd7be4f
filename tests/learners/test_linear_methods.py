import numpy as np
import pytest
from scipy import stats
from sklearn import decomposition, linear_model
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline

from quod.simulations.learners.leave_one_out import errors_by_leverage, errors_by_refitting
from quod.simulations.learners.linear import fit_logistic, fit_principal_components, fit_ridge, sgd
from quod.simulations.learners.pca import PCA
from quod.simulations.learners.scores import c_index

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 5)) * [1, 2, 0.5, 1, 1.5] + 1
Y = X @ [1, -1, 2, 0, 0.5] + 3 + rng.normal(size=60)


@pytest.mark.parametrize("strength", [0, 0.1, 30])
def test_ridge(strength):
    assert fit_ridge(X, Y, strength).predict(X) == pytest.approx(
        linear_model.Ridge(strength).fit(X, Y).predict(X)
    )


def test_principal_component_regression():
    library = make_pipeline(decomposition.PCA(3), linear_model.LinearRegression()).fit(X, Y)
    assert fit_principal_components(X, Y, 3).predict(X) == pytest.approx(library.predict(X))


def test_logistic():
    library = linear_model.LogisticRegression(tol=1e-10, max_iter=1000).fit(X, Y > 5)
    assert fit_logistic(X, Y > 5).predict(X) == pytest.approx(library.decision_function(X), abs=1e-5)


def test_sgd_with_a_ridge_penalty():
    # scikit-learn halves both the loss and the penalty, so its rate is twice ours.
    library = linear_model.SGDRegressor(
        alpha=0.1, learning_rate="constant", eta0=0.002, shuffle=False, max_iter=3, tol=None
    ).fit(X, Y)
    model, losses = sgd(X, Y, 0.001, 3, "ridge", 0.1)
    assert model.predict(X) == pytest.approx(library.predict(X))
    assert (len(losses), losses[0]) == (180, pytest.approx(Y[0] ** 2))


@pytest.mark.parametrize("x", [X, X.T])
def test_pca(x):
    own, library = PCA(x), decomposition.PCA(2).fit(x)
    assert own.shares[:2] == pytest.approx(library.explained_variance_ratio_)
    assert own.reconstruct(x, 2) == pytest.approx(library.inverse_transform(library.transform(x)))
    assert own.reconstruct(x**2, x.shape[1]) == pytest.approx(x**2)


def test_c_index():
    assert c_index(X[:, 0], Y) == pytest.approx((1 + stats.kendalltau(X[:, 0], Y).statistic) / 2)
    assert c_index(np.array([1, 1, 2, 0]), np.array([1, 2, 3, 3])) == 0.5  # two tied pairs are left out


@pytest.mark.parametrize("method", [errors_by_refitting, errors_by_leverage])
def test_leave_one_out_errors(method):
    library = linear_model.LinearRegression(fit_intercept=False)
    assert method(X, Y)[0] == pytest.approx(Y - cross_val_predict(library, X, Y, cv=len(Y)))
