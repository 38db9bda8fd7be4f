"""Bagging and random forests: trees on full-size bootstrap samples, and their majority vote."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from quod.simulations.learners.arrays import Array
from quod.simulations.learners.tree import LEAF, Grower, Rules, Trees

BATCH_CELLS = (
    1 << 17
)  # table cells sorted at once: enough to hide Python's overhead, few enough to stay in cache


@dataclass(frozen=True)
class Ensemble:
    batches: list[Trees]

    def predict(self, x: Array) -> Array:
        """The majority vote; a tie gives 0."""
        ayes = sum(batch.votes(x).sum(axis=0) for batch in self.batches)
        return np.asarray(2 * ayes > sum(batch.count for batch in self.batches))

    def root_splits(self) -> list[tuple[int, float]]:
        """The feature and threshold at the root of every tree that splits."""
        return [
            (int(batch.feature[root]), float(batch.threshold[root]))
            for batch in self.batches
            for root in range(batch.count)
            if batch.feature[root] != LEAF
        ]


def _bootstrapped(grower: Grower, trees: int) -> Iterator[tuple[Trees, Array]]:
    rows, features = grower.x.shape
    batch = max(1, BATCH_CELLS // (rows * (grower.rules.features_per_split or features)))
    for start in range(0, trees, batch):
        samples = grower.rng.integers(rows, size=(min(batch, trees - start), rows))
        yield grower.grow(samples), samples


def fit_bagging(
    x: Array,
    y: Array,
    rng: np.random.Generator,
    trees: int = 200,
    depth: int | None = None,
    min_leaf: int = 1,
) -> Ensemble:
    return fit_forest(x, y, rng, trees, depth, min_leaf, features_per_split=None)


def fit_forest(
    x: Array,
    y: Array,
    rng: np.random.Generator,
    trees: int = 200,
    depth: int | None = None,
    min_leaf: int = 1,
    features_per_split: int | None = 1,
) -> Ensemble:
    grower = Grower(x, y, Rules(depth, min_leaf, features_per_split), rng)
    return Ensemble([batch for batch, _ in _bootstrapped(grower, trees)])


def out_of_bag_leads(grower: Grower, trees: int) -> Array:
    """Row t: each example's votes for 1 less its votes for 0, from those of trees 0..t that left it out."""
    ballots = []
    for batch, samples in _bootstrapped(grower, trees):
        ballot = np.where(batch.votes(grower.x), 1, -1).astype(np.int8)
        np.put_along_axis(ballot, samples, 0, axis=1)
        ballots.append(ballot)
    return np.cumsum(np.concatenate(ballots), axis=0, dtype=np.int32)
