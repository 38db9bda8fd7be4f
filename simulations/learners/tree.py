"""Greedy trees with threshold splits, for labels 0 and 1 (entropy) or for numbers (squared error).

Many trees grow together, a level at a time: one sort orders every (node, feature) pair's rows,
and running sums then price every threshold. The work per level does not depend on the node count.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from quod.simulations.learners.arrays import Array
from quod.simulations.learners.impurity import x_log_x

Loss = Callable[[Array, Array], Array]  # of a leaf, from its size and its sum of targets
LEAF = -1
TIE = 1e-9  # losses this close are equal; the first feature and the lowest threshold then win


def entropy_loss(size: Array, total: Array) -> Array:
    return np.asarray(x_log_x(size) - x_log_x(total) - x_log_x(size - total))


def squared_loss(size: Array, total: Array) -> Array:
    """Leaves out the sum of squared targets, which no split changes."""
    return np.asarray(-total * total / size)


@dataclass(frozen=True)
class Trees:
    """Nodes in flat arrays. Node t is the root of tree t; a node's right child follows its left."""

    count: int
    feature: Array  # LEAF at a leaf
    threshold: Array  # rows below it go left
    left: Array
    size: Array
    mean: Array

    def means(self, x: Array, depth: int | None = None) -> Array:
        """Each tree's mean target where each row ends up, shaped (trees, rows), with trees cut at `depth`."""
        nodes = np.repeat(np.arange(self.count)[:, None], len(x), axis=1)
        starts, flat = np.arange(len(x)) * x.shape[1], np.ravel(x)
        for _ in range(len(self.feature) if depth is None else depth):
            features = self.feature[nodes]
            if features.max(initial=LEAF) == LEAF:
                break
            # A leaf is its own left child, with an infinite threshold.
            nodes = self.left[nodes] + (flat[starts + features] >= self.threshold[nodes])
        return np.asarray(self.mean[nodes])

    def votes(self, x: Array, depth: int | None = None) -> Array:
        """Each tree's label for each row; a tied leaf says 0."""
        return self.means(x, depth) > 0.5


@dataclass(frozen=True)
class Rules:
    depth: int | None = None
    min_leaf: int = 1
    features_per_split: int | None = None  # drawn afresh at every node; None takes them all
    loss: Loss = entropy_loss


@dataclass
class Grower:
    """A data set made ready for growing trees on any samples of its rows."""

    x: Array
    y: Array
    rules: Rules
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))

    def __post_init__(self) -> None:
        self.x, self.y = np.asarray(self.x, dtype=float), np.asarray(self.y, dtype=float)
        self._ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in self.x.T])

    def grow(self, samples: Array) -> Trees:
        """One tree for each row of `samples`, which lists row numbers and may repeat them."""
        count = len(samples)
        pairs, weights = np.unique(np.arange(count)[:, None] * len(self.y) + samples, return_counts=True)
        nodes, rows = np.divmod(pairs, len(self.y))
        levels: list[tuple[Array, ...]] = []
        first, width = 0, count
        while width:
            size = np.bincount(nodes, weights, width)
            mean = np.bincount(nodes, weights * self.y[rows], width) / size
            feature, threshold = np.full(width, LEAF), np.full(width, np.inf)
            if len(levels) != self.rules.depth:
                active = (self._mixed(nodes, rows, width) & (size >= 2 * self.rules.min_leaf))[nodes]
                self._choose_splits(nodes[active], rows[active], weights[active], feature, threshold)
            split = feature != LEAF
            child = 2 * (np.cumsum(split) - 1)
            left = np.where(split, first + width + child, first + np.arange(width))
            levels.append((feature, threshold, left, size, mean))
            nodes, rows, weights = (array[split[nodes]] for array in (nodes, rows, weights))
            nodes = child[nodes] + (self.x[rows, feature[nodes]] >= threshold[nodes])
            first, width = first + width, 2 * int(split.sum())
        return Trees(count, *map(np.concatenate, zip(*levels, strict=True)))

    def _mixed(self, nodes: Array, rows: Array, width: int) -> Array:
        """Whether each node holds two different targets."""
        one_target = np.empty(width)
        one_target[nodes] = self.y[rows]
        return np.bincount(nodes, self.y[rows] != one_target[nodes], width) > 0

    def _offered_features(self, width: int) -> Array:
        features = np.tile(np.arange(self.x.shape[1]), (width, 1))
        if self.rules.features_per_split is None:
            return features
        return np.sort(self.rng.permuted(features, axis=1)[:, : self.rules.features_per_split])

    def _choose_splits(
        self, nodes: Array, rows: Array, weights: Array, feature: Array, threshold: Array
    ) -> None:
        """Writes into `feature` and `threshold` the best split of every node that has one."""
        width, offered = len(feature), self._offered_features(len(feature))
        slots, rank_bits, entry_bits = offered.shape[1], len(self.y).bit_length(), len(rows).bit_length()
        # Packing (node, feature slot, rank, entry) into one integer makes the sort several times faster.
        groups = (nodes * slots)[:, None] + np.arange(slots)
        keys = groups << rank_bits | self._ranks[rows[:, None], offered[nodes]]
        keys = np.sort((keys << entry_bits | np.arange(len(rows))[:, None]).ravel())
        entries, keys = keys & ((1 << entry_bits) - 1), keys >> entry_bits
        cuts = np.flatnonzero(keys[1:] != keys[:-1])
        group = keys[cuts] >> rank_bits

        def sides(amounts: Array) -> tuple[Array, Array]:
            whole = np.repeat(np.bincount(nodes, amounts, width), slots)
            right = np.cumsum(whole)[group] - np.cumsum(amounts[entries])[cuts]
            return whole[group] - right, right

        (left_size, right_size), (left_sum, right_sum) = sides(weights), sides(weights * self.y[rows])
        allowed = np.flatnonzero(np.minimum(left_size, right_size) >= self.rules.min_leaf)
        loss = self.rules.loss(left_size[allowed], left_sum[allowed])
        loss += self.rules.loss(right_size[allowed], right_sum[allowed])
        best = allowed[_first_minima(loss, group[allowed] // slots)]
        node, slot = np.divmod(group[best], slots)
        feature[node] = offered[node, slot]
        below, above = (self.x[rows[entries[cuts[best] + step]], feature[node]] for step in (0, 1))
        middle = below / 2 + above / 2
        threshold[node] = np.where(middle > below, middle, above)


def _first_minima(values: Array, groups: Array) -> Array:
    """The position of the first least value in each run of equal `groups`."""
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    least = np.repeat(np.minimum.reduceat(values, starts), np.diff(starts, append=len(values)))
    minima = np.flatnonzero(values <= least + TIE)
    return np.asarray(minima[np.searchsorted(minima, starts)])


def fit_tree(x: Array, y: Array, depth: int | None = None, loss: Loss = entropy_loss) -> Trees:
    return Grower(x, y, Rules(depth, loss=loss)).grow(np.arange(len(y))[None])
