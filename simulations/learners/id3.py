"""ID3 on small tables of categories and amounts, following every tie between splits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np

from quod.exhibits import TreeNode
from quod.simulations.learners.drawing import node_details, threshold_question
from quod.simulations.learners.impurity import gain
from quod.simulations.learners.tree import TIE

Rows = Sequence[tuple[Any, ...]]  # the features, then the label


@dataclass(frozen=True)
class Question:
    text: str
    branches: dict[str, Rows]
    gain: float


def _question(text: str, branches: dict[str, Rows], labels: Sequence[Any]) -> Question:
    table = [[sum(row[-1] == label for row in rows) for label in labels] for rows in branches.values()]
    return Question(text, branches, max(0.0, float(gain(table))))


def questions(names: Sequence[str], rows: Rows) -> list[Question]:
    """Every way to split the rows, by feature and then by threshold."""
    labels, found = sorted({row[-1] for row in rows}), []
    for column, name in enumerate(names):
        values = sorted({row[column] for row in rows})
        if not isinstance(values[0], str):
            for threshold in ((low + high) / 2 for low, high in pairwise(values)):
                below = [row for row in rows if row[column] < threshold]
                above = [row for row in rows if row[column] >= threshold]
                found.append(
                    _question(threshold_question(name, threshold), {"yes": below, "no": above}, labels)
                )
        elif len(values) > 1:
            groups: dict[str, Rows] = {
                value: [row for row in rows if row[column] == value] for value in values
            }
            found.append(_question(f"{name}?", groups, labels))
    return found


def greedy_trees(names: Sequence[str], rows: Rows, labels: Sequence[str] = ()) -> list[TreeNode]:
    """Every tree that some way of breaking ties gives. The first takes the earliest question each time."""
    labels = labels or sorted({row[-1] for row in rows})
    counts = Counter(row[-1] for row in rows)
    details = node_details([counts[label] for label in labels])
    offered = questions(names, rows) if len(counts) > 1 else []
    if not offered:
        winners = [label for label in labels if counts[label] == max(counts.values())]
        return [
            TreeNode(
                (" or ".join(winners), *details),
                colour=labels.index(winners[0]) if len(winners) == 1 else None,
            )
        ]
    gains = np.array([question.gain for question in offered])
    return [
        TreeNode((question.text, *details), tuple(zip(question.branches, children, strict=True)))
        for question in (offered[i] for i in np.flatnonzero(gains > gains.max() - TIE))
        for children in product(*(greedy_trees(names, part, labels) for part in question.branches.values()))
    ]
