"""Scores of predictions. Leading axes of the predictions are separate models."""

import numpy as np

from quod.simulations.learners.arrays import Array


def mean_squared_error(predictions: Array, targets: Array) -> Array:
    return np.asarray(((predictions - targets) ** 2).mean(axis=-1))


def error_rate(predictions: Array, labels: Array) -> Array:
    return np.asarray((predictions != labels).mean(axis=-1))


def c_index(predictions: Array, targets: Array) -> float:
    """Concordant pairs as a share of the pairs that tie in neither prediction nor target."""
    concordant = discordant = 0
    for prediction, target in zip(predictions, targets, strict=True):
        below = predictions[targets < target]
        concordant += int(np.count_nonzero(below < prediction))
        discordant += int(np.count_nonzero(below > prediction))
    return float(concordant / (concordant + discordant)) if concordant + discordant else float("nan")


def growth_exponent(sizes: Array, costs: Array) -> float:
    """The slope of the least-squares line through log cost against log size."""
    return float(np.polyfit(np.log(sizes), np.log(costs), 1)[0])
