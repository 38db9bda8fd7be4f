"""The moments of a sample, and a watch on what might make them misleading."""

import functools
from collections import defaultdict
from typing import Any

import numpy as np

from quod.errors import QuodError
from quod.montecarlo import intervals
from quod.montecarlo.intervals import Moments
from quod.tree.node import Node
from quod.tree.plain import plain

_FEWEST_CASES = 20
_MOST_GROUPS = 64


class Sample:
    """Batches of draws, along the first two axes of every random value. A moment has one value per batch.

    One instance serves a whole simulation, whose `shape` may change from chunk to chunk.
    """

    def __init__(self, watching: bool = True, probing: bool = False) -> None:
        self._watching, self._probing = watching, probing
        self.shape = (1, 1)
        self.work = 0  # when probing: how many random numbers were computed
        self.magnitude = 0.0  # and the largest value met, which rounding errors scale with
        self._summands: dict[Node, Moments] = defaultdict(Moments)
        self._branches: dict[Node, list[int]] = defaultdict(lambda: [0, 0])

    def note_work(self, node: Node, value: Any) -> None:
        if not self._probing:
            return
        if node.args and np.ndim(value) > len(node.shape):
            self.work += np.size(value)
        if not node.is_proposition:
            self.magnitude = max(
                self.magnitude, float(np.abs(value).max(where=np.isfinite(value), initial=0))
            )

    def note_branch(self, node: Node, taken: Any) -> None:
        if self._watching and np.shape(taken)[:2] == self.shape and np.ndim(taken) == 2 + len(node.shape):
            self.count_branch(node, taken)

    def count_branch(self, node: Node, taken: Any) -> None:
        """Count how often a random value went each of two ways."""
        hits = int(np.count_nonzero(taken))
        self._branches[node][0] += hits
        self._branches[node][1] += np.size(taken) - hits

    def doubt(self) -> str:
        """Why a normal interval for these moments should not be trusted, or nothing."""
        for node, counts in self._branches.items():
            if min(counts) < _FEWEST_CASES:
                return f"{plain(node)} all but always came out one way, which cannot rule out a rare event"
        doubts = (intervals.heavy_tails(moments) for moments in self._summands.values() if moments.finite)
        return next(filter(None, doubts), "")

    def moment(self, node: Node, quantities: list[Any], events: list[Any], known: list[Any]) -> Any:
        """Of matrices, within the events, and among the draws that share their values of `known`."""
        first, last = (self._spread(quantities[end]) for end in (0, -1))
        if node.op == "median":
            return np.median(first, axis=1, keepdims=True)
        inside = functools.reduce(np.logical_and, events) if events else None
        if inside is not None:
            inside = np.broadcast_to(inside, self.shape)[..., None, None]
        mean = functools.partial(_mean, inside=inside, groups=self._groups(node, known))
        if node.op in ("variance", "covariance"):
            centred = first - mean(first)
            first = centred * np.matrix_transpose(last - mean(last) if len(quantities) > 1 else centred)
        if self.shape[1] == 1:  # each draw stands for itself, and is watched by whoever asked for it
            if node.op == "probability":
                self._watch(node, first, inside)
            return first.astype(float, copy=False)
        if self._watching:
            self._watch(node, first, inside)
        return mean(first)

    def _watch(self, node: Node, matrices: Any, inside: Any) -> None:
        if node.op == "probability":
            self.count_branch(node.args[0], matrices if inside is None else matrices[inside])
            return
        summands = np.abs(matrices).sum(axis=(2, 3))
        summands = summands.ravel() if inside is None else summands[inside[..., 0, 0]]
        if len(summands):
            self._summands[node].add(summands)

    def _spread(self, matrix: Any) -> Any:
        return np.broadcast_to(matrix, self.shape + matrix.shape[-2:])

    def _groups(self, node: Node, known: list[Any]) -> list[Any]:
        if not known:
            return []
        rows = np.concatenate([self._spread(part).reshape(*self.shape, -1) for part in known], axis=2)
        labels = np.zeros(self.shape, int)
        for column in np.moveaxis(rows, 2, 0):
            values, ranks = np.unique(column, return_inverse=True)
            labels = np.unique(labels * len(values) + ranks, return_inverse=True)[1]
        if labels.max() >= _MOST_GROUPS:
            raise QuodError(f"{plain(node)} conditions on a quantity with more than {_MOST_GROUPS} values")
        return [(labels == label)[..., None, None] for label in range(labels.max() + 1)]


def _mean(values: Any, inside: Any, groups: list[Any]) -> Any:
    if groups:
        means = [_mean(values, group if inside is None else group & inside, []) for group in groups]
        return np.select(groups, means)
    if inside is None:
        return values.mean(axis=1, keepdims=True)
    return np.where(inside, values, 0).sum(axis=1, keepdims=True) / inside.sum(axis=1, keepdims=True)
