"""Exact nearest neighbours, and k-NN predictions for many k from one search."""

from collections.abc import Iterator, Sequence

import numpy as np

from quod.simulations.learners.arrays import Array

BLOCK = 96  # queries searched together


def _compact_blocks(queries: Array, members: Array) -> Iterator[Array]:
    """Halves the queries along their widest coordinate until each group is small."""
    if len(members) <= BLOCK:
        yield members
        return
    points = queries[:, members]
    half = len(members) // 2
    order = members[np.argpartition(points[np.ptp(points, axis=1).argmax()], half)]
    yield from _compact_blocks(queries, order[:half])
    yield from _compact_blocks(queries, order[half:])


def _smallest(scores: Array, k: int) -> Array:
    """The columns of each row's k least scores, least first."""
    if k == 1:
        return np.asarray(scores.argmin(axis=1)[:, None])
    if scores.shape[1] <= 2 * k:
        return np.argsort(scores, axis=1)[:, :k]
    rows = np.arange(len(scores))[:, None]
    columns = np.argpartition(scores, k - 1, axis=1)[:, :k]
    return np.asarray(columns[rows, np.argsort(scores[rows, columns], axis=1)])


def nearest(points: Array, queries: Array, k: int = 1) -> Array:
    """The rows of each query's k nearest points, nearest first; k is capped at the number of points."""
    k = min(k, len(points))
    found = np.empty((len(queries), k), dtype=np.intp)
    if not len(queries):
        return found
    points, queries = (np.ascontiguousarray(array.T, dtype=float) for array in (points, queries))
    for members in _compact_blocks(queries, np.arange(len(found))):
        block = queries[:, members]
        centre = block.mean(axis=1, keepdims=True)
        block, centred = block - centre, points - centre
        squares = np.einsum("ij,ij->j", centred, centred)
        # The centre has k points within r. So a query within s of the centre has k within r + s,
        # and none of its k nearest lies further than r + 2s from the centre.
        r, s = np.sqrt(np.partition(squares, k - 1)[k - 1]), np.sqrt((block * block).sum(axis=0).max())
        near = np.flatnonzero(squares <= (r + 2 * s) ** 2 * (1 + 1e-9))
        scores = (-2 * block.T) @ centred[:, near]
        scores += squares[near]
        found[members] = near[_smallest(scores, k)]
    return found


def knn_regress(x: Array, y: Array, queries: Array, ks: Sequence[int]) -> Array:
    """The mean target of the k nearest rows, shaped (len(ks), queries); k is capped at the number of rows."""
    capped = np.minimum(ks, len(y))
    sums = np.cumsum(np.asarray(y, dtype=float)[nearest(x, queries, int(capped.max()))], axis=1)
    return np.asarray((sums[:, capped - 1] / capped).T)


def knn_classify(x: Array, y: Array, queries: Array, ks: Sequence[int]) -> Array:
    """The vote on labels 0 and 1, shaped (len(ks), queries); a tie gives 0."""
    return knn_regress(x, y, queries, ks) > 0.5
