"""Nadaraya–Watson smoothers of one variable. Results are shaped (bandwidths, queries)."""

from collections.abc import Sequence

import numpy as np

from quod.simulations.learners.arrays import Array

BLOCK_CELLS = 1 << 16
NEGLIGIBLE = -200.0  # a log-weight floor: e^-200 is lost beside 1, and exp is slow where it underflows


def _gaussian(x: Array, y: Array, queries: Array, bandwidths: Sequence[float], skip_own: bool) -> Array:
    fits = np.empty((len(bandwidths), len(queries)))
    targets_and_ones = np.column_stack([y, np.ones(len(y))])
    step = max(1, BLOCK_CELLS // len(x))
    for start in range(0, len(queries), step):
        squares = (queries[start : start + step, None] - x) ** 2
        if skip_own:
            np.fill_diagonal(squares[:, start:], np.inf)
        # The nearest point gets weight 1, so a tiny bandwidth cannot give 0/0.
        squares -= squares.min(axis=1, keepdims=True)
        for fit, h in zip(fits, bandwidths, strict=True):
            weights = np.maximum(squares * (-0.5 / h**2), NEGLIGIBLE)
            sums = np.exp(weights, out=weights) @ targets_and_ones
            fit[start : start + step] = sums[:, 0] / sums[:, 1]
    return fits


def gaussian_smoother(x: Array, y: Array, queries: Array, bandwidths: Sequence[float]) -> Array:
    return _gaussian(x, y, queries, bandwidths, skip_own=False)


def leave_one_out(x: Array, y: Array, bandwidths: Sequence[float]) -> Array:
    """The Gaussian smoother at each point, fitted to all the others."""
    return _gaussian(x, y, x, bandwidths, skip_own=True)


def box_smoother(x: Array, y: Array, queries: Array, h: float) -> Array:
    """The mean of the points within h of each query, inclusive. Each row of `y` is a data set."""
    inside = np.abs(queries[:, None] - x) <= h
    return np.asarray(y @ inside.T / inside.sum(axis=1))
