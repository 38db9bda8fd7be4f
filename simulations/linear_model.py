"""Noisy linear data, its refits, and a general minimiser: what the regression simulations share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import minimize

from quod.montecarlo.sampling import normal
from quod.montecarlo.trial import Trial
from quod.simulations.learners.arrays import Array

LINE = np.column_stack([np.ones(4), np.arange(4.0)])
LINE_RESPONSES = np.array([1.0, 3.0, 4.0, 8.0])
ONE_FACTORISATION = (
    "The features stay fixed, so one factorisation serves every refit. Draws are in single precision."
)
BLOCK = 256  # refits behind one sample variance


@dataclass(frozen=True, eq=False)
class Model:
    """Fixed features and true weights, and the standard deviation of the noise."""

    name: str
    x: Array
    weights: Array
    noise: float

    @property
    def symbols(self) -> dict[str, Any]:
        return {"X": self.x, "w_star": self.weights, "sigma": self.noise}

    def refits(self, penalty: float, rng: np.random.Generator, size: int) -> Array:
        """Weights fitted to fresh responses, one fit in each column."""
        responses = normal(rng, len(self.x), size)
        responses *= np.float32(self.noise)
        responses += (self.x @ self.weights).astype(np.float32)[:, None]
        return np.asarray(_solver(self, penalty) @ responses)

    def compare_mean_fits(self, trial: Trial, penalty: float, claimed: Array) -> None:
        targets = {f"{self.name}: weight {place}": mean for place, mean in enumerate(claimed, 1)}
        trial.means(targets, lambda rng, size: self.refits(penalty, rng, size).T)

    def squared_errors(self, penalty: float, rng: np.random.Generator, size: int) -> Array:
        errors = self.refits(penalty, rng, size)
        errors -= self.weights.astype(np.float32)[:, None]
        return np.asarray(np.einsum("ij,ij->j", errors, errors))

    def variances(self, penalty: float, rng: np.random.Generator, size: int) -> Array:
        """The summed sample variances of the weights, over a block of refits for each draw."""
        fits = self.refits(penalty, rng, size * BLOCK).reshape(-1, size, BLOCK)
        fits -= (fits @ np.full(BLOCK, 1 / BLOCK, np.float32))[..., None]
        return np.asarray(np.vecdot(fits, fits).sum(axis=0) / (BLOCK - 1))


@cache
def _solver(model: Model, penalty: float) -> Array:
    """Least squares on the data stacked above the penalty's rows, as a map from responses to weights."""
    rows, features = model.x.shape
    stacked = np.vstack([model.x, np.sqrt(penalty) * np.eye(features)])
    return np.asarray(np.linalg.pinv(stacked)[:, :rows], np.float32)


RUNNING_EXAMPLE = Model("line", LINE, np.array([1.0, 2.0]), 1.0)
CUBIC = Model(
    "cubic", np.vander(np.linspace(-1, 1, 8), 4, increasing=True), np.array([1.0, -2.0, 1.5, 3.0]), 0.5
)
MODELS = (RUNNING_EXAMPLE, CUBIC)


def minimiser(loss: Callable[[Array], float], features: int) -> Array:
    """Of a smooth loss, by a quasi-Newton method that sees only its values."""
    return np.asarray(minimize(loss, np.zeros(features), jac="3-point", tol=1e-9).x)


def ridge_minimiser(x: Array, y: Array, penalty: float) -> Array:
    return minimiser(lambda w: ((x @ w - y) ** 2).sum() + penalty * w @ w, x.shape[1])


def gaussian_log_likelihood(x: Array, y: Array, noise: float, weights: Array) -> float:
    from scipy.stats import norm  # slow to import, and needed by few

    return float(norm.logpdf(y, x @ weights, noise).sum())


def data_sets(rng: np.random.Generator, *shapes: tuple[int, int]) -> dict[str, tuple[Array, Array]]:
    """The running example, and Gaussian features and responses of these shapes, by name."""
    drawn = {f"random {n} × {d}": (rng.normal(size=(n, d)), 3 * rng.normal(size=n)) for n, d in shapes}
    return {"line": (LINE, LINE_RESPONSES), **drawn}
