"""Fast single-precision draws, made from a generator's raw bits."""

import math

import numpy as np
from numpy.typing import NDArray


def uniform(rng: np.random.Generator, *shape: int) -> NDArray[np.float32]:
    """Uniform on [-1, 1]."""
    count = math.prod(shape)
    whole = rng.bit_generator.random_raw((count + 1) // 2).view(np.int32)[:count]
    draws = whole.astype(np.float32)
    draws *= np.float32(2.0**-31)
    return draws.reshape(shape)


def normal(rng: np.random.Generator, *shape: int) -> NDArray[np.float32]:
    """Standard normal, by the Box-Muller transform. No draw lies beyond 6.7, where the true mass is 2e-11."""
    count = math.prod(shape)
    draws = uniform(rng, 2, (count + 1) // 2)
    radius, angle = draws
    np.abs(radius, out=radius)
    radius += np.float32(2.0**-32)
    np.log(radius, out=radius)
    radius *= np.float32(-2)
    np.sqrt(radius, out=radius)
    angle *= np.float32(math.pi)
    cosine = np.cos(angle)
    np.sin(angle, out=angle)
    angle *= radius
    radius *= cosine
    return draws.reshape(-1)[:count].reshape(shape)
