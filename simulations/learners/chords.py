"""Numerical probes of curvature."""

from collections.abc import Callable

import numpy as np

from quod.simulations.learners.arrays import Array

CASES = 20_000
ROUNDING = 1e-12
Function = Callable[[Array], Array]


def second_difference(function: Function, x: Array, direction: Array | float = 1.0) -> Array:
    """The second derivative along a direction, by central differences."""
    step = 1e-4
    around = function(x + step * direction) + function(x - step * direction)
    return np.asarray((around - 2 * function(x)) / step**2)


def random_chords(rng: np.random.Generator, d: int) -> tuple[Array, Array]:
    """Weights t, and three stacks of points: x, y and t x + (1 - t) y."""
    t, (x, y) = rng.random(CASES), rng.normal(0, 2, (2, CASES, d))
    return t, np.stack([x, y, t[:, None] * x + (1 - t[:, None]) * y])


def sag(t: Array, values: Array) -> Array:
    """How far the graph lies below each chord, from the values at the points of `random_chords`."""
    return np.asarray(t * values[0] + (1 - t) * values[1] - values[2])
