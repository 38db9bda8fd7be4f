"""Least squares' leave-one-out errors by two routes, each with its count of multiplications and divisions."""

import numpy as np

from quod.simulations.learners.arrays import Array


def _orthogonalise(table: Array, fitted: Array) -> tuple[Array, int]:
    """Gram–Schmidt on the columns, measuring only the `fitted` rows.

    The features come out orthonormal, and the last column, the targets, comes out as the residuals. The other
    rows undergo the same combinations, so theirs are errors of prediction.
    """
    columns, operations = table.T.astype(float), 0
    for j in range(len(columns) - 1):
        pivot, later = columns[j], columns[j + 1 :]
        pivot /= np.linalg.norm(pivot[fitted])
        later -= np.outer(later @ (pivot * fitted), pivot)
        operations += 2 * (pivot.size + later.size)
    return columns.T, operations


def errors_by_refitting(x: Array, y: Array) -> tuple[Array, int]:
    table, errors, total = np.column_stack([x, y]), np.empty(len(y)), 0
    for row in range(len(y)):
        reduced, operations = _orthogonalise(table, np.arange(len(y)) != row)
        errors[row], total = reduced[row, -1], total + operations
    return errors, total


def errors_by_leverage(x: Array, y: Array) -> tuple[Array, int]:
    reduced, operations = _orthogonalise(np.column_stack([x, y]), np.ones(len(y), dtype=bool))
    leverages = (reduced[:, :-1] ** 2).sum(axis=1)
    return reduced[:, -1] / (1 - leverages), operations + reduced.size
