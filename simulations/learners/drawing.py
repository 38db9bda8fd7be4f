"""Pictures of what a learner has learnt: its tree, or its decision surface."""

from collections.abc import Callable, Sequence

import numpy as np

from quod.exhibits import Cloud, Panel, Surface, TreeNode
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.impurity import entropy
from quod.simulations.learners.tree import LEAF, Trees

Extent = tuple[float, float, float, float]
RESOLUTION = 120  # thirds and tenths both fall between cells


def threshold_question(name: str, threshold: float) -> str:
    return f"{name} < {threshold:.4g}?"


def node_details(counts: Sequence[float]) -> tuple[str, str]:
    size = round(sum(counts))
    return f"{size} row{'s' * (size != 1)}", f"entropy {entropy(counts):.3f}"


def draw_tree(
    tree: Trees,
    names: Sequence[str],
    classes: tuple[str, str],
    indicators: Sequence[bool] = (),
    node: int = 0,
) -> TreeNode:
    """`indicators` marks the features that are statements, true at 1, rather than amounts."""
    share, feature = tree.mean[node], tree.feature[node]
    details = node_details([tree.size[node] * share, tree.size[node] * (1 - share)])
    if feature == LEAF:
        label = int(share > 0.5)
        return TreeNode((classes[label] + " (tie)" * bool(share == 0.5), *details), colour=label)
    low, high = (draw_tree(tree, names, classes, indicators, tree.left[node] + side) for side in (0, 1))
    if indicators and indicators[feature]:
        return TreeNode((f"{names[feature]}?", *details), (("yes", high), ("no", low)))
    question = threshold_question(names[feature], tree.threshold[node])
    return TreeNode((question, *details), (("yes", low), ("no", high)))


def decision_panel(
    title: str,
    classify: Callable[[Array], Array],
    extent: Extent,
    training: tuple[Array, Array] | None = None,
) -> Panel:
    left, right, bottom, top = extent
    centres = (np.arange(RESOLUTION) + 0.5) / RESOLUTION
    across, up = np.meshgrid(left + (right - left) * centres, bottom + (top - bottom) * centres)
    classes = classify(np.column_stack([across.ravel(), up.ravel()])).reshape(across.shape)
    layers: list[Surface | Cloud] = [Surface(classes, extent)]
    if training:
        x, y = training
        layers.append(Cloud(x[:, 0], x[:, 1], y, classes=("0", "1")))
    return Panel(layers, "x₁", "x₂", title)
