"""Impurities of class counts, which lie along the last axis. Entropies are in bits."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from quod.simulations.learners.arrays import Array


def x_log_x(x: Array) -> Array:
    """x log2 x, with 0 at 0."""
    return np.asarray(x * np.log2(np.maximum(x, np.finfo(float).tiny)))


def _shares(counts: ArrayLike) -> Array:
    counts = np.asarray(counts, dtype=float)
    totals = counts.sum(axis=-1, keepdims=True)
    return np.asarray(counts / np.where(totals > 0, totals, 1))


def entropy(counts: ArrayLike) -> Array:
    return np.asarray(0.0 - x_log_x(_shares(counts)).sum(axis=-1))


def gini(counts: ArrayLike) -> Array:
    return np.asarray(1 - (_shares(counts) ** 2).sum(axis=-1))


def gain(table: ArrayLike, impurity: Callable[[ArrayLike], Array] = entropy) -> Array:
    """The fall in impurity from a split whose counts are `table[..., child, class]`."""
    table = np.asarray(table, dtype=float)
    children = (_shares(table.sum(axis=-1)) * impurity(table)).sum(axis=-1)
    return np.asarray(impurity(table.sum(axis=-2)) - children)
