"""A regression problem: sin x plus Gaussian noise, with x uniform on (−5, 5)."""

import numpy as np

from quod.simulations.learners.arrays import Array

REACH = 5.0
NOISE_VARIANCE = 0.1


def sample(rng: np.random.Generator, size: int, variance: float = NOISE_VARIANCE) -> tuple[Array, Array]:
    x = rng.uniform(-REACH, REACH, size)
    return x, np.sin(x) + rng.normal(0, np.sqrt(variance), size)
