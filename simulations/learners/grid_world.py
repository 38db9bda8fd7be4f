"""A classification problem on the unit square whose posterior is constant on a 3 × 3 grid."""

import numpy as np

from quod.simulations.learners.arrays import Array

POSTERIOR = np.array([[0.1, 0.2, 0.2], [0.2, 0.4, 0.8], [0.2, 0.8, 0.9]])  # by thirds of x₁, then of x₂


def posterior(x: Array) -> Array:
    thirds = np.minimum((3 * x).astype(np.intp), 2)
    return np.asarray(POSTERIOR[thirds[..., 0], thirds[..., 1]])


def sample(rng: np.random.Generator, size: int) -> tuple[Array, Array]:
    x = rng.random((size, 2))
    return x, rng.random(size) < posterior(x)
