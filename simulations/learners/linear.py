"""Linear models with an unpenalised intercept: ridge, principal-component regression, logistic, SGD."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from quod.simulations.learners.arrays import Array
from quod.simulations.learners.pca import PCA

Penalty = Literal["ridge", "lasso"]


@dataclass(frozen=True)
class Linear:
    weights: Array
    intercept: float

    def predict(self, x: Array) -> Array:
        return np.asarray(x @ self.weights + self.intercept)


def _through_means(weights: Array, x: Array, y: Array) -> Linear:
    return Linear(weights, float(y.mean() - x.mean(axis=0) @ weights))


def fit_ridge(x: Array, y: Array, strength: float = 0.0) -> Linear:
    """Minimises the summed squared loss plus `strength`·‖w‖²; strength 0 is least squares."""
    features = x.shape[1]
    design = np.vstack([x - x.mean(axis=0), np.sqrt(strength) * np.eye(features)])
    weights = np.linalg.lstsq(design, np.concatenate([y - y.mean(), np.zeros(features)]))[0]
    return _through_means(weights, x, y)


def fit_principal_components(x: Array, y: Array, k: int) -> Linear:
    pca = PCA(x)
    return _through_means(fit_ridge(pca.project(x, k), y).weights @ pca.components[:k], x, y)


def fit_logistic(x: Array, y: Array, strength: float = 1.0) -> Linear:
    """Log-odds that minimise the summed log loss plus ½·`strength`·‖w‖², by Newton's method.

    Without a penalty, separable data would have no minimiser.
    """
    design = np.column_stack([x, np.ones(len(x))])
    penalty = np.diag([strength] * x.shape[1] + [0.0])
    theta = np.zeros(design.shape[1])
    for _ in range(100):
        p = (1 + np.tanh(design @ theta / 2)) / 2
        hessian = design.T * (p * (1 - p)) @ design + penalty
        step = np.linalg.lstsq(hessian, design.T @ (p - y) + penalty @ theta)[0]
        theta -= step
        if np.abs(step).max() < 1e-9:
            break
    return Linear(theta[:-1], float(theta[-1]))


def sgd(
    x: Array, y: Array, rate: float, epochs: int, penalty: Penalty = "ridge", strength: float = 0.0
) -> tuple[Linear, Array]:
    """Stochastic gradient descent from zero, in the rows' order, on one squared residual plus the penalty.

    Also returns each step's loss before its update, so there are as many losses as steps.
    """
    weights, intercept, losses = np.zeros(x.shape[1]), 0.0, []
    examples = list(zip(x, y.tolist(), strict=True))
    for _ in range(epochs):
        for row, target in examples:
            residual = row @ weights + intercept - target
            if penalty == "ridge":
                size, slope = weights @ weights, 2 * weights
            else:
                slope = np.sign(weights)
                size = slope @ weights
            losses.append(residual * residual + strength * size)
            weights = weights - rate * (2 * residual * row + strength * slope)
            intercept -= 2 * rate * residual
    return Linear(weights, float(intercept)), np.array(losses)
