"""A small entropy tree on the course ratings of Daumé's *A Course in Machine Learning*."""

import numpy as np

from quod.exhibits import Table, TreeDrawing
from quod.simulations.experiments.outcome import Context, Finding, Observations
from quod.simulations.experiments.settings import Depth
from quod.simulations.learners.arrays import Array
from quod.simulations.learners.drawing import draw_tree
from quod.simulations.learners.impurity import entropy, gain
from quod.simulations.learners.scores import error_rate
from quod.simulations.learners.tree import LEAF, fit_tree

QUESTIONS = ("easy", "AI", "systems", "theory", "morning")
LIKED = "11010 11010 01000 00010 01101 11000 11010 01010 00001 10011 01010 11111"
DISLIKED = "11101 00110 00101 10101 00110 01101 10100 10101"


def _gains(x: Array, y: Array) -> dict[str, float]:
    tables = [[np.bincount(y[answers == answer], minlength=2) for answer in (0, 1)] for answers in x.T]
    return dict(zip(QUESTIONS, np.maximum(gain(np.array(tables)), 0).tolist(), strict=True))


def run(context: Context, *, depth: Depth = 2) -> Observations:
    x = np.array([list(map(int, row)) for row in f"{LIKED} {DISLIKED}".split()])
    y = (np.arange(len(x)) < len(LIKED.split())).astype(int)
    tree = fit_tree(x, y, depth)
    root = QUESTIONS[tree.feature[0]]
    yes = x[:, tree.feature[0]] == 1
    gains, gains_below = _gains(x, y), _gains(x[yes], y[yes])
    uncertainty, uncertainty_below = (float(entropy(np.bincount(labels))) for labels in (y, y[yes]))
    accuracy, majority = 1 - float(error_rate(tree.votes(x)[0], y)), y.mean()
    second = tree.feature[tree.left[0] + 1]
    return Observations(
        [
            "The 20 course ratings in Hal Daumé III's A Course in Machine Learning; ratings of 0 or more are "
            "positive."
        ],
        [
            Table(
                "Information gain of each question, in bits",
                ["rows", "entropy", *QUESTIONS],
                [
                    ["all", uncertainty, *gains.values()],
                    [f"{root}: yes", uncertainty_below, *gains_below.values()],
                ],
                number_format=".6f",
            ),
            TreeDrawing(
                f"The tree of depth {depth}",
                draw_tree(tree, QUESTIONS, ("negative", "positive"), [True] * len(QUESTIONS)),
                f"It labels {round(accuracy * len(y))} of the {len(y)} courses correctly.",
            ),
        ],
        [
            Finding(
                "The tree's first question is the one with the largest gain.",
                gains[root] == max(gains.values()),
                f"{root}, {gains[root]:.6f} bits",
            ),
            Finding(
                "The tree beats guessing the larger class.",
                accuracy > majority,
                f"{accuracy:.0%} against {majority:.0%}",
            ),
        ],
        {
            "entropy": uncertainty,
            "gain": gains,
            "root": root,
            "entropy_below_yes": uncertainty_below,
            "gain_below_yes": gains_below,
            "second_split": None if second == LEAF else QUESTIONS[second],
            "accuracy": accuracy,
        },
    )
